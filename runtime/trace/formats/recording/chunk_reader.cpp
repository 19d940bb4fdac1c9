#include "runtime/trace/formats/recording/chunk_reader.h"

#include <algorithm>
#include <bit>

namespace dtq::recording {
namespace {

// Tracks and strings take far more memory than they take bytes in the file.
constexpr std::size_t max_items = std::size_t{1} << 22;

ColumnMask implicit_columns(const CapturePlan& plan) {
  ColumnMask mask = 0;
  for (std::size_t i = 0; i < plan.columns.size(); ++i) {
    mask |= is_implicit_field(plan.columns[i].name) ? Column(i).mask() : 0;
  }
  return mask;
}

std::string_view look_up(const std::vector<std::string_view>& dictionary, Word number) {
  if (static_cast<std::uint64_t>(number) >= dictionary.size()) {
    malformed("a string is not in its dictionary");
  }
  return dictionary[number];
}

Column column_of(const ChunkIndex::Block& block, const CapturePlan& plan) {
  if (block.kind == BlockKind::reals) {
    return plan.real_column(block.name);
  }
  return block.kind == BlockKind::strings ? plan.string_column(block.name)
                                          : plan.integer_column(block.name);
}

bool is_stand_in(Word value) {
  return static_cast<std::uint64_t>(value) >> 52 == stand_in_base >> 52;
}

// A small chunk gains nothing by another order, and its faults read best in that of time.
EventOrder order_for(const ChunkIndex& index, const CapturePlan& plan) {
  constexpr std::uint64_t least_rows = 4096;
  if (index.rows() < least_rows) {
    return EventOrder::serial;
  }
  return plan.order == EventOrder::any && plan.reads_timestamp ? EventOrder::per_thread
                                                               : plan.order;
}

}  // namespace

ChunkReader::ChunkReader(const ChunkIndex& index, const std::vector<LaneRequest>& lanes,
                         const CapturePlan& plan, const BlockLoader& load, RowSequence& sequence)
    : index_(&index), sequence_(&sequence), order_(order_for(index, plan)) {
  const ColumnMask implicit = implicit_columns(plan);
  for (const LaneRequest& request : lanes) {
    lanes_.push_back({request});
    lanes_.back().absent = request.columns & implicit;
    wanted_columns_ |= request.is_wanted ? request.columns : 0;
    wants_memory_ |= request.is_wanted && request.memory;
  }
  if (order_ == EventOrder::any) {
    sequence.list(index, lanes);
  } else {
    sequence.decode(index, lanes, load_order(load), order_ == EventOrder::per_thread);
    blocks_.clear();
  }
  for (const ChunkIndex::Block& block : index.blocks) {
    load_block(block, plan, load);
  }
}

RowSequence::Blocks ChunkReader::load_order(const BlockLoader& load) {
  const auto content = [&](BlockKind kind) {
    const auto block = std::ranges::find(index_->blocks, kind, &ChunkIndex::Block::kind);
    return block == index_->blocks.end() ? ByteReader()
                                         : ByteReader(blocks_.emplace_back(load(*block)));
  };
  return {content(BlockKind::order), content(BlockKind::time_low), content(BlockKind::time_high)};
}

void ChunkReader::load_block(const ChunkIndex::Block& block, const CapturePlan& plan,
                             const BlockLoader& load) {
  const auto content = [&] { return ByteReader(blocks_.emplace_back(load(block))); };
  switch (block.kind) {
    case BlockKind::integers:
    case BlockKind::strings:
    case BlockKind::clock_readings:
    case BlockKind::reals:
      if (const Column column = column_of(block, plan); (column.mask() & wanted_columns_) != 0) {
        load_tracks(content(), block.kind, column);
      }
      break;
    case BlockKind::memory_addresses:
    case BlockKind::memory_contents:
      if (wants_memory_) {
        load_tracks(content(), block.kind, {});
      }
      break;
    case BlockKind::order:
    case BlockKind::time_low:
    case BlockKind::time_high:
    case BlockKind::unknown:
      break;
  }
}

void ChunkReader::load_tracks(ByteReader in, BlockKind kind, Column column) {
  const auto count = [&] {
    const std::size_t length = in.count();
    items_ += length;
    if (items_ > max_items) {
      malformed("a chunk is too large");
    }
    return length;
  };
  Dictionary* dictionary = nullptr;
  if (kind == BlockKind::strings || kind == BlockKind::memory_contents) {
    dictionary = &dictionaries_.emplace_back(count());
    for (std::string_view& text : *dictionary) {
      text = in.string();
    }
  }
  const RealDecoder* reals = kind == BlockKind::reals ? &real_decoders_.emplace_back(in) : nullptr;
  memory_dictionary_ = kind == BlockKind::memory_contents ? dictionary : memory_dictionary_;

  std::size_t next_lane = 0;
  for (std::size_t left = count(); left > 0; --left) {
    next_lane += in.small_number();
    if (next_lane >= lanes_.size()) {
      malformed("a value belongs to no event");
    }
    Lane& lane = lanes_[next_lane++];
    const TrackReader track(in);
    if ((lane.columns & column.mask()) != 0) {
      lane.fields.push_back({track, column, dictionary, reals,
                             (lane.numeric_columns & column.mask()) != 0,
                             kind == BlockKind::clock_readings});
      lane.absent &= column.is_extra() ? ~ColumnMask{0} : ~column.mask();
    } else if (!column && lane.memory) {
      (kind == BlockKind::memory_contents ? lane.contents : lane.addresses) = track;
    }
  }
}

[[gnu::always_inline]] inline void ChunkReader::set_fields(Lane& lane, Time time, Batch& batch) {
  for (ColumnMask left = lane.absent; left != 0; left &= left - 1) {
    batch.set_missing(Column(std::countr_zero(left)));
  }
  for (FieldTrack& field : lane.fields) {
    if (!field.values.advance()) {
      batch.set_missing(field.column);
    } else if (const Word value = field.values.value(); field.dictionary != nullptr) {
      batch.set_string(field.column, look_up(*field.dictionary, value));
    } else if (field.reals != nullptr) {
      batch.set(field.column, field.reals->real_of_code(value));
    } else {
      const Time base = field.is_clock ? time : 0;
      batch.set(field.column, static_cast<Word>(base + static_cast<Time>(value)));
      has_given_stand_in_ |= field.is_numeric && is_stand_in(value);
    }
  }
}

void ChunkReader::add_memory(Lane& lane, Batch& batch) const {
  const bool has_memory = lane.contents->advance();
  if (!lane.addresses || lane.addresses->advance() != has_memory) {
    malformed("memory has no address");
  }
  if (!has_memory) {
    return;
  }
  const auto first = static_cast<std::uint64_t>(lane.addresses->value());
  for (ByteReader in(look_up(*memory_dictionary_, lane.contents->value())); !in.empty();) {
    const std::uint64_t address = first + static_cast<std::uint64_t>(in.signed_number());
    const bool is_cut = (in.number() & 1) != 0;
    batch.add_memory(address, in.string(), is_cut);
  }
}

void ChunkReader::begin(StringPool& strings) {
  for (std::size_t i = 0; i < lanes_.size(); ++i) {
    if (lanes_[i].is_wanted) {
      lanes_[i].thread.execname = strings.pin(index_->threads[index_->lanes[i].thread].name);
    }
  }
}

bool ChunkReader::read(Batch& batch) {
  if (wanted_columns_ == 0 && !wants_memory_) {
    read_bare_rows(batch);
  } else {
    read_detailed_rows(batch);
  }
  if (next_row_ == sequence_->size()) {
    batch.watermark = index_->watermark;
    return false;
  }
  batch.watermark = order_ == EventOrder::serial ? batch.rows().back().time : index_->start;
  return true;
}

void ChunkReader::read_bare_rows(Batch& batch) {
  const std::size_t count = std::min(Batch::target_rows, sequence_->size() - next_row_);
  batch.append_many(count, [lanes = lanes_.data(), lane_of = sequence_->lanes() + next_row_,
                            time_of = sequence_->times() + next_row_](std::size_t row) {
    const Lane& lane = lanes[lane_of[row]];
    return Batch::Firing{lane.probe, time_of[row], lane.thread};
  });
  next_row_ += count;
}

void ChunkReader::read_detailed_rows(Batch& batch) {
  const std::span<const std::uint32_t> lane_of(sequence_->lanes(), sequence_->size());
  const Time* const time_of = sequence_->times();
  std::size_t row = next_row_;
  for (; row < lane_of.size() && !batch.is_full(); ++row) {
    Lane& lane = lanes_[lane_of[row]];
    batch.append(lane.probe, time_of[row], lane.thread);
    set_fields(lane, time_of[row], batch);
    if (lane.contents) {
      add_memory(lane, batch);
    }
  }
  next_row_ = row;
}

}  // namespace dtq::recording
