#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/abi/batch.h"
#include "runtime/sources/recording/chunk_index.h"
#include "runtime/sources/recording/track.h"

namespace dtq::recording {

// What a lane's rows are to become.
struct LaneRequest {
  bool is_wanted = false;
  ProbeId probe = 0;
  ThreadIdentity thread = {};
  ColumnMask columns = 0;
  ColumnMask numeric_columns = 0;
  bool memory = false;
};

// Turns one chunk into rows. Once made it shares nothing, so chunks can be read on several threads.
// Throws Malformed.
class ChunkReader {
 public:
  using BlockLoader = std::function<std::string(const ChunkIndex::Block&)>;

  // `lanes` go with the index's. Only the blocks that they need are loaded.
  ChunkReader(const ChunkIndex& index, const std::vector<LaneRequest>& lanes,
              const CapturePlan& plan, const BlockLoader& load);
  ChunkReader(const ChunkReader&) = delete;
  ChunkReader& operator=(const ChunkReader&) = delete;

  // Adds rows and moves the watermark, until the batch is full. False at the end of the chunk.
  bool read(Batch& batch);

  // Whether an address that the source made up has gone where the script does sums with it.
  bool has_given_stand_in() const { return has_given_stand_in_; }

 private:
  using Dictionary = std::vector<std::string_view>;

  struct FieldTrack {
    TrackReader values;
    Column column;
    // Null for integers.
    const Dictionary* dictionary;
    bool is_numeric;
    bool is_clock;
  };

  struct Lane : LaneRequest {
    std::vector<FieldTrack> fields = {};
    // The wanted ones among argN and errno that the lane does not have.
    ColumnMask absent = 0;
    std::optional<TrackReader> addresses = {};
    std::optional<TrackReader> contents = {};
  };

  void load_block(const ChunkIndex::Block& block, const CapturePlan& plan, const BlockLoader& load);
  void load_tracks(ByteReader in, BlockKind kind, Column column);
  void set_fields(Lane& lane, Batch& batch);
  void add_memory(Lane& lane, Batch& batch) const;

  std::vector<Lane> lanes_;
  ColumnMask wanted_columns_ = 0;
  bool wants_memory_ = false;
  std::deque<std::string> blocks_;
  std::deque<Dictionary> dictionaries_;
  const Dictionary* memory_dictionary_ = nullptr;
  std::size_t items_ = 0;
  ByteReader order_;
  ByteReader time_low_;
  ByteReader time_high_;
  std::uint64_t rows_left_;
  Time start_;
  Time unit_;
  Time watermark_;
  // Since `start_`.
  std::uint64_t units_ = 0;
  bool has_given_stand_in_ = false;
};

}  // namespace dtq::recording
