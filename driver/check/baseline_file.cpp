#include "driver/check/baseline_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <limits>
#include <ranges>

#include "driver/check/spread.h"
#include "runtime/base/error.h"
#include "runtime/base/unicode.h"
#include "runtime/engine/output/plain_values.h"

namespace dtq::check {
namespace {

constexpr std::string_view signature = "dtq baseline ";
constexpr std::int64_t version = 4;
constexpr std::int64_t version_of_one_run = 3;
constexpr std::int64_t version_without_tables = 2;

std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with(utf8_byte_order_mark) ? utf8_byte_order_mark.size() : 0);
}

class Parser {
 public:
  explicit Parser(std::string_view name) : name_(name) {}

  StoredBaseline parse(std::string_view text) {
    while (!text.empty()) {
      rest_ = text.substr(0, text.find('\n'));
      text.remove_prefix(std::min(rest_.size() + 1, text.size()));
      if (++line_ == 1) {
        parse_version();
      } else if (version_ > 1 && source_.empty() && take("source")) {
        source_ = string();
      } else if (version_ > version_of_one_run && runs_[0].empty() && take("runs ")) {
        const Amount count = number();
        require(!count.is_real() && count > 0 && count <= most_runs, "expected a number of runs");
        runs_.resize(static_cast<std::size_t>(count.integer()));
      } else if (!is_at_end()) {
        parse_entry();
      }
      require(is_at_end(), "expected the end of the line");
    }
    return {std::move(source_), std::move(runs_), version_ > version_without_tables};
  }

 private:
  void parse_version() {
    expect(signature);
    version_ = static_cast<std::int64_t>(number().integer());
    if (version_ < 1 || version_ > version) {
      throw Error(fmt::format("{} is a baseline of version {}, and this dtq reads up to version {}",
                              name_, version_, version));
    }
  }

  void parse_entry() {
    require(!take("<<<<<<<"), "a merge has left a conflict here");
    const std::string name = owner();
    if (take(":")) {
      skip_blanks();
      const Figures empty = {{word()}};
      for (Snapshot& run : runs_) {
        require(run.try_emplace(name, empty).second, "this aggregation has begun before");
      }
      return;
    }
    const auto figures = runs_[0].find(name);
    require(figures != runs_[0].end(), "no earlier line gives this aggregation's function");
    Cell cell = {take("[") ? keys() : std::vector<Value>()};
    if (figures->second.measure.is_histogram()) {
      cell.bucket = range();
      // In version 1 the lowest bucket of quantize() also had the least integer.
      if (version_ == 1 && figures->second.measure.function == "quantize" &&
          cell.bucket->low == std::numeric_limits<std::int64_t>::min()) {
        cell.bucket->low = cell.bucket->low + 1;
      }
    }
    expect("=");
    const std::vector<std::optional<Amount>> all = numbers();
    for (std::size_t i = 0; i < runs_.size(); ++i) {
      std::map<Cell, Amount>& values = runs_[i].at(name).values;
      require(!values.contains(cell), "an earlier line has the same keys");
      if (const std::optional<Amount>& value = all[i % all.size()]) {
        values.emplace(cell, *value);
      }
    }
  }

  std::vector<std::optional<Amount>> numbers() {
    std::vector<std::optional<Amount>> all;
    do {
      skip_blanks();
      const bool is_absent =
          runs_.size() > 1 && rest_.substr(0, rest_.find_first_of(" \t\r")) == "-";
      all.push_back(is_absent && take("-") ? std::nullopt : std::optional(number()));
    } while (all.size() < runs_.size() && !is_at_end());
    require(all.size() == 1 || all.size() == runs_.size(), "expected a number for each run");
    return all;
  }

  // As in a Snapshot.
  std::string owner() {
    if (version_ > version_without_tables && !rest_.starts_with('@')) {
      const std::string column = rest_.starts_with('"') ? string() : word(".");
      require(is_of_table(column), "expected `@` or a table's column");
      return column;
    }
    expect("@");
    return word();
  }

  std::vector<Value> keys() {
    std::vector<Value> all;
    do {
      all.push_back(key());
    } while (take(","));
    expect("]");
    return all;
  }

  Value key() {
    if (take("{")) {
      return stack();
    }
    if (rest_.starts_with('"')) {
      return string();
    }
    return number().value();
  }

  Stack stack() {
    Stack result;
    while (!take("}")) {
      expect(result.frames.empty() ? "" : ",");
      result.frames.push_back(string());
    }
    return result;
  }

  std::string string() {
    expect("\"");
    std::string text;
    for (char next = byte(); next != '"'; next = byte()) {
      text += next == '\\' ? escape() : next;
    }
    return text;
  }

  char escape() {
    const char letter = byte();
    if (const std::size_t at = std::string_view("ntr\"\\").find(letter); at != std::string::npos) {
      return "\n\t\r\"\\"[at];
    }
    const std::string digits = {byte(), byte()};
    unsigned char value = 0;
    const char* end = digits.data() + digits.size();
    require(letter == 'x' && std::from_chars(digits.data(), end, value, 16).ptr == end,
            "a string has an unknown escape");
    return static_cast<char>(value);
  }

