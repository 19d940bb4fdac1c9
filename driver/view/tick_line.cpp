#include "driver/view/tick_line.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <iterator>
#include <optional>
#include <span>
#include <sstream>

#include "driver/formats/amount.h"
#include "driver/view/aggregation_table.h"
#include "driver/view/shown_text.h"
#include "runtime/base/output/units.h"
#include "runtime/base/spelling.h"

namespace dtq::view {
namespace {

struct Quantity {
  double value;
  std::string_view unit = {};
};

constexpr std::array<std::string_view, 6> id_titles = {"cpu", "fd", "pid", "ppid", "tid", "uid"};
constexpr std::array<std::string_view, 2> clock_titles = {"seconds", "time"};

std::optional<Quantity> parse_quantity(std::string_view text) {
  const std::size_t length = std::min(text.find_first_not_of("-0123456789."), text.size());
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + length, value);
  if (error != std::errc() || end != text.data() + length) {
    return std::nullopt;
  }
  const std::string_view suffix = text.substr(length);
  for (const auto& [units, name] :
       {std::pair<std::span<const ShownUnit>, const char*>{shown_time_units, "ns"},
        {shown_size_units, "bytes"}}) {
    if (const auto unit = std::ranges::find(units, suffix, &ShownUnit::name); unit != units.end()) {
      return Quantity{value * static_cast<double>(unit->size), name};
    }
  }
  if (suffix == "%") {
    return Quantity{value, "percent"};
  }
  return suffix.empty() ? std::optional(Quantity{value}) : std::nullopt;
}

std::optional<Quantity> quantity_in(const Value& value) {
  if (const std::optional<Amount> number = Amount::in(value)) {
    return Quantity{number->real()};
  }
  const auto* text = std::get_if<std::string>(&value);
  return text != nullptr ? parse_quantity(*text) : std::nullopt;
}

// `-` stands for a number that is not known.
bool is_blank(const Value& value) {
  const auto* text = std::get_if<std::string>(&value);
  return text != nullptr && text->find_first_not_of("- \t\n") == std::string::npos;
}

// Such as "From 1 s to 2 s:", whose numbers only say what follows.
bool is_caption(std::string_view text) {
  return text.substr(0, text.find_last_not_of(" \t\n") + 1).ends_with(':');
}

// A line often begins with the time, which is not worth a chart.
bool is_clock_reading(double number, std::uint64_t time) {
  constexpr double year_2001 = 1e18;
  return (time > 0 && number == static_cast<double>(time)) || number > year_2001;
}

// The types of its values, and the letters that are the format's own.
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
std::string label_before(const Printout& printout, std::size_t column) {
  std::size_t end = 0;
  std::size_t place = 0;
  for (const Value& value : std::span(printout.values).first(column + 1)) {
    // A format may round a double, which is then found by the start of its next number.
    const std::size_t digits = printout.text.find_first_of("-0123456789", end);
    const bool is_rounded = std::holds_alternative<double>(value) && digits != std::string::npos;
    const std::string shown =
        is_rounded ? printout.text.substr(
                         digits, printout.text.find_first_not_of("+-.e0123456789", digits) - digits)
                   : value_text(value);
    place = printout.text.find(shown, end);
    if (place == std::string::npos) {
      return "";
    }
    end = place + shown.size();
  }
  const std::vector<std::string> words = words_of(printout.text.substr(0, place));
  if (words.empty() || (!words.back().ends_with('=') && !words.back().ends_with(':'))) {
    return "";
  }
  return words.back().substr(0, words.back().size() - 1);
}

std::string title_of(const Printout& printout, std::size_t column,
                     const std::vector<std::string>& headings) {
  std::string title = label_before(printout, column);
  if (title.empty() && headings.size() == printout.values.size()) {
    title = headings[column];
  }
  return title.empty() ? fmt::format("value {}", column + 1) : shown_name(title);
}

}  // namespace

bool has_numbers(const Printout& printout) {
  return std::ranges::any_of(printout.values,
                             [](const Value& value) { return quantity_in(value).has_value(); });
}

TickLine read_tick_line(const Printout& printout, const std::vector<std::string>& headings) {
  TickLine line = {shape_of(printout), {}, {}};
  if (is_caption(printout.text)) {
    return line;
  }
  std::vector<Value> keys;
  for (std::size_t place = 0; place < printout.values.size(); ++place) {
    const Value& value = printout.values[place];
    const std::optional<Quantity> quantity = quantity_in(value);
    const std::string title = title_of(printout, place, headings);
    const bool is_id = std::ranges::count(id_titles, lower_case(title)) > 0 &&
                       (!quantity || quantity->unit.empty());
    if (place == 0 && std::ranges::count(clock_titles, lower_case(title)) > 0) {
      continue;
    }
    if (is_id || (!quantity && !is_blank(value))) {
      keys.push_back(value);
    } else if (quantity && !is_clock_reading(quantity->value, printout.firing.time)) {
      line.columns.push_back({place, title, quantity->value, quantity->unit});
    }
  }
  line.key = key_text(keys);
  return line;
}

std::vector<std::string> headings_in(const Printout& printout) {
  if (printout.values.size() < 2) {
    return words_of(printout.text);
  }
  std::vector<std::string> headings;
  std::ranges::transform(printout.values, std::back_inserter(headings), value_text);
  return headings;
}

std::vector<std::string> words_of(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

}  // namespace dtq::view
