#include "runtime/engine/aggregations/aggregation.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <numeric>

#include "runtime/base/error.h"
#include "runtime/base/real_order.h"
#include "runtime/engine/aggregations/deviation.h"
#include "runtime/engine/aggregations/percentile.h"
#include "runtime/engine/aggregations/real_sums.h"

namespace dtq {
namespace {

// Adds two numbers of several words each.
void add_with_carry(std::span<const Word> from, Word* into) {
  Wide carry = 0;
  for (std::size_t i = 0; i < from.size(); ++i) {
    carry += widen(from[i], false) + widen(into[i], false);
    into[i] = static_cast<Word>(carry);
    carry >>= 64;
  }
}

}  // namespace

Aggregation::Aggregation(const AggregationSpec& spec, MemoryBudget& budget)
    : spec_(spec),

      table_(spec.keys.size(), spec.aggregator.words(), spec.aggregator.initial_word(), budget),
      cells_(spec.name, budget),
      least_size_for_waiting_(spec.aggregator.has_cells() || spec.aggregator.is_histogram()
                                  ? ~std::size_t{0}
                                  : std::size_t{1} << 15),
      stride_(spec.keys.size() + spec.aggregator.words()) {}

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
  cells_.retain_those_of(table_);
}

bool Aggregation::add_sample(Word* words, Wide sample) {
  const Aggregator& aggregator = spec_.aggregator;
  switch (aggregator.function()) {
    case AggregatingFunction::distinct:
      return cells_.add(words, static_cast<Word>(sample), 1);
    case AggregatingFunction::percentile:
      return Percentile(words, cells_, aggregator).add(sample);
    default:
      return RealSums(words, cells_, aggregator).add(real_of_ordered(sample));
  }
}

Wide Aggregation::unscaled_result(std::span<const Word> words) const {
  if (spec_.aggregator.is_real() && spec_.aggregator.has_sums()) {
    return ordered_of(RealSums::result(spec_.aggregator.function(), words, cells(words)));
  }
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
      return Percentile::result(spec_.aggregator, words, cells(words));
    case AggregatingFunction::distinct:
      return cells(words).size() / 2;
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

double Aggregation::unscaled_real_result(std::span<const Word> words) const {
  const Aggregator& aggregator = spec_.aggregator;
  if (aggregator.has_real_result()) {
    return real_of_ordered(unscaled_result(words));
  }
  if (aggregator.has_sums()) {
    return RealSums::result(aggregator.function(), RealSums::of_integers(aggregator, words), {});
  }
  return static_cast<double>(unscaled_result(words));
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
      cells_.add_count(into[0], from[0]);
      add_with_carry(from.subspan(1, 2), &into[1]);
      break;
    default:
      for (std::size_t i = 0; i < from.size(); ++i) {
        cells_.add_count(into[i], from[i]);
      }
      break;
  }
}

bool Aggregation::merge(const Aggregation& other) {
  bool is_whole = true;
  for (std::size_t entry = 0; entry < other.table_.size(); ++entry) {
    const std::span<const Word> words = other.table_.value(entry);
    is_whole &= merge_entry(other.table_.key(entry), words, other.cells(words));
  }
  return is_whole;
}

bool Aggregation::merge_entry(std::span<const Word> key, std::span<const Word> words,
                              std::span<const Word> cells) {
  Word* own = table_.insert(key.data());
  if (own == nullptr) {
    return false;
  }
  const Aggregator& aggregator = spec_.aggregator;
  if (!aggregator.has_cells()) {
    merge_words(words, {own, words.size()});
    return true;
  }
  switch (aggregator.function()) {
    case AggregatingFunction::distinct:
      return cells_.add_all(own, cells);
    case AggregatingFunction::percentile:
      return Percentile(own, cells_, aggregator).merge(words, cells);
    default:
      return RealSums(own, cells_, aggregator).merge(words, cells);
  }
}

bool Aggregation::reserve_entry(std::span<const Word> key, std::span<const Word> words,
                                std::vector<Word> cells) {
  for (std::size_t count = 1; count < cells.size(); count += 2) {
    cells[count] = 0;
  }
  std::vector<Word> blank(words.size(), spec_.aggregator.initial_word());
  if (spec_.aggregator.function() == AggregatingFunction::percentile) {
    blank.assign(words.begin(), words.end());
    blank[Percentile::count_word] = 0;
  }
  return merge_entry(key, blank, cells);
}

}  // namespace dtq
