#include "runtime/engine/machine.h"
#include "runtime/output/report_text.h"
#include "stdlib/builtins.h"

namespace dtq {
namespace {

void print_aggregations(Machine& machine, const Action& action, Arguments /*arguments*/) {
  std::vector<const Aggregation*> columns;
  columns.reserve(action.aggregations.size());
  for (const std::size_t id : action.aggregations) {
    columns.push_back(&machine.aggregation(id));
  }
  const Report report(columns, machine.options(), machine.strings());
  machine.output().text() += action.format ? "" : "\n";
  write_report(
      machine.output(), report, action.format, machine.strings(),
      {machine.options().stack_indent, std::bind_front(&Machine::find_kept_symbol, &machine)});
  // As in DTrace, a printa() that had nothing to show does not count.
  if (report.size() > 0) {
    for (const std::size_t id : action.aggregations) {
      machine.aggregation(id).mark_printed();
    }
  }
}

void clear(Machine& machine, const Action& action, Arguments /*arguments*/) {
  machine.aggregation(action.aggregations[0]).clear();
}

void truncate_keys(Machine& machine, const Action& action, Arguments arguments) {
  truncate(machine.aggregation(action.aggregations[0]), arguments.empty() ? 0 : arguments[0],
           machine.strings());
  machine.note_truncation();
}

Word check_divisor(Machine& /*machine*/, Arguments arguments) {
  if (arguments[0] == 0) {
    throw Fault{FaultKind::division_by_zero, 0, "normalize() was given 0"};
  }
  if (arguments[0] < 0) {
    throw Fault{FaultKind::illegal_operation, arguments[0],
                "normalize() was given a negative number"};
  }
  return 0;
}

void normalize(Machine& machine, const Action& action, Arguments arguments) {
  machine.aggregation(action.aggregations[0]).set_divisor(arguments.empty() ? 1 : arguments[0]);
}

}  // namespace

std::vector<Builtin> aggregation_builtins() {
  using enum AggregatingFunction;
  constexpr Parameter value = typed("int64_t", "value");
  constexpr Parameter weight = optional(typed("int64_t", "weight"));
  constexpr Parameter target = {Takes::aggregation, "", "@a"};
  const auto constant = [](std::string_view name) {
    return Parameter{Takes::constant, "int", name};
  };
  return {
      {.name = "count", .aggregates = count, .doc = "How many times it was assigned."},
      {.name = "sum", .parameters = {value}, .aggregates = sum, .doc = "The total."},
      {.name = "min", .parameters = {value}, .aggregates = min, .doc = "The least value."},
      {.name = "max", .parameters = {value}, .aggregates = max, .doc = "The greatest value."},
      {.name = "avg",
       .parameters = {value},
       .aggregates = avg,
       .doc = "The mean, rounded towards 0."},
      {.name = "stddev",
       .parameters = {value},
       .aggregates = stddev,
       .doc =
           "The standard deviation by DTrace's formula, which rounds the mean first. The variance "
           "can therefore be too high by up to twice the mean: subtract a base from large values."},
      {.name = "quantize",
       .parameters = {value, weight},
       .aggregates = quantize,
       .doc = "A histogram with a bucket for each power of two."},
      {.name = "lquantize",
       .parameters = {value, constant("from"), constant("to"), optional(constant("step")), weight},
       .aggregates = lquantize,
       .doc = "A histogram with buckets of equal width."},
      {.name = "llquantize",
       .parameters = {value, constant("factor"), constant("low"), constant("high"),
                      constant("steps"), weight},
       .aggregates = llquantize,
       .doc =
           "A histogram from `factor` to the power of `low` up to `factor` to the power of `high` "
           "+ 1, with each power divided into `steps`."},
      {.name = "printa",
       .parameters = {{Takes::report, "", "[string format], @a, ..."}},
       .effect = Effect::manages,
       .perform = print_aggregations,
       .doc =
           "Prints aggregations side by side, a row for each key. In the format, `%@` conversions "
           "take the values and the others the keys. What it has printed is not printed at the "
           "end."},
      {.name = "clear",
       .parameters = {target},
       .effect = Effect::manages,
       .perform = clear,
       .doc = "Resets the values and keeps the keys."},
      {.name = "trunc",
       .parameters = {target, optional(typed("int64_t", "count"))},
       .effect = Effect::manages,
       .perform = truncate_keys,
       .doc = "Keeps the `count` keys with the greatest values, or with the least if `count` is "
              "negative. Without a count, keeps none."},
      {.name = "normalize",
       .parameters = {target, typed("int64_t", "divisor")},
       .effect = Effect::manages,
       .evaluate = check_divisor,
       .perform = normalize,
       .doc = "Divides the values when they are printed. The data stay as they are."},
      {.name = "denormalize",
       .parameters = {target},
       .effect = Effect::manages,
       .perform = normalize,
       .doc = "Undoes `normalize()`."},
  };
}

}  // namespace dtq
