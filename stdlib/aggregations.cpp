#include <algorithm>

#include "runtime/base/real_order.h"
#include "runtime/engine/aggregations/real_sums.h"
#include "runtime/engine/machine.h"
#include "stdlib/builtins.h"

namespace dtq {
namespace {

void print_aggregations(Machine& machine, const Action& action, Arguments /*arguments*/) {
  machine.output().text() += action.format ? "" : "\n";
  machine.print_report(action.aggregations, action.format);
}

Word as_word(const Aggregation& aggregation, Wide number) {
  if (aggregation.spec().aggregator.has_real_result()) {
    return word_of(real_of_ordered(number));
  }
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
  return as_word(aggregation, aggregation.unscaled_result(
                                  {aggregation.table().find(key.data()), spec.aggregator.words()}));
}

std::vector<Wide> all_values(const Aggregation& aggregation) {
  std::vector<Wide> values(aggregation.table().size());
  for (std::size_t entry = 0; entry < values.size(); ++entry) {
    values[entry] = aggregation.unscaled_result(aggregation.table().value(entry));
  }
  return values;
}

Word sum_of_values(Machine& machine, Arguments arguments) {
  const Aggregation& aggregation = machine.aggregation(arguments[0]);
  const std::vector<Wide> values = all_values(aggregation);
  if (aggregation.spec().aggregator.has_real_result()) {
    std::vector<double> reals(values.size());
    std::ranges::transform(values, reals.begin(), real_of_ordered);
    return word_of(exact_sum(reals));
  }
  Wide total = 0;
  for (const Wide value : values) {
    total += as_word(aggregation, value);
  }
  return as_word(aggregation, total);
}

Word largest_value(Machine& machine, Arguments arguments) {
  const Aggregation& aggregation = machine.aggregation(arguments[0]);
  const std::vector<Wide> values = all_values(aggregation);
  return values.empty() ? 0 : as_word(aggregation, std::ranges::max(values));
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
  constexpr Parameter value = typed("number", "value");
  constexpr Parameter weight = optional(typed("int64_t", "weight"));
  constexpr Parameter target = {Takes::aggregation, "", "@a"};
  constexpr Parameter whole = {Takes::readable_aggregation, "", "@a"};
  const auto constant = [](std::string_view name, std::string_view type = "int") {
    return Parameter{Takes::constant, type, name};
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
       .doc = "The mean. That of integers is rounded towards 0, unless `%@f` prints it."},
      {.name = "stddev",
       .parameters = {value},
       .aggregates = stddev,
       .doc = "The standard deviation of the population, rounded as `avg()` is."},
      {.name = "percentile",
       .parameters = {value, constant("rank", "number"), optional(constant("out_of"))},
       .aggregates = percentile,
       .is_addition = true,
       .doc = "The least value that `rank` in 100 do not exceed, or `rank` in `out_of`. It is "
              "exact while a key has up to 1,024 different values, however often each comes. Past "
              "that it is within 1%, and still exact for the least and the greatest value; a key "
              "then takes memory by the spread of its values, not by their number."},
      {.name = "distinct",
       .parameters = {{Takes::value, "", "value"}},
       .aggregates = distinct,
       .is_addition = true,
       .doc = "How many different numbers, strings or stacks it was given. It is exact, and so "
              "keeps each one, within `statesize`."},
      {.name = "quantize",
       .parameters = {value, weight},
       .aggregates = quantize,
       .doc = "A histogram with a bucket for each power of two. For doubles they go down to 2^-32, "
              "and what is less than that counts as 0."},
      {.name = "lquantize",
       .parameters = {value, constant("from", "number"), constant("to", "number"),
                      optional(constant("step", "number")), weight},
       .aggregates = lquantize,
       .doc = "A histogram with buckets of equal width."},
      {.name = "llquantize",
       .parameters = {value, constant("factor"), constant("low"), constant("high"),
                      constant("steps"), weight},
       .aggregates = llquantize,
       .doc =
           "A histogram from `factor` to the power of `low` up to `factor` to the power of `high` "
           "+ 1, with each power divided into `steps`. For doubles, `low` and `high` may be "
           "negative."},
      {.name = "aggval",
       .result = "number",
       .parameters = {{Takes::readable_aggregation, "", "@a[keys]"}},
       .evaluate = value_of_key,
       .is_addition = true,
       .doc = "The value for a key, or 0 if there is no such key. A histogram's is its number of "
              "samples. `normalize()` has no bearing on it, and `clear()` and `trunc()` none until "
              "their clause has ended."},
      {.name = "aggsum",
       .result = "number",
       .parameters = {whole},
       .evaluate = sum_of_values,
       .is_addition = true,
       .doc = "The total of `aggval()` over all keys."},
      {.name = "aggmax",
       .result = "number",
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
