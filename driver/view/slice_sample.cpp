#include "driver/view/slice_sample.h"

#include <boost/sort/pdqsort/pdqsort.hpp>

#include <algorithm>
#include <tuple>

namespace dtq::view {
namespace {

using Counts = boost::unordered_flat_map<std::uint64_t, std::uint64_t>;

// A thread is entitled to fewer slices than a band, or thousands of threads would crowd out the
// outliers.
constexpr std::uint64_t track_rank_weight = 4;

// SplitMix64, so that a trace always gives the same page.
std::uint64_t draw_lot(std::uint64_t serial) {
  std::uint64_t bits = (serial + 1) * 0x9e37'79b9'7f4a'7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58'476d'1ce4'e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d0'49bb'1331'11eb;
  return bits ^ (bits >> 31);
}

std::uint64_t band_of(const SampledSlice& slice) {
  return (std::uint64_t{slice.kind} << 32) | (static_cast<std::uint64_t>(slice.shape) << 16) |
         slice.band;
}

std::size_t size_of(const SampledSlice& slice) {
  return sizeof(slice) + slice.fields.size();
}

bool clears(const Counts& bars, std::uint64_t group, std::uint64_t lot) {
  const auto bar = bars.find(group);
  return bar == bars.end() || lot < bar->second;
}

void lower(Counts& bars, std::uint64_t group, std::uint64_t lot) {
  std::uint64_t& bar = bars.try_emplace(group, lot).first->second;
  bar = std::min(bar, lot);
}

}  // namespace

void SliceSample::offer(SampledSlice slice, const std::function<std::string()>& make_fields) {
  slice.serial = offered_++;
  slice.lot = draw_lot(slice.serial);
  const bool is_taken =
      clears(band_bars_, band_of(slice), slice.lot) ||
      clears(track_bars_, slice.track, slice.lot) ||
      (slice.shape == SliceShape::interval && slice.duration > length_bars_[slice.kind]);
  if (!is_taken) {
    left_out_(slice);
    return;
  }
  // Growing would hold them twice for a moment. Room that is never used costs no memory.
  slices_.reserve((2 * budget_ / sizeof(slice)) + 1);
  slice.fields = make_fields();
  bytes_ += size_of(slice);
  slices_.push_back(std::move(slice));
  if (bytes_ > 2 * budget_) {
    shrink(budget_);
  }
}

const std::vector<SampledSlice>& SliceSample::finish(std::size_t budget) {
  if (bytes_ > budget) {
    shrink(budget);
  }
  // Of two with the same times, the outer is the one that was offered later.
  std::ranges::sort(slices_, [](const SampledSlice& a, const SampledSlice& b) {
    return std::tie(a.start, b.duration, b.serial) < std::tie(b.start, a.duration, a.serial);
  });
  return slices_;
}

void SliceSample::shrink(std::size_t budget) {
  std::vector<Entry> entries = rank();
  boost::sort::pdqsort_branchless(
      entries.begin(), entries.end(), [](const Entry& a, const Entry& b) {
        return std::tie(a.rank, b.duration, a.lot) < std::tie(b.rank, a.duration, b.lot);
      });
  std::vector<bool> is_dropped(slices_.size());
  for (; bytes_ > budget; entries.pop_back()) {
    bytes_ -= size_of(slices_[entries.back().place]);
    is_dropped[entries.back().place] = true;
  }
  std::size_t kept = 0;
  for (std::size_t place = 0; place < slices_.size(); ++place) {
    if (is_dropped[place]) {
      leave_out(slices_[place]);
    } else if (kept++ != place) {
      slices_[kept - 1] = std::move(slices_[place]);
    }
  }
  slices_.resize(kept);
}

std::vector<SliceSample::Entry> SliceSample::rank() const {
  std::vector<Entry> entries;
  entries.reserve(slices_.size());
  for (const SampledSlice& slice : slices_) {
    entries.push_back({slice.lot, slice.duration, band_of(slice), slice.track, 0,
                       static_cast<std::uint32_t>(entries.size())});
  }
  Counts in_band;
  Counts in_track;
  boost::sort::pdqsort_branchless(entries.begin(), entries.end(),
                                  [](const Entry& a, const Entry& b) { return a.lot < b.lot; });
  for (Entry& entry : entries) {
    entry.rank = std::min(++in_band[entry.band], track_rank_weight * ++in_track[entry.track]);
  }
  Counts in_kind;
  boost::sort::pdqsort_branchless(
      entries.begin(), entries.end(), [](const Entry& a, const Entry& b) {
        return std::tie(b.duration, a.lot) < std::tie(a.duration, b.lot);
      });
  for (Entry& entry : entries) {
    if (static_cast<SliceShape>(entry.band >> 16) == SliceShape::interval) {
      entry.rank = std::min<std::uint64_t>(entry.rank, in_kind[entry.band >> 32]++);
    }
  }
  return entries;
}

void SliceSample::leave_out(const SampledSlice& slice) {
  lower(band_bars_, band_of(slice), slice.lot);
  lower(track_bars_, slice.track, slice.lot);
  if (slice.shape == SliceShape::interval) {
    Time& bar = length_bars_[slice.kind];
    bar = std::max(bar, slice.duration);
  }
  left_out_(slice);
}

}  // namespace dtq::view
