#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/abi/batch.h"
#include "runtime/trace/formats/recording/bytes.h"
#include "runtime/trace/formats/recording/chunk_index.h"

namespace dtq::recording {

// What a lane's rows are to become.
struct LaneRequest {
  bool is_wanted = false;
  ProbeId probe = 0;
  // Its name is filled in by whoever takes the rows.
  ThreadIdentity thread = {};
  ColumnMask columns = 0;
  ColumnMask numeric_columns = 0;
  bool memory = false;
};

// A chunk's wanted rows, in the order in which they are to be handled: the lane and time of each.
// It is used for chunk after chunk, so that its memory is allocated once.
class RowSequence {
 public:
  // The contents of those blocks.
  struct Blocks {
    ByteReader order;
    ByteReader time_low;
    ByteReader time_high;
  };

  // In time order; or thread after thread, each in time order, which makes the clauses' branches
  // easy to predict. Throws Malformed.
  void decode(const ChunkIndex& index, std::span<const LaneRequest> lanes, Blocks blocks,
              bool is_by_thread);
  // Lane after lane, which takes no block at all. Each row has the time of the chunk's start.
  void list(const ChunkIndex& index, std::span<const LaneRequest> lanes);

  std::size_t size() const { return size_; }
  const std::uint32_t* lanes() const { return lanes_.data(); }
  const Time* times() const { return times_.data(); }

 private:
  void resize(std::size_t size);

  std::size_t size_ = 0;
  std::vector<std::uint32_t> lanes_;
  std::vector<Time> times_;
};

}  // namespace dtq::recording
