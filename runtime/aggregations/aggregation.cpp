#include "runtime/aggregations/aggregation.h"

#include <algorithm>
#include <cstring>

namespace dtq {
namespace {

using Wide = __uint128_t;

Wide sum_of_squares(std::span<const Word> words) {
  Wide sum = 0;
  std::memcpy(&sum, &words[2], sizeof(sum));
  return sum;
}

std::uint64_t square_root(Wide square) {
  std::uint64_t root = 0;
  for (std::uint64_t bit = std::uint64_t{1} << 63; bit != 0; bit >>= 1) {
    root |= static_cast<Wide>(root | bit) * (root | bit) <= square ? bit : 0;
  }
  return root;
}

Word mean(std::span<const Word> words) {
  return words[0] == 0 ? 0 : words[1] / words[0];
}

// DTrace's formula, which rounds both means down before it subtracts.
Word standard_deviation(std::span<const Word> words) {
  if (words[0] == 0) {
    return 0;
  }
  const auto square_of_mean = static_cast<Wide>(static_cast<__int128_t>(mean(words)) * mean(words));
  return static_cast<Word>(square_root((sum_of_squares(words) / words[0]) - square_of_mean));
}

}  // namespace

Aggregation::Aggregation(const AggregationSpec& spec, MemoryBudget& budget)
    : spec_(spec),

      table_(spec.keys.size(), spec.aggregator.words(), spec.aggregator.initial_word(), budget) {}

const std::vector<Bucket>& Aggregation::buckets() const {
  if (buckets_.empty()) {
    buckets_ = spec_.aggregator.buckets();
  }
  return buckets_;
}

void Aggregation::clear() {
  for (std::size_t entry = 0; entry < table_.size(); ++entry) {
    std::ranges::fill(table_.value(entry), spec_.aggregator.initial_word());
  }
}

Word Aggregation::unscaled_result(std::span<const Word> words) const {
  switch (spec_.aggregator.function()) {
    case AggregatingFunction::avg:
      return mean(words);
    case AggregatingFunction::stddev:
      return standard_deviation(words);
    default:
      return words[0];
  }
}

Aggregation::Rank Aggregation::rank(std::span<const Word> words) const {
  if (!spec_.aggregator.is_histogram()) {
    return {static_cast<long double>(unscaled_result(words)), 0};
  }
  Rank result = {0, 0};
  for (std::size_t i = 0; i < words.size(); ++i) {
    result.size += buckets()[i].magnitude * static_cast<long double>(words[i]);
    result.zeros = buckets()[i].magnitude == 0 ? words[i] : result.zeros;
  }
  return result;
}

void Aggregation::merge_words(std::span<const Word> from, std::span<Word> into) const {
  const AggregatingFunction function = spec_.aggregator.function();
  if (function == AggregatingFunction::min || function == AggregatingFunction::max) {
    const auto [least, greatest] = std::minmax({from[0], into[0]});
    into[0] = function == AggregatingFunction::min ? least : greatest;
    return;
  }
  if (function == AggregatingFunction::stddev) {
    const Wide sum = sum_of_squares(from) + sum_of_squares(into);
    std::memcpy(&into[2], &sum, sizeof(sum));
    from = from.first(2);
  }
  for (std::size_t i = 0; i < from.size(); ++i) {
    __builtin_add_overflow(into[i], from[i], &into[i]);  // wraps, as the handler's sums do
  }
}

bool Aggregation::merge(const Aggregation& other) {
  bool is_whole = true;
  for (std::size_t entry = 0; entry < other.table_.size(); ++entry) {
    if (Word* words = table_.insert(other.table_.key(entry).data())) {
      merge_words(other.table_.value(entry), {words, spec_.aggregator.words()});
    } else {
      is_whole = false;
    }
  }
  return is_whole;
}

}  // namespace dtq
