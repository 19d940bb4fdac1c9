#include "runtime/trace/formats/recording/row_sequence.h"

#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>

namespace dtq::recording {
namespace {

// Lanes whose rows stay in order with each other, and their part of the sequence.
struct Strand {
  std::uint32_t next = 0;
  std::uint32_t end = 0;
};

struct Strands {
  std::vector<Strand> all;
  // Null for a lane that is not wanted.
  std::vector<Strand*> by_lane;
  std::uint32_t rows = 0;
};

// A slot is what counts as a thread: its next owner's rows follow the end of the last.
Strands share_out(const ChunkIndex& index, std::span<const LaneRequest> lanes, bool is_by_thread) {
  Strands strands;
  strands.all.reserve(lanes.size());
  strands.by_lane.resize(lanes.size());
  boost::unordered_flat_map<std::uint32_t, Strand*> by_slot;
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    if (lanes[i].is_wanted) {
      Strand*& strand = by_slot[is_by_thread ? lanes[i].thread.slot : 0];
      strand = strand != nullptr ? strand : &strands.all.emplace_back();
      strand->end += index.lanes[i].rows;
      strands.by_lane[i] = strand;
    }
  }
  for (Strand& strand : strands.all) {
    strand = {strands.rows, strands.rows + strand.end};
    strands.rows = strand.end;
  }
  return strands;
}

}  // namespace

void RowSequence::resize(std::size_t size) {
  size_ = size;
  lanes_.resize(std::max(size, lanes_.size()));
  times_.resize(lanes_.size());
}

void RowSequence::decode(const ChunkIndex& index, std::span<const LaneRequest> lanes, Blocks blocks,
                         bool is_by_thread) {
  const Strands strands = share_out(index, lanes, is_by_thread);
  resize(strands.rows);

  // Copies, so that the loop keeps them in registers.
  auto [order, low, high] = blocks;
  const std::span<Strand* const> by_lane = strands.by_lane;
  std::uint32_t* const lane_of_row = lanes_.data();
  Time* const time_of_row = times_.data();
  const Time unit = index.time_unit;
  std::uint64_t units_left = (index.watermark - index.start) / unit;
  Time time = index.start;

  for (std::uint64_t left = index.rows(); left > 0; --left) {
    const std::uint64_t code = order.number();
    if ((code & 1) != 0) {
      const std::uint64_t step = (high.number() << 8) | low.byte();
      if (__builtin_sub_overflow(units_left, step, &units_left)) [[unlikely]] {
        malformed("an event lies outside its chunk");
      }
      time += step * unit;
    }
    if (code / 2 >= by_lane.size()) [[unlikely]] {
      malformed("an event lies outside its chunk");
    }
    if (Strand* strand = by_lane[code / 2]) {
      const std::uint32_t row = strand->next++;
      if (row == strand->end) [[unlikely]] {
        malformed("a chunk's events are not those that it lists");
      }
      lane_of_row[row] = static_cast<std::uint32_t>(code / 2);
      time_of_row[row] = time;
    }
  }
  if (std::ranges::any_of(strands.all, [](Strand strand) { return strand.next != strand.end; })) {
    malformed("a chunk's events are not those that it lists");
  }
}

void RowSequence::list(const ChunkIndex& index, std::span<const LaneRequest> lanes) {
  size_ = 0;
  for (std::uint32_t lane = 0; lane < lanes.size(); ++lane) {
    const std::uint32_t rows = lanes[lane].is_wanted ? index.lanes[lane].rows : 0;
    resize(size_ + rows);
    std::fill_n(lanes_.data() + size_ - rows, rows, lane);
  }
  std::fill_n(times_.data(), size_, index.start);
}

}  // namespace dtq::recording
