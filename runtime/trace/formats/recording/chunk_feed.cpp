#include "runtime/trace/formats/recording/chunk_feed.h"

#include <fmt/core.h>

#include <algorithm>

namespace dtq::recording {
namespace {

// Each has some chunks in hand, of about a megabyte each. Where the clauses run on one thread, a
// few are enough to keep it busy.
std::size_t useful_jobs(std::size_t jobs, const SectionReader& sections, const CapturePlan& plan) {
  // A stream has only its latest section, and an open plan makes its columns as they are asked for.
  if (sections.input().is_stream() || plan.open_column) {
    return 1;
  }
  return std::min<std::size_t>(jobs, plan.order == EventOrder::any ? 16 : 4);
}

bool is_event(const LaneRequest& lane) {
  return lane.is_wanted && lane.probe != thread_gone_probe;
}

}  // namespace

ChunkFeed::ChunkFeed(SectionReader& sections, const StoredCatalogue& probes, ProbeFilter& filter,
                     const SourceContext& context, std::size_t jobs)
    : sections_(&sections),
      probes_(&probes),
      filter_(&filter),
      plan_(filter.plan()),
      context_(context),
      jobs_(useful_jobs(jobs, sections, plan_)),
      unpackers_(jobs_) {
  work_.emplace(jobs_, [this](Chunk& chunk, std::size_t worker) { decode(chunk, worker); });
}

void ChunkFeed::employ(Crew& crew) {
  if (plan_.order != EventOrder::any) {
    return;
  }
  crew_ = &crew;
  crew.enlist(context_.catalogue, [this] {
    current_ = nullptr;
    work_.reset();
  });
}

void ChunkFeed::add(const Section& section) {
  Chunk& chunk = work_->vacant();
  chunk.reader.reset();
  chunk.handover = {};
  chunk.damage.reset();
  chunk.section = section;
  chunk.crew = crew_;
  chunk.index = {};
  try {
    chunk.index = decode_chunk_index(sections_->head(section));
    chunk.lanes = plan_lanes(chunk.index);
  } catch (const Malformed& damage) {
    chunk.lanes.clear();
    chunk.damage = damage.what();
  }
  work_->submit();
}

void ChunkFeed::read_ahead() {
  while (jobs_ > 1 && work_->has_room()) {
    const std::optional<Section> section = sections_->next_if_chunk();
    if (!section) {
      return;
    }
    add(*section);
  }
}

std::vector<LaneRequest> ChunkFeed::plan_lanes(const ChunkIndex& index) {
  const bool is_early = index.watermark < first_useful_time_;
  // ERROR reads some fields of the firing that it interrupts.
  const ColumnMask for_errors = (*filter_)[error_probe].columns;
  std::vector<LaneRequest> lanes;
  for (const ChunkIndex::Lane& lane : index.lanes) {
    const ProbeId probe = probes_->find(lane.probe);
    const ProbeFilter::Wanted& wanted = (*filter_)[probe];
    if (probe == thread_gone_probe) {
      lanes.push_back({true, probe, identity_of(index.threads[lane.thread])});
    } else if (wanted.is_enabled && (!is_early || wanted.is_followed)) {
      lanes.push_back({true, probe, identity_of(index.threads[lane.thread]),
                       wanted.columns | for_errors, wanted.numeric_columns, wanted.memory});
    } else {
      lanes.push_back({false, probe});
    }
  }
  return lanes;
}

// The engine sizes a table by the highest slot, so the file's are not passed on as they are.
ThreadIdentity ChunkFeed::identity_of(const ChunkIndex::Thread& thread) {
  return {slots_.try_emplace(thread.slot, slots_.size()).first->second, thread.pid, thread.tid};
}

void ChunkFeed::decode(Chunk& chunk, std::size_t worker) {
  if (std::ranges::none_of(chunk.lanes, is_event)) {
    return;
  }
  BlockUnpacker& unpacker = unpackers_[worker] ? *unpackers_[worker] : unpackers_[worker].emplace();
  const auto load = [&](const ChunkIndex::Block& block) {
    return unpacker.unpack(block.info,
                           sections_->stored_block(chunk.section, block.offset, block.info));
  };
  try {
    chunk.reader.emplace(chunk.index, chunk.lanes, plan_, load, chunk.sequence);
  } catch (const Malformed& damage) {
    chunk.damage = damage.what();
    return;
  }
  try {
    if (chunk.crew != nullptr) {
      chunk.handover = chunk.crew->handle(*chunk.reader, worker);
    }
  } catch (const Malformed&) {
    chunk.handover = {};  // the damage is met again, in its place among the rows
  }
}

void ChunkFeed::read(Batch& batch) {
  if (current_ == nullptr) {
    Chunk& chunk = work_->front();
    current_ = take(chunk, batch) ? &chunk : nullptr;
  }
  if (current_ == nullptr || !read_rows(*current_, batch)) {
    current_ = nullptr;
    work_->pop();
  }
}

bool ChunkFeed::take(Chunk& chunk, Batch& batch) {
  const ChunkIndex& index = chunk.index;
  const bool is_planned = !chunk.damage || !chunk.lanes.empty();
  if (!is_planned || index.start < batch.watermark) {
    tell_of_damage(chunk, is_planned ? "a chunk is out of order" : *chunk.damage, index.rows());
    return false;
  }
  batch.origin = batch.origin.value_or(index.origin);
  for (std::size_t i = 0; i < chunk.lanes.size(); ++i) {
    if (chunk.lanes[i].probe != thread_gone_probe) {
      filter_->occurs(chunk.lanes[i].probe, index.lanes[i].rows);
    }
  }
  if (chunk.reader && chunk.crew != nullptr && take_from_crew(chunk)) {
    batch.watermark = index.watermark;
    return false;
  }
  if (chunk.damage) {
    tell_of_damage(chunk, *chunk.damage, index.rows());
  } else if (chunk.reader) {
    chunk.reader->begin(context_.strings);
  } else {
    end_threads(chunk, batch);
  }
  return chunk.reader.has_value();
}

// If it has no result, the chunk is decoded again, and the crew gets no more.
bool ChunkFeed::take_from_crew(Chunk& chunk) {
  if (crew_ != nullptr && chunk.handover && chunk.handover()) {
    tell_of_stand_ins(*chunk.reader);
    return true;
  }
  crew_ = nullptr;
  chunk.crew = nullptr;
  decode(chunk, 0);
  return false;
}

// With no other row between them, it does not matter when each thread ended.
void ChunkFeed::end_threads(const Chunk& chunk, Batch& batch) {
  for (const LaneRequest& lane : chunk.lanes) {
    if (lane.is_wanted) {
      batch.append(thread_gone_probe, chunk.index.watermark, lane.thread);
    }
  }
  batch.watermark = chunk.index.watermark;
}

// False at the end of the chunk.
bool ChunkFeed::read_rows(Chunk& chunk, Batch& batch) {
  bool has_more = false;
  try {
    has_more = chunk.reader->read(batch);
  } catch (const Malformed& damage) {
    batch.clear();  // its last row may be half made
    tell_of_damage(chunk, damage.what(), 0);
  }
  tell_of_stand_ins(*chunk.reader);
  return has_more;
}

void ChunkFeed::tell_of_damage(const Chunk& chunk, std::string_view cause, std::uint64_t rows) {
  context_.report.add_loss(Loss::records_damaged, sections_->input().name(),
                           fmt::format("byte {}", chunk.section.offset), cause, rows);
}

void ChunkFeed::tell_of_stand_ins(const ChunkReader& reader) {
  if (reader.has_given_stand_in()) {
    context_.report.add_notice(Notice::remark(
        "made-up-addresses",
        "{} was made from a log that shows what some arguments point to but not the address, so "
        "the script got made-up ones",
        sections_->input().name()));
  }
}

}  // namespace dtq::recording
