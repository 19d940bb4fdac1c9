// An aggregating function with its constant parameters, and the words that it keeps for each key.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/word.h"

namespace dtq {

// A sum and an extreme take two words, and a sum of squares three, the low one first. So none can
// overflow, whether the samples are signed or unsigned.
enum class AggregatingFunction : std::uint8_t {
  count,       // the count
  sum,         // the sum
  min,         // the least value so far
  max,         // the greatest value so far
  avg,         // count, sum
  stddev,      // count, sum, sum of squares
  percentile,  // its cells, the count, the least and the greatest value; see Aggregation
  distinct,    // its cells
  quantize,    // a weight for each bucket, from the most negative values up
  lquantize,   // the same
  llquantize,  // the same
};

// A histogram's row.
struct Bucket {
  std::string label;
  // What one value in the bucket counts for when histograms are sorted.
  long double magnitude;
  // The least value in it. It ends where the next one begins.
  Wide low;
};

class Aggregator {
 public:
  // quantize() has 64 buckets for negative powers of two, then this one, then 64 for positive.
  static constexpr std::size_t quantize_zero = 64;

  // `parameters` are lquantize's lower bound, upper bound and step, or llquantize's factor, low and
  // high magnitude and steps, or percentile's rank and what that is out of, or for distinct whether
  // the values are strings. Throws Error if they make no sense.
  explicit Aggregator(AggregatingFunction function, std::span<const Word> parameters = {});

  AggregatingFunction function() const { return function_; }
  bool is_histogram() const { return function_ >= AggregatingFunction::quantize; }
  bool has_cells() const {
    return function_ == AggregatingFunction::percentile ||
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

  // llquantize: the bucket for a value.
  std::size_t log_linear_bucket(Wide value) const;

  std::vector<Bucket> buckets() const;

  // percentile: the place, from 1, of the wanted one among so many sorted values.
  Word rank_among(Word count) const;
  // distinct: whether its cells are the ids of strings.
  bool counts_strings() const {
    return function_ == AggregatingFunction::distinct && parameters_[0] != 0;
  }

  bool operator==(const Aggregator& other) const;

 private:
  void set_linear(Word lower, Word upper, Word step);
  void set_log_linear(Word factor, Word low, Word high, Word steps);

  AggregatingFunction function_;
  std::vector<Word> parameters_;
  Word base_ = 0;
  Word step_ = 0;
  Word levels_ = 0;
  // llquantize: the least magnitude of each bucket on one side of zero, ascending.
  std::vector<std::uint64_t> bounds_;
};

}  // namespace dtq
