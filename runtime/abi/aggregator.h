// An aggregating function with its constant parameters, and the words that it keeps for each key.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/abi/buckets.h"
#include "runtime/base/word.h"

namespace dtq {

// A sum and an extreme take two words, and a sum of squares three, the low one first. So none can
// overflow, whether the samples are signed or unsigned.
//
// A double comes as the integer of ordered_of(), and is kept so. Only its sums have another layout.
enum class AggregatingFunction : std::uint8_t {
  count,       // the count
  sum,         // the sum
  min,         // the least value so far
  max,         // the greatest value so far
  avg,         // count, sum
  stddev,      // count, sum, sum of squares
  percentile,  // see Percentile
  distinct,    // its cells
  quantize,    // a weight for each bucket, from the most negative values up
  lquantize,   // the same
  llquantize,  // the same
};

class Aggregator {
 public:
  // quantize() has 64 buckets for negative powers of two, then this one, then 64 for positive.
  static constexpr std::size_t quantize_zero = 64;

  // `parameters` are lquantize's lower bound, upper bound and step, or llquantize's factor, low and
  // high magnitude and steps, or percentile's rank and what that is out of, or for distinct whether
  // the values are strings. Throws Error if they make no sense.
  // For doubles, lquantize's are doubles too.
  explicit Aggregator(AggregatingFunction function, std::span<const Word> parameters = {},
                      bool is_real = false);
  // The same for doubles.
  Aggregator as_real() const;

  AggregatingFunction function() const { return function_; }
  bool is_histogram() const { return function_ >= AggregatingFunction::quantize; }
  // Whether its samples are doubles, and whether what they come to is one.
  bool is_real() const { return is_real_; }
  bool has_real_result() const { return is_real_ && function_ <= AggregatingFunction::percentile; }
  bool has_sums() const {
    return function_ == AggregatingFunction::sum || function_ == AggregatingFunction::avg ||
           function_ == AggregatingFunction::stddev;
  }
  // Whether a key's first word leads to more; see CellStore.
  bool has_cells() const {
    return (is_real_ && has_sums()) || function_ == AggregatingFunction::percentile ||
           function_ == AggregatingFunction::distinct;
  }
  std::string_view name() const;
  const std::vector<Word>& parameters() const { return parameters_; }
  std::size_t words() const;
  // What each of a new key's words starts as.
  Word initial_word() const;

  // lquantize: bucket 0 is below `base`, then come `levels` buckets of `step`, then one above.
  Word base() const { return base_; }
  Word step() const { return step_; }
  Word levels() const { return levels_; }

  // For llquantize, and any histogram of doubles.
  std::size_t find_bucket(Wide value) const;

  std::vector<Bucket> buckets() const;

  // percentile: the place, from 1, of the wanted one among so many sorted values.
  Word rank_among(Word count) const;
  // distinct: whether its cells are the ids of strings.
  bool counts_strings() const {
    return function_ == AggregatingFunction::distinct && parameters_[0] != 0;
  }

  bool operator==(const Aggregator& other) const;

 private:
  void set_real_buckets();
  void set_linear(Word lower, Word upper, Word step);
  void set_log_linear(Word factor, Word low, Word high, Word steps);

  AggregatingFunction function_;
  std::vector<Word> parameters_;
  bool is_real_;
  RealBuckets real_buckets_;
  Word base_ = 0;
  Word step_ = 0;
  Word levels_ = 0;
  // llquantize: the least magnitude of each bucket on one side of zero, ascending.
  std::vector<std::uint64_t> bounds_;
};

}  // namespace dtq
