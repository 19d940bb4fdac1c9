// Exact quotients of integers, and numbers as people read them.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <string>

#include "runtime/base/output/units.h"
#include "runtime/engine/machine.h"
#include "stdlib/builtins.h"

namespace dtq {
namespace {

Word checked_decimals(Word decimals) {
  if (decimals < 0 || decimals > most_shown_decimals) {
    throw Fault{
        FaultKind::illegal_operation, 0,
        fmt::format("there can be 0 to {} decimals, not {}", most_shown_decimals, decimals)};
  }
  return decimals;
}

Word format_quotient(Machine& machine, Arguments arguments) {
  const Word decimals = checked_decimals(arguments.size() > 2 ? arguments[2] : 2);
  return machine.make_string(
      arguments[1] == 0 ? "-" : decimal_text(arguments[0], arguments[1], decimals));
}

Word format_percent(Machine& machine, Arguments arguments) {
  const Word decimals = checked_decimals(arguments.size() > 2 ? arguments[2] : 1);
  return machine.make_string(
      arguments[1] == 0 ? "-"
                        : decimal_text(Wide{arguments[0]} * 100, arguments[1], decimals) + "%");
}

Word format_duration(Machine& machine, Arguments arguments) {
  return machine.make_string(unit_text(arguments[0], shown_time_units));
}

Word format_size(Machine& machine, Arguments arguments) {
  return machine.make_string(unit_text(arguments[0], shown_size_units));
}

Word parse_decimal(Machine& machine, Arguments arguments) {
  const std::string_view text = machine.text(arguments[0]);
  const auto decimals = static_cast<std::size_t>(checked_decimals(arguments[1]));
  const std::size_t point = std::min(text.find('.'), text.size());
  const std::string_view fraction = text.substr(std::min(point + 1, text.size()));
  std::string digits = fmt::format("{}{}", text.substr(0, point), fraction);
  if (digits.empty() || digits.find_first_not_of("0123456789") != std::string::npos) {
    return -1;
  }
  digits.resize(point + decimals, '0');
  Word number = 0;
  const std::errc status = std::from_chars(digits.data(), digits.data() + digits.size(), number).ec;
  return status == std::errc::result_out_of_range ? -1 : number;
}

Word multiply_and_divide(Machine& /*machine*/, Arguments arguments) {
  if (arguments[2] == 0) {
    throw Fault{FaultKind::division_by_zero};
  }
  const Wide result = Wide{arguments[0]} * arguments[1] / arguments[2];
  if (result < std::numeric_limits<Word>::min() || result > std::numeric_limits<Word>::max()) {
    throw Fault{FaultKind::illegal_operation, 0, "the result does not fit in 64 bits"};
  }
  return static_cast<Word>(result);
}

}  // namespace

std::vector<Builtin> number_builtins() {
  constexpr Parameter decimals = optional(typed("int", "decimals"));
  return {
      {.name = "format_quotient",
       .result = "string",
       .parameters = {typed("int64_t", "dividend"), typed("int64_t", "divisor"), decimals},
       .evaluate = format_quotient,
       .is_addition = true,
       .doc = "Such as `0.45`, rounded to 2 decimals or to 0 to 15. With a divisor of 0, `-`."},
      {.name = "format_percent",
       .result = "string",
       .parameters = {typed("int64_t", "part"), typed("int64_t", "whole"), decimals},
       .evaluate = format_percent,
       .is_addition = true,
       .doc = "Such as `12.3%`, rounded to 1 decimal or to 0 to 15. With a whole of 0, `-`."},
      {.name = "format_duration",
       .result = "string",
       .parameters = {typed("int64_t", "nanoseconds")},
       .evaluate = format_duration,
       .is_addition = true,
       .doc = "Such as `999ns`, `1.23us`, `45.6ms` or `7200s`."},
      {.name = "format_size",
       .result = "string",
       .parameters = {typed("int64_t", "bytes")},
       .evaluate = format_size,
       .is_addition = true,
       .doc = "Such as `512B`, `1.50KiB` or `12.3MiB`."},
      {.name = "parse_decimal",
       .result = "int64_t",
       .parameters = {typed("string", "text"), typed("int", "decimals")},
       .evaluate = parse_decimal,
       .is_addition = true,
       .doc = "A number in units of its last decimal: `parse_decimal(\"2.5\", 3)` is 2500. Further "
              "digits are dropped. It is -1 unless the text is only digits and a point, and fits."},
      {.name = "muldiv",
       .result = "int64_t",
       .parameters = {typed("int64_t", "a"), typed("int64_t", "b"), typed("int64_t", "divisor")},
       .evaluate = multiply_and_divide,
       .is_addition = true,
       .doc = "`a * b / divisor`, where the product may exceed 64 bits. It is a fault if the "
              "result does."},
  };
}

}  // namespace dtq
