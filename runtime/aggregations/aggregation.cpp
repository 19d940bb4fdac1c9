#include "runtime/aggregations/aggregation.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>

#include "runtime/aggregations/percentile.h"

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
      budget_(budget),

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
  cells_.clear();
}

void Aggregation::retain(const std::vector<bool>& is_kept) {
  table_.retain(is_kept);
  std::vector<std::unique_ptr<Table>> kept;
  for (std::size_t entry = 0; entry < table_.size() && !cells_.empty(); ++entry) {
    if (Word& place = table_.value(entry)[0]; place != 0) {
      kept.push_back(std::move(cells_[place - 1]));
      place = static_cast<Word>(kept.size());
    }
  }
  cells_ = std::move(kept);
}

bool Aggregation::add_to_cell(Word* words, Word cell, Word count) {
  if (words[0] == 0) {
    cells_.push_back(std::make_unique<Table>(1, 1, 0, budget_));
    words[0] = static_cast<Word>(cells_.size());
  }
  Word* total = cells_[words[0] - 1]->insert<1>(&cell);
  if (total != nullptr) {
    __builtin_add_overflow(*total, count, total);
  }
  return total != nullptr;
}

bool Aggregation::add_sample(Word* words, Word sample) {
  if (spec_.aggregator.function() == AggregatingFunction::distinct) {
    return add_to_cell(words, sample, 1);
  }
  if (!add_to_cell(words, percentile_cell(sample), 1)) {
    return false;
  }
  merge_words(std::array<Word, 4>{0, 1, sample, sample}, {words, 4});
  return true;
}

Word Aggregation::unscaled_result(std::span<const Word> words) const {
  switch (spec_.aggregator.function()) {
    case AggregatingFunction::avg:
      return mean(words);
    case AggregatingFunction::stddev:
      return standard_deviation(words);
    case AggregatingFunction::percentile:
      return words[1] == 0 || words[0] == 0
                 ? 0
                 : value_at_rank(cells(words)->words(), spec_.aggregator.rank_among(words[1]),
                                 {words[1], words[2], words[3]});
    case AggregatingFunction::distinct:
      return words[0] == 0 ? 0 : static_cast<Word>(cells(words)->size());
    default:  // one word, or a histogram's
      // NOLINTNEXTLINE(bugprone-fold-init-type): unsigned, so that it may wrap
      return static_cast<Word>(std::accumulate(words.begin(), words.end(), std::uint64_t{0}));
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
  if (function == AggregatingFunction::percentile && from[1] != 0) {
    into[2] = into[1] == 0 ? from[2] : std::min(into[2], from[2]);
    into[3] = into[1] == 0 ? from[3] : std::max(into[3], from[3]);
    __builtin_add_overflow(into[1], from[1], &into[1]);
  }
  if (spec_.aggregator.has_cells()) {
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
    const std::span<const Word> words = other.table_.value(entry);
    const Table* cells = spec_.aggregator.has_cells() ? other.cells(words) : nullptr;
    is_whole &= merge_entry(other.table_.key(entry), words,
                            cells != nullptr ? cells->words() : std::span<const Word>());
  }
  return is_whole;
}

bool Aggregation::merge_entry(std::span<const Word> key, std::span<const Word> words,
                              std::span<const Word> cells) {
  Word* own = table_.insert(key.data());
  if (own == nullptr) {
    return false;
  }
  merge_words(words, {own, words.size()});
  bool is_whole = true;
  for (std::size_t i = 0; i < cells.size(); i += 2) {
    is_whole &= add_to_cell(own, cells[i], cells[i + 1]);
  }
  return is_whole;
}

}  // namespace dtq