  char byte() {
    require(!rest_.empty(), "a string has no end");
    const char next = rest_.front();
    rest_.remove_prefix(1);
    return next;
  }

  Bounds range() {
    using Limits = std::numeric_limits<std::int64_t>;
    const std::optional<Amount> low = try_number();
    if (take("..")) {
      return {low.value_or(Limits::min()), try_number().value_or(Limits::max())};
    }
    require(low.has_value(), "expected a bucket, such as 4..7");
    return {*low, *low};
  }

  std::string word(std::string_view also = "") {
    const auto* end = std::ranges::find_if(rest_, [&](char next) {
      return std::isalnum(static_cast<unsigned char>(next)) == 0 && next != '_' &&
             also.find(next) == std::string_view::npos;
    });
    std::string text(rest_.begin(), end);
    rest_.remove_prefix(text.size());
    return text;
  }

  template <typename Number>
  static std::optional<Amount> whole_of(std::string_view text) {
    Number value = 0;
    const char* last = text.data() + text.size();
    const auto [end, error] = std::from_chars(text.data(), last, value);
    return error == std::errc() && end == last ? std::optional<Amount>(value) : std::nullopt;
  }

  std::optional<Amount> try_number() {
    skip_blanks();
    std::string_view text = rest_.substr(0, rest_.find_first_of(" \t\r,]="));
    text = text.substr(0, text.find(".."));
    rest_.remove_prefix(text.size());
    if (text.empty()) {
      return std::nullopt;
    }
    if (text.find_first_not_of("-0123456789") != std::string_view::npos) {
      const std::optional<Amount> real = whole_of<double>(text);
      require(real.has_value(), "expected a number");
      return real;
    }
    const std::optional<Amount> integer =
        text.starts_with('-') ? whole_of<std::int64_t>(text) : whole_of<std::uint64_t>(text);
    require(integer.has_value(), "expected an integer of up to 64 bits");
    return integer;
  }

  Amount number() {
    const std::optional<Amount> value = try_number();
    require(value.has_value(), "expected a number");
    return *value;
  }

  void skip_blanks() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r"), rest_.size()));
  }

  bool is_at_end() {
    skip_blanks();
    return rest_.empty();
  }

  bool take(std::string_view text) {
    skip_blanks();
    const bool is_there = rest_.starts_with(text);
    rest_.remove_prefix(is_there ? text.size() : 0);
    return is_there;
  }

  void expect(std::string_view text) { require(take(text), fmt::format("expected `{}`", text)); }

  void require(bool condition, std::string_view cause) const {
    if (!condition) {
      throw Error(
          fmt::format("{}:{}: {}; --update-baseline writes the file anew", name_, line_, cause));
    }
  }

  std::string_view name_;
  std::size_t line_ = 0;
  std::string_view rest_;
  std::int64_t version_ = 0;
  std::string source_;
  std::vector<Snapshot> runs_ = std::vector<Snapshot>(1);
};

std::string number_text(const std::optional<Amount>& value, const Measure& measure) {
  if (!value) {
    return "-";
  }
  // A mean without a point is one of integers, which may have lost a fraction.
  const bool needs_point = measure.is_mean() && value->is_real() &&
                           value->text().find_first_not_of("-0123456789") == std::string::npos;
  return value->text() + (needs_point ? ".0" : "");
}

}  // namespace

std::string baseline_text(const StoredBaseline& baseline) {
  const Snapshot all = all_cells(baseline.runs);
  const bool has_tables = std::ranges::any_of(all | std::views::keys, is_of_table);
  const std::int64_t plain_version = has_tables ? version_of_one_run : version_without_tables;
  const bool has_several = baseline.runs.size() > 1;
  std::string text =
      fmt::format("{}{}\nsource {}\n", signature, has_several ? version : plain_version,
                  describe(Value(baseline.source)));
  text += has_several ? fmt::format("runs {}\n", baseline.runs.size()) : "";
  for (const auto& [name, figures] : all) {
    if (!figures.values.empty()) {
      text += fmt::format("\n{}: {}\n", name_text(name), figures.measure.function);
    }
    for (const Cell& cell : figures.values | std::views::keys) {
      std::vector<std::string> numbers;
      numbers.reserve(baseline.runs.size());
      for (const Snapshot& run : baseline.runs) {
        numbers.push_back(number_text(find_number(run, name, cell), figures.measure));
      }
      if (std::cmp_equal(std::ranges::count(numbers, numbers[0]), numbers.size())) {
        numbers.resize(1);
      }
      text += fmt::format("{} = {}\n", cell_text(name, cell), fmt::join(numbers, " "));
    }
  }
  return text;
}

bool looks_like_baseline(std::string_view text) {
  return without_byte_order_mark(text).starts_with(signature);
}

StoredBaseline parse_baseline(std::string_view name, std::string_view text) {
  if (!looks_like_baseline(text)) {
    throw Error(fmt::format("{} is no baseline: it does not begin with `{}{}`", name, signature,
                            version_without_tables));
  }
  return Parser(name).parse(without_byte_order_mark(text));
}

}  // namespace dtq::check
