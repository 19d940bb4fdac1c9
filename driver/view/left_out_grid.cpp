#include "driver/view/left_out_grid.h"

#include <algorithm>
#include <map>

namespace dtq::view {
namespace {

constexpr Time most_bins = 2'048;

}  // namespace

void LeftOutGrid::add(const SampledSlice& slice) {
  if (!is_whole_ || slice.shape == SliceShape::unopened) {
    return;
  }
  length_ = std::max(length_, slice.start + slice.duration);
  while ((length_ >> width_bits_) >= most_bins) {
    widen();
  }
  const Time first = slice.start >> width_bits_;
  const Time last = (slice.start + std::max<Time>(slice.duration, 1) - 1) >> width_bits_;
  for (Time bin = first; bin <= last; ++bin) {
    const Time from = std::max(slice.start, bin << width_bits_);
    const auto part_of = [&](Time length) {
      return std::clamp(slice.start + length, from, (bin + 1) << width_bits_) - from;
    };
    const auto held = static_cast<std::int64_t>(part_of(slice.held));
    Cell& cell = cells_[{bin, slice.track, slice.kind}];
    ++(bin == first ? cell.starts : cell.carried);
    cell.total += slice.is_repeat ? 0 : part_of(slice.duration);
    cell.self += held;
    cell.longest = std::max(cell.longest, slice.duration);
    if (slice.within >= 0) {
      cells_[{bin, slice.track, slice.within}].self -= held;
    }
  }
  while (cells_.size() > most_cells_ && (length_ >> width_bits_) > 0) {
    widen();
  }
  if (cells_.size() > most_cells_) {
    is_whole_ = false;
    cells_.clear();
  }
}

void LeftOutGrid::widen() {
  ++width_bits_;
  for (const auto& [place, half] : std::exchange(cells_, {})) {
    const auto& [bin, track, kind] = place;
    Cell& cell = cells_[{bin / 2, track, kind}];
    cell.starts += half.starts;
    cell.carried += bin % 2 == 0 ? half.carried : 0;
    cell.total += half.total;
    cell.self += half.self;
    cell.longest = std::max(cell.longest, half.longest);
  }
}

void LeftOutGrid::write_json(Json& json) const {
  const std::map<decltype(cells_)::key_type, Cell> sorted(cells_.begin(), cells_.end());
  const auto cells = json.each(sorted, [&](const auto& entry) {
    const auto& [bin, track, kind] = entry.first;
    const Cell& cell = entry.second;
    json.tuple({bin, track, kind, cell.starts, cell.carried, cell.total, cell.self, cell.longest});
  });
  json.object({{"width", Time{1} << width_bits_}, {"whole", is_whole_}, {"cells", cells}});
}

}  // namespace dtq::view
