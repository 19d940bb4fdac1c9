// Chooses the slices that go on the page, in one pass and within a budget of bytes.
//
// Each slice draws a lot, and is ranked three ways: by its lot among those of its kind and band of
// duration, by its lot among those of its thread, and by its length among those of its kind. Its
// best rank counts, and the worst-ranked go first. So crowded bands and busy threads are thinned
// evenly over time, while rare durations, rare kinds and quiet threads stay whole.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "driver/slices/slices.h"

namespace dtq::view {

struct SampledSlice {
  Time start = 0;
  Time duration = 0;
  std::uint32_t kind = 0;
  std::uint32_t track = 0;
  // -1 if unknown.
  std::int32_t cpu = -1;
  // For an interval, as Durations::add() gives it.
  std::uint16_t band = 0;
  SliceShape shape = SliceShape::point;
  bool is_async = false;
  // As in TimeShare. `within` is a kind, or -1.
  bool is_repeat = false;
  std::int32_t within = -1;
  Time self = 0;
  Time held = 0;
  // As in Slice. An arrow leads from `parent` on `track` to `span` on `to_track`; one whose
  // `is_backward` does so from its end to its start.
  std::int64_t span = 0;
  std::int64_t parent = 0;
  std::uint32_t to_track = 0;
  bool is_backward = false;
  std::string fields = {};
  // The sample's own.
  std::uint64_t serial = 0;
  std::uint64_t lot = 0;
};

class SliceSample {
 public:
  // `left_out` hears each slice that is refused or dropped.
  SliceSample(std::size_t budget, std::function<void(const SampledSlice&)> left_out)
      : budget_(budget), left_out_(std::move(left_out)) {}

  // `make_fields` is called only if the slice is taken.
  void offer(SampledSlice slice, const std::function<std::string()>& make_fields);

  // Drops what does not fit, and gives the rest in the order of time, outer slices first.
  const std::vector<SampledSlice>& finish(std::size_t budget);

 private:
  // What a slice is ranked by. These are sorted, since the slices are slow to move.
  struct Entry {
    std::uint64_t lot;
    Time duration;
    std::uint64_t band;
    std::uint32_t track;
    std::uint32_t rank;
    std::uint32_t place;
  };

  void shrink(std::size_t budget);
  std::vector<Entry> rank() const;
  void leave_out(const SampledSlice& slice);

  std::size_t budget_;
  std::function<void(const SampledSlice&)> left_out_;
  std::vector<SampledSlice> slices_;
  std::size_t bytes_ = 0;
  std::uint64_t offered_ = 0;
  // For each group that has lost a slice, the least lot that it lost. No later slice with a
  // greater one could outrank those that it holds.
  boost::unordered_flat_map<std::uint64_t, std::uint64_t> band_bars_;
  boost::unordered_flat_map<std::uint64_t, std::uint64_t> track_bars_;
  // By kind, the longest that it lost.
  boost::unordered_flat_map<std::uint64_t, Time> length_bars_;
};

}  // namespace dtq::view
