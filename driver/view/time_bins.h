#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "runtime/base/output/json.h"
#include "runtime/base/word.h"

namespace dtq::view {

// Counts over time, for a trace of unknown length: the bins double in width as it grows.
class TimeBins {
 public:
  explicit TimeBins(std::size_t most_bins) : most_bins_(most_bins) {}

  // Adds one to each bin that the interval touches.
  void add(Time start, Time end);
  // Widens the bins to what a trace of this length calls for.
  TimeBins& cover(Time length);

  // {"width":nanoseconds,"counts":[...]}
  void write_json(Json& json) const {
    json.object({{"width", Time{1} << width_bits_}, {"counts", counts_}});
  }

 private:
  std::size_t most_bins_;
  int width_bits_ = 0;
  std::vector<std::uint64_t> counts_;
};

}  // namespace dtq::view
