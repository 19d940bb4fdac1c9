#include "runtime/engine/aggregations/aggregation.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <numeric>

#include "runtime/base/error.h"
#include "runtime/engine/aggregations/deviation.h"
#include "runtime/engine/aggregations/percentile.h"

namespace dtq {
namespace {

Wide wide_at(const Word* words) {
  Wide number = 0;
  std::memcpy(&number, words, sizeof(number));
  return number;
}

void store_wide(Word* words, Wide number) {
  std::memcpy(words, &number, sizeof(number));
}

// Adds two numbers of several words each.
void add_with_carry(std::span<const Word> from, Word* into) {
  Wide carry = 0;
  for (std::size_t i = 0; i < from.size(); ++i) {
    carry += widen(from[i], false) + widen(into[i], false);
    into[i] = static_cast<Word>(carry);
    carry >>= 64;
  }
}

SampleRange range_of(const Word* percentile) {
  return {percentile[1], wide_at(percentile + 2), wide_at(percentile + 4)};
}

void extend_range(Word* percentile, Wide least, Wide greatest) {
  const SampleRange known = range_of(percentile);
  store_wide(percentile + 2, known.count == 0 ? least : std::min(known.least, least));
  store_wide(percentile + 4, known.count == 0 ? greatest : std::max(known.greatest, greatest));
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

void Aggregation::add_count(Word& total, Word count) const {
  if (__builtin_add_overflow(total, count, &total)) {
    throw Error(fmt::format("a count of `{}` does not fit in 64 bits", spec_.name));
  }
}

bool Aggregation::add_to_cell(Word* words, Word cell, Word count) {
  if (words[0] == 0) {
    cells_.push_back(std::make_unique<Table>(1, 1, 0, budget_));
    words[0] = static_cast<Word>(cells_.size());
  }
  Word* total = cells_[words[0] - 1]->insert<1>(&cell);
  if (total != nullptr) {
    add_count(*total, count);
  }
  return total != nullptr;
}

bool Aggregation::add_sample(Word* words, Wide sample) {
  if (spec_.aggregator.function() == AggregatingFunction::distinct) {
    return add_to_cell(words, static_cast<Word>(sample), 1);
  }
  if (!add_to_cell(words, percentile_cell(sample), 1)) {
    return false;
  }
  extend_range(words, sample, sample);
  ++words[1];
  return true;
}

Wide Aggregation::unscaled_result(std::span<const Word> words) const {
  switch (spec_.aggregator.function()) {
    case AggregatingFunction::sum:
      return wide_at(words.data());
    case AggregatingFunction::min:
    case AggregatingFunction::max:  // a key that has been cleared has no value
      return words[1] == spec_.aggregator.initial_word() ? 0 : wide_at(words.data());
    case AggregatingFunction::avg:
      return words[0] == 0 ? 0 : wide_at(&words[1]) / words[0];
    case AggregatingFunction::stddev:
      return standard_deviation(words[0], wide_at(&words[1]), words.subspan<3, 3>());
    case AggregatingFunction::percentile:
      return words[1] == 0 || words[0] == 0
                 ? 0
                 : value_at_rank(cells(words)->words(), spec_.aggregator.rank_among(words[1]),
                                 range_of(words.data()));
    case AggregatingFunction::distinct:
      return words[0] == 0 ? 0 : cells(words)->size();
    default:  // one count, or a histogram's
      return std::accumulate(words.begin(), words.end(), Wide{0});
  }
}

Wide Aggregation::result(std::span<const Word> words) const {
  const Wide whole = unscaled_result(words);
  const Wide shown = divisor_ == 1 ? whole : whole / divisor_;
  if (!fits_signed(shown) && !fits_unsigned(shown)) {
    throw Error(fmt::format(
        "overflow: `{}` comes to {}, which does not fit in 64 bits; normalize() can divide it",
        spec_.name, shown));
  }
  return shown;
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
  switch (spec_.aggregator.function()) {
    case AggregatingFunction::sum:
      add_with_carry(from, into.data());
      break;
    case AggregatingFunction::min:
      store_wide(into.data(), std::min(wide_at(from.data()), wide_at(into.data())));
      break;
    case AggregatingFunction::max:
      store_wide(into.data(), std::max(wide_at(from.data()), wide_at(into.data())));
      break;
    case AggregatingFunction::stddev:
      add_with_carry(from.subspan(3), &into[3]);
      [[fallthrough]];
    case AggregatingFunction::avg:
      add_count(into[0], from[0]);
      add_with_carry(from.subspan(1, 2), &into[1]);
      break;
    case AggregatingFunction::percentile:
      if (const SampleRange range = range_of(from.data()); range.count != 0) {
        extend_range(into.data(), range.least, range.greatest);
        add_count(into[1], range.count);
      }
      break;
    case AggregatingFunction::distinct:
      break;
    default:
      for (std::size_t i = 0; i < from.size(); ++i) {
        add_count(into[i], from[i]);
      }
      break;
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
