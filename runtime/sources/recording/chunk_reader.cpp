#include "runtime/sources/recording/chunk_reader.h"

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
  return block.kind == BlockKind::strings ? plan.string_column(block.name)
                                          : plan.integer_column(block.name);
}

bool is_stand_in(Word value) {
  return static_cast<std::uint64_t>(value) >> 52 == stand_in_base >> 52;
}

}  // namespace

ChunkReader::ChunkReader(const ChunkIndex& index, const std::vector<LaneRequest>& lanes,
                         const CapturePlan& plan, const BlockLoader& load)
    : rows_left_(index.rows()),
      start_(index.start),
      unit_(index.time_unit),
      watermark_(index.watermark) {
  const ColumnMask implicit = implicit_columns(plan);
  for (const LaneRequest& request : lanes) {
    lanes_.push_back({request});
    lanes_.back().absent = request.columns & implicit;
    wanted_columns_ |= request.is_wanted ? request.columns : 0;
    wants_memory_ |= request.is_wanted && request.memory;
  }
  for (const ChunkIndex::Block& block : index.blocks) {
    load_block(block, plan, load);
  }
}

void ChunkReader::load_block(const ChunkIndex::Block& block, const CapturePlan& plan,
                             const BlockLoader& load) {
  const auto content = [&] { return ByteReader(blocks_.emplace_back(load(block))); };
  switch (block.kind) {
    case BlockKind::order:
      order_ = content();
      break;
    case BlockKind::time_low:
      time_low_ = content();
      break;
    case BlockKind::time_high:
      time_high_ = content();
      break;
    case BlockKind::integers:
    case BlockKind::strings:
    case BlockKind::clock_readings:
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
      lane.fields.push_back({track, column, dictionary, (lane.numeric_columns & column.mask()) != 0,
                             kind == BlockKind::clock_readings});
      lane.absent &= column.is_extra() ? ~ColumnMask{0} : ~column.mask();
    } else if (!column && lane.memory) {
      (kind == BlockKind::memory_contents ? lane.contents : lane.addresses) = track;
    }
  }
}

void ChunkReader::set_fields(Lane& lane, Batch& batch) {
  for (ColumnMask left = lane.absent; left != 0; left &= left - 1) {
    batch.set_missing(Column(std::countr_zero(left)));
  }
  for (FieldTrack& field : lane.fields) {
    if (!field.values.advance()) {
      batch.set_missing(field.column);
    } else if (const Word value = field.values.value(); field.dictionary != nullptr) {
      batch.set_string(field.column, look_up(*field.dictionary, value));
    } else {
      const Time base = field.is_clock ? batch.watermark : 0;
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

bool ChunkReader::read(Batch& batch) {
  // Copies, so that the loop keeps them in registers.
  ByteReader order = order_;
  ByteReader low = time_low_;
  ByteReader high = time_high_;
  std::uint64_t units = units_;
  std::uint64_t rows_left = rows_left_;
  const std::uint64_t last_unit = (watermark_ - start_) / unit_;
  const std::span<Lane> lanes = lanes_;

  for (bool has_room = true; has_room && rows_left > 0; --rows_left) {
    const std::uint64_t code = order.number();
    const std::uint64_t step = (code & 1) != 0 ? (high.number() << 8) | low.byte() : 0;
    if (code / 2 >= lanes.size() || step > last_unit - units) [[unlikely]] {
      malformed("an event lies outside its chunk");
    }
    units += step;
    Lane& lane = lanes[code / 2];
    if (!lane.is_wanted) {
      continue;
    }
    batch.watermark = start_ + (units * unit_);
    batch.append(lane.probe, batch.watermark, lane.thread);
    if (lane.columns != 0) {
      set_fields(lane, batch);
    }
    if (lane.contents) {
      add_memory(lane, batch);
    }
    has_room = !batch.is_full();
  }

  order_ = order;
  time_low_ = low;
  time_high_ = high;
  units_ = units;
  rows_left_ = rows_left;
  batch.watermark = rows_left == 0 ? watermark_ : batch.watermark;
  return rows_left > 0;
}

}  // namespace dtq::recording
