#include "driver/view/script_digest.h"

#include <algorithm>
#include <cctype>
#include <iterator>
#include <optional>
#include <sstream>

#include "driver/view/aggregation_table.h"
#include "driver/view/json_list.h"
#include "driver/view/shown_text.h"
#include "runtime/output/json_text.h"
#include "runtime/output/visible_text.h"

namespace dtq::view {
namespace {

constexpr std::size_t most_text = 500'000;
constexpr std::size_t most_series = 48;
constexpr std::size_t bytes_per_reading = 24;

std::optional<double> number_in(const Value& value) {
  if (const auto* number = std::get_if<std::int64_t>(&value)) {
    return static_cast<double>(*number);
  }
  const auto* bits = std::get_if<std::uint64_t>(&value);
  return bits != nullptr ? std::optional(static_cast<double>(*bits)) : std::nullopt;
}

// A line often begins with the time, which is not worth a chart. The second bound is 2001.
bool is_clock_reading(double number, Time time) {
  constexpr double earliest_date = 1e18;
  return (time > 0 && number == static_cast<double>(time)) || number > earliest_date;
}

std::vector<std::string> words_of(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

// What the lines of one printf() have in common: the types of its values and its own letters.
std::string shape_of(const Printout& printout) {
  std::string shape = printout.text;
  std::string types;
  for (const Value& value : printout.values) {
    types += static_cast<char>('0' + value.index());
    const auto* text = std::get_if<std::string>(&value);
    if (const std::size_t place = text != nullptr ? shape.find(*text) : std::string::npos;
        place != std::string::npos) {
      shape.erase(place, text->size());
    }
  }
  std::erase_if(shape, [](unsigned char letter) { return std::isalpha(letter) == 0; });
  return printout.firing.probe + types + shape;
}

// The `reads` of "reads=12" or "reads: 12".
std::string label_in(const Printout& printout, std::size_t column) {
  const std::string& text = printout.text;
  std::size_t end = 0;
  std::size_t place = 0;
  for (const Value& value : std::span(printout.values).first(column + 1)) {
    const std::string shown = value_text(value);
    if (place = text.find(shown, end); place == std::string::npos) {
      return "";
    }
    end = place + shown.size();
  }
  const std::vector<std::string> words = words_of(text.substr(0, place));
  if (words.empty() || !(words.back().ends_with('=') || words.back().ends_with(':'))) {
    return "";
  }
  return words.back().substr(0, words.back().size() - 1);
}

std::string column_title(const Printout& printout, std::size_t column,
                         const std::vector<std::string>& headings) {
  std::string title = label_in(printout, column);
  if (title.empty() && headings.size() == printout.values.size()) {
    title = headings[column];
  }
  return title.empty() ? fmt::format("value {}", column + 1) : shown_name(title);
}

// The strings of a line tell it from the others of its tick.
std::string key_of_line(const Printout& printout) {
  std::vector<Value> strings;
  std::ranges::copy_if(printout.values, std::back_inserter(strings), [](const Value& value) {
    const auto* text = std::get_if<std::string>(&value);
    // format_size() and its kin give a number as a string, which changes from tick to tick.
    return text != nullptr && !text->empty() && *text != "-" &&
           std::isdigit(static_cast<unsigned char>(text->front())) == 0;
  });
  return key_text(strings);
}

}  // namespace

ScriptDigest::ScriptDigest(Session& session) {
  for (const Tick& tick : session.program().ticks) {
    period_ = period_ == 0 ? tick.period : std::min(period_, tick.period);
  }
  OutputFile output([this](std::string_view text) { keep_text(text); });
  result_ = session.run({.output = output, .listener = this, .wants_aggregations = true});
  for (const AggregationResult& aggregation : result_.aggregations) {
    reports_.try_emplace(aggregation.name, Report{aggregation});
  }
}

void ScriptDigest::keep_text(std::string_view text) {
  const std::size_t kept = std::min(text.size(), most_text - text_.size());
  text_ += text.substr(0, kept);
  text_left_out_ += text.size() - kept;
}

void ScriptDigest::on_report(std::uint64_t time,
                             const std::vector<AggregationResult>& aggregations) {
  ++reports_heard_;
  for (const AggregationResult& aggregation : aggregations) {
    Report& report = reports_[aggregation.name];
    if (report.serial == 0 || report.time != time) {
      add_to_history(time, aggregation);
    }
    report = {aggregation, reports_heard_, time};
  }
}

void ScriptDigest::on_printout(const Printout& printout) {
  if (std::ranges::none_of(printout.values,
                           [](const Value& value) { return number_in(value).has_value(); })) {
    if (std::vector<std::string> words = words_of(printout.text); !words.empty()) {
      headings_ = std::move(words);
    }
  } else if (printout.firing.probe.starts_with("profile:::tick-")) {
    add_to_history(printout);
  }
}

ScriptDigest::Series* ScriptDigest::series_for(const std::string& identity, bool is_histogram) {
  if (series_.size() == most_series && !series_places_.contains(identity)) {
    has_more_series_ = true;
    return nullptr;
  }
  const auto [place, is_new] = series_places_.try_emplace(identity, series_.size());
  if (is_new) {
    series_.push_back({"", "", History(is_histogram)});
  }
  return &series_[place->second];
}

void ScriptDigest::add_to_history(Time time, const AggregationResult& aggregation) {
  Series* series = series_for('@' + aggregation.name, aggregation.is_histogram);
  if (series == nullptr) {
    return;
  }
  series->title = fmt::format("@{} = {}()", aggregation.name, aggregation.function);
  for (const AggregationResult::Row& row : aggregation.rows) {
    const std::string key = key_text(row.keys);
    for (const Bin& bin : row.bins) {
      series->history.add(time, key, {static_cast<double>(bin.count), bin.low, bin.high});
    }
    if (!aggregation.is_histogram) {
      series->history.add(time, key, {static_cast<double>(row.value)});
    }
  }
}

void ScriptDigest::add_to_history(const Printout& printout) {
  const std::string shape = shape_of(printout);
  const std::string line_key = key_of_line(printout);
  const Time time = printout.firing.time;
  for (std::size_t column = 0; column < printout.values.size(); ++column) {
    const std::optional<double> number = number_in(printout.values[column]);
    Series* series = number && !is_clock_reading(*number, time)
                         ? series_for(fmt::format("{}/{}", shape, column), false)
                         : nullptr;
    if (series == nullptr) {
      continue;
    }
    if (series->title.empty()) {
      series->title = column_title(printout, column, headings_);
      series->example = shown_name(fmt::to_string(fmt::join(words_of(printout.text), " ")));
    }
    std::string key = line_key;
    for (int repeat = 2; series->history.has(time, key); ++repeat) {
      key = fmt::format("{} (line {})", line_key, repeat);
    }
    series->history.add(time, key, {*number});
  }
}

void ScriptDigest::append_json(std::string& out, Time origin, std::size_t budget) const {
  append(out, R"({{"period":{},"moreSeries":{},"textLeftOut":{},"text":)", period_,
         has_more_series_, text_left_out_);
  append_json_name(out, visible(text_, Layout::kept));
  out += R"(,"tables":)";
  append_json_list(out, result_.aggregations, [&](const AggregationResult& named) {
    const Report& report = reports_.at(named.name);
    append(out, R"({{"report":{},"time":{},)", report.serial,
           report.time - std::min(report.time, origin));
    append_table_members(out, report.aggregation, budget / 2 / reports_.size());
    out += '}';
  });
  out += R"(,"series":)";
  std::vector<const Series*> moving;
  for (const Series& series : series_) {
    if (series.history.moments() > 1) {
      moving.push_back(&series);
    }
  }
  append_json_list(out, moving, [&](const Series* series) {
    out += R"({"title":)";
    append_json_name(out, series->title);
    out += R"(,"example":)";
    append_json_name(out, series->example);
    out += R"(,"history":)";
    series->history.append_json(out, origin, budget / 2 / moving.size() / bytes_per_reading);
    out += '}';
  });
  out += '}';
}

}  // namespace dtq::view
