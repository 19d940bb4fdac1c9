// The checker does most of the work of these; see check_row.cpp.
#include <limits>

#include "stdlib/builtins.h"

namespace dtq {
namespace {

// The machine adds the row itself, since it knows what else has been printed.
void mark_row(Machine& /*machine*/, const Action& /*action*/, Arguments /*arguments*/) {}

Word percentage(Machine& /*machine*/, Arguments arguments) {
  const auto whole = real_of(arguments[1]);
  return word_of(whole == 0 ? std::numeric_limits<double>::quiet_NaN()
                            : 100 * real_of(arguments[0]) / whole);
}

}  // namespace

std::vector<Builtin> table_builtins() {
  constexpr Parameter decimals = {Takes::constant, "int", "decimals"};
  const auto number = [](std::string_view name) { return Parameter{Takes::value, "T", name}; };
  return {
      {.name = "row",
       .parameters = {{Takes::cells, "string", "table, string column, value, ..."}},
       .effect = Effect::records,
       .perform = mark_row,
       .is_addition = true,
       .doc = "Adds a row to a [table](language.md#tables). A value of `NULL` leaves its cell "
              "empty, and a "
              "name of `NULL` leaves its column out."},
      {.name = "as_duration",
       .result = "number",
       .parameters = {number("nanoseconds")},
       .is_addition = true,
       .doc = "The same number, which a table shows as `1.23us` or `45.6ms`."},
      {.name = "as_seconds",
       .result = "number",
       .parameters = {number("nanoseconds"), optional(decimals)},
       .is_addition = true,
       .doc = "The same number, which a table shows in seconds, with 6 decimals or 0 to 15."},
      {.name = "as_size",
       .result = "number",
       .parameters = {number("bytes")},
       .is_addition = true,
       .doc = "The same number, which a table shows as `512B` or `1.50KiB`."},
      {.name = "as_percent",
       .result = "double",
       .parameters = {typed("double", "part"), typed("double", "whole"), optional(decimals)},
       .evaluate = percentage,
       .is_addition = true,
       .doc = "`100.0 * part / whole`, which a table shows as `12.3%`, with 1 decimal or 0 to 15. "
              "With a whole of 0 it is NaN, and the cell is empty.",
       .is_stateless = true},
      {.name = "as_decimal",
       .result = "number",
       .parameters = {number("number"), decimals},
       .is_addition = true,
       .doc = "The same number, which a table shows with 0 to 15 decimals."},
      {.name = "as_key",
       .result = "number",
       .parameters = {number("number")},
       .is_addition = true,
       .doc = "The same number, which in a table names the row, as a pid does. Baselines and "
              "`dtq diff` match rows by it."},
  };
}

}  // namespace dtq
