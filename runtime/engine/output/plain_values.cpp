#include "runtime/engine/output/plain_values.h"

#include <fmt/format.h>

#include <limits>

#include "runtime/abi/stack_text.h"
#include "runtime/base/output/real_text.h"
#include "runtime/engine/aggregations/report.h"

namespace dtq {
namespace {

std::vector<Bin> filled_bins(const Aggregation& aggregation, std::span<const Word> weights) {
  const std::vector<Bucket>& buckets = aggregation.buckets();
  std::vector<Bin> bins;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    if (weights[i] != 0 && aggregation.spec().aggregator.is_real()) {
      bins.push_back({.count = weights[i] / aggregation.divisor(),
                      .range = Bin::Range{buckets[i].from, buckets[i].to}});
    } else if (weights[i] != 0) {
      const Wide low = buckets[i].low;
      const Wide open_end = fits_signed(low) ? Wide{std::numeric_limits<Word>::max()}
                                             : Wide{std::numeric_limits<std::uint64_t>::max()};
      const Wide high = i + 1 < buckets.size() ? buckets[i + 1].low - 1 : open_end;
      const auto bits = [](Wide bound) {
        return static_cast<Word>(std::max<Wide>(bound, std::numeric_limits<Word>::min()));
      };
      bins.push_back({bits(low), bits(high), weights[i] / aggregation.divisor(),
                      high > std::numeric_limits<Word>::max()});
    }
  }
  return bins;
}

}  // namespace

Value plain_value(Type type, Word word, const StringPool& strings) {
  if (type.is_real()) {
    return real_of(word);
  }
  if (!type.is_string() && !type.is_composite()) {
    const bool needs_sign_bit = !type->is_signed && type->size == sizeof(Word);
    return needs_sign_bit ? Value(static_cast<std::uint64_t>(word)) : Value(wrap_to(type, word));
  }
  std::string_view text = word == null_string ? "" : strings[static_cast<StringId>(word)];
  if (!type.is_stack()) {
    return std::string(text);
  }
  Stack stack;
  while (!text.empty()) {
    stack.frames.emplace_back(take_frame(text));
  }
  return stack;
}

AggregationResult plain_aggregation(const Aggregation& aggregation, const Options& options,
                                    const StringPool& strings) {
  const AggregationSpec& spec = aggregation.spec();
  const Report report({&aggregation}, options, strings);
  AggregationResult result = {
      spec.name.substr(1), std::string(spec.aggregator.name()), spec.aggregator.is_histogram(), {}};
  result.rows.resize(report.size());
  for (std::size_t i = 0; i < report.size(); ++i) {
    AggregationResult::Row& row = result.rows[i];
    for (std::size_t key = 0; key < spec.keys.size(); ++key) {
      row.keys.push_back(plain_value(spec.keys[key], report.key(i)[key], strings));
    }
    if (spec.aggregator.has_real_result()) {
      row.real = aggregation.real_result(report.value(i, 0));
      continue;
    }
    const Wide value = aggregation.result(report.value(i, 0));
    row.value = static_cast<Word>(value);
    row.is_unsigned = !fits_signed(value);
    if (result.is_histogram) {
      row.bins = filled_bins(aggregation, report.value(i, 0));
    }
  }
  return result;
}

std::string describe(const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) {
    return fmt::format("\"{}\"", *text);
  }
  if (const auto* stack = std::get_if<Stack>(&value)) {
    return fmt::format("[{}]", fmt::join(stack->frames, " < "));
  }
  if (const auto* real = std::get_if<double>(&value)) {
    return real_text(*real);
  }
  const auto* number = std::get_if<std::int64_t>(&value);
  return number != nullptr ? std::to_string(*number)
                           : std::to_string(std::get<std::uint64_t>(value));
}

}  // namespace dtq
