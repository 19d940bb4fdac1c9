#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstdint>
#include <limits>

#include "runtime/base/output/json.h"
#include "runtime/base/word.h"

namespace dtq::view {

// The distribution of every duration of one kind, whether or not its interval is on the page.
class Durations {
 public:
  // Band N holds the durations from 2^(N/4) up to the next band. Band 0 also holds 0.
  static constexpr int bands_per_octave = 4;

  // Returns the duration's band.
  int add(Time duration);

  // {"count","total","min","max","p50","p90","p99","bands":[[band,count]...]}. The percentiles
  // are within 1.1%.
  void write_json(Json& json) const;

 private:
  std::uint64_t count_ = 0;
  double total_ = 0;
  Time min_ = std::numeric_limits<Time>::max();
  Time max_ = 0;
  // Finer than bands, for the percentiles.
  boost::unordered_flat_map<int, std::uint64_t> steps_;
};

}  // namespace dtq::view
