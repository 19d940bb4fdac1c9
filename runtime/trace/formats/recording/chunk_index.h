// The head of a `chunk` section: its times, its probes and where its columns are.
//
// The rows of one probe in one thread form a lane. A column is stored lane by lane, which puts like
// values together, and the `order` block says how the lanes interleave. A chunk needs no other one.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/abi/probe.h"
#include "runtime/base/word.h"
#include "runtime/trace/formats/recording/block.h"

namespace dtq::recording {

inline constexpr std::uint32_t max_chunk_rows = std::uint32_t{1} << 22;

enum class BlockKind : std::uint8_t {
  order,
  time_low,
  time_high,
  integers,
  strings,
  memory_addresses,
  memory_contents,
  // Integers from which each row's time has been taken away.
  clock_readings,
  reals,
  unknown,
};

struct ChunkIndex {
  struct Thread {
    std::uint32_t slot;
    std::int32_t pid;
    std::int32_t tid;
    std::string name;
  };

  struct Lane {
    ProbeId probe;
    std::uint32_t thread;
    std::uint32_t rows;
  };

  struct Block {
    BlockKind kind;
    // The field, if the block holds one.
    std::string name;
    BlockInfo info;
    // In the section's tail.
    std::uint32_t offset;
  };

  // As in Batch.
  Time origin = 0;
  Time watermark = 0;
  // The time of the first row. Those of the others are multiples of `time_unit` later.
  Time start = 0;
  Time time_unit = 1;
  std::vector<Thread> threads;
  std::vector<Lane> lanes;
  std::vector<Block> blocks;

  std::uint64_t rows() const;
};

std::string encode(const ChunkIndex& index);
// Throws Malformed.
ChunkIndex decode_chunk_index(std::string_view head);

}  // namespace dtq::recording
