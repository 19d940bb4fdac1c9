#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/abi/batch.h"
#include "runtime/abi/crew.h"
#include "runtime/trace/formats/recording/chunk_index.h"
#include "runtime/trace/formats/recording/reals.h"
#include "runtime/trace/formats/recording/row_sequence.h"
#include "runtime/trace/formats/recording/track.h"

namespace dtq::recording {

// Turns one chunk into rows. It shares nothing with other chunks, so each can be made and read on
// any thread. Throws Malformed.
class ChunkReader final : public Crew::Part {
 public:
  using BlockLoader = std::function<std::string(const ChunkIndex::Block&)>;

  // `lanes` go with the index's. Only the blocks that they need are loaded. The index outlives
  // this, and so does `sequence`, which it overwrites.
  ChunkReader(const ChunkIndex& index, const std::vector<LaneRequest>& lanes,
              const CapturePlan& plan, const BlockLoader& load, RowSequence& sequence);
  ChunkReader(const ChunkReader&) = delete;
  ChunkReader& operator=(const ChunkReader&) = delete;

  void begin(StringPool& strings) override;
  // Adds rows and moves the watermark, until the batch is full. False at the end of the chunk.
  bool read(Batch& batch) override;

  // Whether an address that the source made up has gone where the script does sums with it.
  bool has_given_stand_in() const { return has_given_stand_in_; }

 private:
  using Dictionary = std::vector<std::string_view>;

  struct FieldTrack {
    TrackReader values;
    Column column;
    // For strings and for doubles. Both are null for integers.
    const Dictionary* dictionary;
    const RealDecoder* reals;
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
  RowSequence::Blocks load_order(const BlockLoader& load);
  void read_bare_rows(Batch& batch);
  void read_detailed_rows(Batch& batch);
  void set_fields(Lane& lane, Time time, Batch& batch);
  void add_memory(Lane& lane, Batch& batch) const;

  const ChunkIndex* index_;
  const RowSequence* sequence_;
  EventOrder order_;
  std::size_t next_row_ = 0;
  std::vector<Lane> lanes_;
  ColumnMask wanted_columns_ = 0;
  bool wants_memory_ = false;
  std::deque<std::string> blocks_;
  std::deque<Dictionary> dictionaries_;
  std::deque<RealDecoder> real_decoders_;
  const Dictionary* memory_dictionary_ = nullptr;
  std::size_t items_ = 0;
  bool has_given_stand_in_ = false;
};

}  // namespace dtq::recording
