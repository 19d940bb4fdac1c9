// Turns a recording's chunks into batches, decoding several at once.
//
// A chunk is planned on the engine's thread, decoded on any, and then taken in its turn. Only
// taking it has an effect that can be seen: it counts the events, names the threads and reports
// damage. So how far ahead the decoding is makes no difference to a run.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "runtime/base/threads/ordered_work.h"
#include "runtime/trace/formats/recording/chunk_reader.h"
#include "runtime/trace/formats/recording/section_reader.h"
#include "runtime/trace/formats/recording/stored_catalogue.h"
#include "runtime/trace/model/source.h"

namespace dtq::recording {

class ChunkFeed {
 public:
  ChunkFeed(SectionReader& sections, const StoredCatalogue& probes, ProbeFilter& filter,
            const SourceContext& context, std::size_t jobs);

  // See Source.
  void skip_until(Time time) { first_useful_time_ = time; }
  void employ(Crew& crew);

  bool empty() const { return !work_ || work_->empty(); }
  // Whether a chunk has been taken and has rows left.
  bool is_within_chunk() const { return current_ != nullptr; }

  // There must be room, as there is when it is empty.
  void add(const Section& section);
  // Adds the chunks that come next in the file, as far as there is room.
  void read_ahead();
  // Gives the next rows, which may be none. It must not be empty.
  void read(Batch& batch);

 private:
  struct Chunk {
    Section section;
    ChunkIndex index;
    std::vector<LaneRequest> lanes;
    // Null if the engine is to have its rows.
    Crew* crew = nullptr;

    RowSequence sequence;
    // None if it has no wanted event, or is damaged.
    std::optional<ChunkReader> reader;
    Crew::Handover handover;
    std::optional<std::string> damage;
  };

  std::vector<LaneRequest> plan_lanes(const ChunkIndex& index);
  ThreadIdentity identity_of(const ChunkIndex::Thread& thread);
  void decode(Chunk& chunk, std::size_t worker);

  // Says whether it has rows to give.
  bool take(Chunk& chunk, Batch& batch);
  bool take_from_crew(Chunk& chunk);
  bool read_rows(Chunk& chunk, Batch& batch);
  static void end_threads(const Chunk& chunk, Batch& batch);
  void tell_of_damage(const Chunk& chunk, std::string_view cause, std::uint64_t rows);
  void tell_of_stand_ins(const ChunkReader& reader);

  SectionReader* sections_;
  const StoredCatalogue* probes_;
  ProbeFilter* filter_;
  // A copy, since threads may be at work until this is destroyed.
  CapturePlan plan_;
  SourceContext context_;
  std::size_t jobs_;
  Crew* crew_ = nullptr;
  Time first_useful_time_ = 0;
  std::unordered_map<std::uint32_t, std::uint32_t> slots_ = {{0, 0}};
  Chunk* current_ = nullptr;
  // By worker.
  std::vector<std::optional<BlockUnpacker>> unpackers_;
  // Gone once the run has ended.
  std::optional<OrderedWork<Chunk>> work_;
};

}  // namespace dtq::recording
