#include "driver/view/script_digest.h"

#include <algorithm>

#include "driver/formats/result_writer.h"
#include "driver/view/aggregation_table.h"
#include "driver/view/shown_text.h"
#include "driver/view/tick_line.h"
#include "runtime/base/output/visible_text.h"
#include "runtime/engine/output/table_rows.h"

namespace dtq::view {
namespace {

constexpr std::size_t most_text = 500'000;
constexpr std::size_t most_series = 48;
constexpr std::size_t bytes_per_reading = 24;

bool is_tick(const Firing& firing) {
  return firing.probe.starts_with("profile:::tick-");
}

}  // namespace

ScriptDigest::ScriptDigest(Session& session, AggregationUnits units)
    : units_(std::move(units)), working_aggregations_(working_aggregations(session.program())) {
  for (const Tick& tick : session.program().ticks) {
    period_ = period_ == 0 ? tick.period : std::min(period_, tick.period);
  }
  OutputFile output([this](std::string_view text) { keep_text(text); });
  for (const TableSpec* table : tables_of(session.program())) {
    row_tables_.emplace_back(*table);
  }
  result_ = session.run(
      {.output = output, .listener = this, .wants_aggregations = true, .wants_tables = false});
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
  if (!has_numbers(printout)) {
    if (std::vector<std::string> words = headings_in(printout); !words.empty()) {
      headings_ = std::move(words);
    }
  } else if (is_tick(printout.firing)) {
    add_to_history(printout);
  }
}

void ScriptDigest::on_row(const Firing& firing, const TableSpec& table,
                          const TableResult::Row& row) {
  std::ranges::find(row_tables_, table.name, &RowTable::name)->add(row);
  if (is_tick(firing)) {
    add_to_history(firing.time, table, row);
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
  series->unit = name_of(unit_of(units_, aggregation.name));
  for (const AggregationResult::Row& row : aggregation.rows) {
    const std::string key = key_text(row.keys);
    for (const Bin& bin : row.bins) {
      series->history.add(time, key, {static_cast<double>(bin.count), Bounds::of(bin)});
    }
    if (!aggregation.is_histogram) {
      series->history.add(time, key, {Amount::of(row).real()});
    }
  }
}

std::string ScriptDigest::unique_key(Time time, const std::string& shape, const std::string& key) {
  if (std::exchange(tick_time_, time) != time) {
    lines_of_tick_.clear();
  }
  const int repeat = ++lines_of_tick_[{shape, key}];
  return repeat > 1 ? fmt::format("{} (line {})", key, repeat) : key;
}

void ScriptDigest::add_to_history(Time time, const TableSpec& table, const TableResult::Row& row) {
  std::vector<Value> keys;
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (plain_column(table.columns[i]).is_key) {
      keys.push_back(row[i].value_or("-"));
    }
  }
  const std::string shape = "table " + table.name;
  const std::string key = unique_key(time, shape, key_text(keys));
  for (std::size_t i = 0; i < row.size(); ++i) {
    const TableResult::Column column = plain_column(table.columns[i]);
    const std::optional<Amount> number = Amount::in(row[i].value_or(""));
    // A column of seconds says when the row was printed.
    if (!number || column.is_key || table.columns[i].form == ColumnSpec::Form::seconds) {
      continue;
    }
    if (Series* series = series_for(fmt::format("{}/{}", shape, i), false)) {
      series->title = shown_name(column.name);
      series->unit = name_of(column.unit);
      series->history.add(time, key, {number->real()});
    }
  }
}

void ScriptDigest::add_to_history(const Printout& printout) {
  const Time time = printout.firing.time;
  TickLine line = read_tick_line(printout, headings_);
  line.key = unique_key(time, line.shape, line.key);
  for (const TickLine::Column& column : line.columns) {
    Series* series = series_for(fmt::format("{}/{}", line.shape, column.place), false);
    if (series == nullptr) {
      continue;
    }
    if (series->title.empty()) {
      series->title = column.title;
      series->unit = column.unit;
      series->example = shown_name(fmt::to_string(fmt::join(words_of(printout.text), " ")));
    }
    series->history.add(time, line.key, {column.value});
  }
}

void ScriptDigest::write_json(Json& json, Time origin, std::size_t budget) const {
  const std::size_t table_budget =
      budget / 2 / std::max<std::size_t>(reports_.size() + row_tables_.size(), 1);
  const auto row_tables =
      json.each(row_tables_, [&](const RowTable& table) { table.write_json(json, table_budget); });
  const auto tables = json.each(result_.aggregations, [&](const AggregationResult& named) {
    const Report& report = reports_.at(named.name);
    json.begin({{"report", report.serial}, {"time", report.time - std::min(report.time, origin)}});
    json.add({{"unit", name_of(unit_of(units_, named.name))},
              {"isWorking", working_aggregations_.contains(named.name)}});
    add_table_members(json, report.aggregation, table_budget);
    json.end();
  });
  std::vector<const Series*> moving;
  for (const Series& series : series_) {
    if (series.history.moments() > 1) {
      moving.push_back(&series);
    }
  }
  const auto charts = json.each(moving, [&](const Series* series) {
    const std::size_t readings = budget / 2 / moving.size() / bytes_per_reading;
    json.object({{"title", series->title},
                 {"unit", series->unit},
                 {"example", series->example},
                 {"history", [&] { series->history.write_json(json, origin, readings); }}});
  });
  json.object({{"period", period_},
               {"moreSeries", has_more_series_},
               {"textLeftOut", text_left_out_},
               {"text", visible(text_, Layout::kept)},
               {"rowTables", row_tables},
               {"tables", tables},
               {"series", charts}});
}

}  // namespace dtq::view
