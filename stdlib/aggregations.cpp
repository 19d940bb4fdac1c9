#include <algorithm>

#include "runtime/engine/machine.h"
#include "stdlib/builtins.h"

namespace dtq {
namespace {

void print_aggregations(Machine& machine, const Action& action, Arguments /*arguments*/) {
  machine.output().text() += action.format ? "" : "\n";
  machine.print_report(action.aggregations, action.format);
}

Word as_word(Wide number) {
  if (!fits_signed(number)) {
    throw Fault{FaultKind::overflow, static_cast<Word>(number)};
  }
  return static_cast<Word>(number);
}

Word value_of_key(Machine& machine, Arguments arguments) {
  const Aggregation& aggregation = machine.aggregation(arguments[0]);
  const AggregationSpec& spec = aggregation.spec();
  // A key that is read above its assignment has not been converted yet.
  std::vector<Word> key(arguments.begin() + 1, arguments.end());
  for (std::size_t i = 0; i < key.size(); ++i) {
    key[i] = spec.keys[i].is_integer() ? wrap_to(spec.keys[i], key[i]) : key[i];
  }
  return as_word(
      aggregation.unscaled_result({aggregation.table().find(key.data()), spec.aggregator.words()}));
}

Word sum_of_values(Machine& machine, Arguments arguments) {
  const Aggregation& aggregation = machine.aggregation(arguments[0]);
  Wide total = 0;
  for (std::size_t entry = 0; entry < aggregation.table().size(); ++entry) {
    total += as_word(aggregation.unscaled_result(aggregation.table().value(entry)));
  }
  return as_word(total);
}

Word largest_value(Machine& machine, Arguments arguments) {
  const Aggregation& aggregation = machine.aggregation(arguments[0]);
  Word largest = 0;
  for (std::size_t entry = 0; entry < aggregation.table().size(); ++entry) {
    const Word value = as_word(aggregation.unscaled_result(aggregation.table().value(entry)));
    largest = entry == 0 ? value : std::max(largest, value);
  }
  return largest;
}

Word key_count(Machine& machine, Arguments arguments) {
  return static_cast<Word>(machine.aggregation(arguments[0]).table().size());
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
  constexpr Parameter whole = {Takes::readable_aggregation, "", "@a"};
  const auto constant = [](std::string_view name) {
    return Parameter{Takes::constant, "int", name};
  };
  return {
      {.name = "count", .aggregates = count, .doc = "How many times it was assigned."},
      {.name = "sum",
       .parameters = {value},
       .aggregates = sum,
       .doc = "The total. It is an error to print one that does not fit in 64 bits."},
      {.name = "min", .parameters = {value}, .aggregates = min, .doc = "The least value."},
      {.name = "max", .parameters = {value}, .aggregates = max, .doc = "The greatest value."},
      {.name = "avg",
       .parameters = {value},
       .aggregates = avg,
       .doc = "The mean, rounded towards 0."},
      {.name = "stddev",
       .parameters = {value},
       .aggregates = stddev,
       .doc = "The standard deviation of the population, rounded down."},
      {.name = "percentile",
       .parameters = {value, constant("rank"), optional(constant("out_of"))},
       .aggregates = percentile,
       .is_addition = true,
       .doc = "The least value that `rank` in 100 do not exceed, or `rank` in `out_of`: the 99.9th "
              "is `percentile(x, 999, 1000)`. It is within 1%, and exact for the least and the "
              "greatest value and below 128. A key takes memory by the spread of its values, not "
              "by their number."},
      {.name = "distinct",
       .parameters = {{Takes::value, "", "value"}},
       .aggregates = distinct,
       .is_addition = true,
       .doc = "How many different numbers, strings or stacks it was given. It is exact, and so "
              "keeps each one, within `statesize`."},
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
      {.name = "aggval",
       .result = "int64_t",
       .parameters = {{Takes::readable_aggregation, "", "@a[keys]"}},
       .evaluate = value_of_key,
       .is_addition = true,
       .doc = "The value for a key, or 0 if there is no such key. A histogram's is its number of "
              "samples. `normalize()` has no bearing on it, and `clear()` and `trunc()` none until "
              "their clause has ended."},
      {.name = "aggsum",
       .result = "int64_t",
       .parameters = {whole},
       .evaluate = sum_of_values,
       .is_addition = true,
       .doc = "The total of `aggval()` over all keys."},
      {.name = "aggmax",
       .result = "int64_t",
       .parameters = {whole},
       .evaluate = largest_value,
       .is_addition = true,
       .doc = "The largest `aggval()`, or 0 if there is no key."},
      {.name = "agglen",
       .result = "int64_t",
       .parameters = {whole},
       .evaluate = key_count,
       .is_addition = true,
       .doc = "The number of keys."},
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
       .doc = "Resets the values to 0 and keeps the keys."},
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
