#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstdint>
#include <tuple>

#include "driver/view/slice_sample.h"

namespace dtq::view {

// What the slices that are not on the page add up to, by time, thread and kind. With it the page
// has exact figures for any range that begins and ends between bins. The bins double in width as
// the trace grows, or when there are too many cells.
class LeftOutGrid {
 public:
  explicit LeftOutGrid(std::size_t most_cells = 60'000) : most_cells_(most_cells) {}

  void add(const SampledSlice& slice);

  // As `LeftOutGrid` in page/data.d.ts.
  void write_json(Json& json) const;

 private:
  struct Cell {
    std::uint64_t starts = 0;
    // Those that began in an earlier bin.
    std::uint64_t carried = 0;
    Time total = 0;
    // A slice takes its time from the kind around it, which may be on the page: so this can be
    // negative.
    std::int64_t self = 0;
    Time longest = 0;
  };

  void widen();

  std::size_t most_cells_;
  int width_bits_ = 0;
  Time length_ = 0;
  // False once even a single bin has had too many cells.
  bool is_whole_ = true;
  // By bin, track and kind.
  boost::unordered_flat_map<std::tuple<Time, std::uint32_t, std::uint32_t>, Cell> cells_;
};

}  // namespace dtq::view
