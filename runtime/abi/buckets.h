#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "runtime/base/word.h"

namespace dtq {

// A histogram's row.
struct Bucket {
  std::string label;
  // What one value in the bucket counts for when histograms are sorted.
  long double magnitude;
  // Of integers: the least value in it. It ends where the next one begins.
  Wide low = 0;
  // Of doubles: its bounds.
  double from = 0;
  double to = 0;
};

// The buckets of a histogram of doubles, from the most negative values up, and then that of NaN.
// Their bounds are short decimals, so 0.3 lies in the bucket that is labelled 0.3.
class RealBuckets {
 public:
  // These throw Error if the parameters make no sense.
  static RealBuckets powers_of_two();
  static RealBuckets linear(double from, double to, double step);
  static RealBuckets log_linear(Word factor, Word low, Word high, Word steps);

  std::size_t size() const { return (bounds_.size() * (is_mirrored_ ? 2 : 1)) + 2; }
  std::size_t find(double value) const;
  std::vector<Bucket> all() const;

  bool operator==(const RealBuckets&) const = default;

 private:
  // Ascending.
  std::vector<double> bounds_;
  // They bound magnitudes, on both sides of zero.
  bool is_mirrored_ = true;
  // What lies within the first bound on either side is as good as 0.
  bool has_zero_label_ = false;
};

}  // namespace dtq
