#include "runtime/trace/formats/recording/chunk_builder.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>
#include <optional>

#include "runtime/base/error.h"
#include "runtime/base/input/scanning.h"
#include "runtime/base/text_hash.h"
#include "runtime/trace/formats/recording/reals.h"
#include "runtime/trace/formats/recording/section.h"

namespace dtq::recording {
namespace {

// Keys among the columns, which no plan reaches.
constexpr std::size_t addresses_column = std::numeric_limits<std::size_t>::max() - 1;
constexpr std::size_t contents_column = addresses_column + 1;

bool has_dictionary(BlockKind kind) {
  return kind == BlockKind::strings || kind == BlockKind::memory_contents;
}

BlockKind kind_of(const Field& field) {
  if (field.type == FieldType::string) {
    return BlockKind::strings;
  }
  if (field.type == FieldType::real) {
    return BlockKind::reals;
  }
  // While a thread runs, its CPU time keeps step with the clock.
  return field.name == "vtimestamp" ? BlockKind::clock_readings : BlockKind::integers;
}

// A text trace counts in microseconds, and so wastes ten bits of each step.
Time common_unit(const std::vector<Time>& steps) {
  Time unit = 0;
  for (auto step = steps.begin(); step != steps.end() && unit != 1; ++step) {
    unit = std::gcd(unit, *step);
  }
  return std::max<Time>(unit, 1);
}

}  // namespace

Word ChunkBuilder::Dictionary::number_of(std::string_view text, std::size_t& bytes) {
  for (std::uint64_t hash = TextHash()(text);; ++hash) {
    const auto [entry, is_new] = numbers_.try_emplace(hash, numbers_.size());
    if (is_new) {
      bytes += text.size();
      ends_.push_back(texts_.append(text).size());
    }
    if (is_new || is_same_name(text_at(entry->second), text)) {
      return entry->second;
    }
  }
}

void ChunkBuilder::Dictionary::put(std::string& out) const {
  put_number(out, numbers_.size());
  for (std::size_t number = 0; number < numbers_.size(); ++number) {
    put_string(out, text_at(number));
  }
}

std::uint32_t ChunkBuilder::find_lane(const Row& row, const StringPool& strings) {
  const auto [slot, pid, tid, name] = row.thread;
  const ThreadKey thread = {slot, pid, tid, name};
  RecentLane& recent = recent_lanes_[(row.probe + (slot * 37)) % recent_lanes_.size()];
  if (recent.probe != row.probe || recent.thread != thread) {
    recent = {thread, row.probe, look_up_lane(row, strings)};
  }
  return recent.lane;
}

std::uint32_t ChunkBuilder::look_up_lane(const Row& row, const StringPool& strings) {
  const auto [slot, pid, tid, name] = row.thread;
  const auto [thread, is_new_thread] =
      threads_.try_emplace({slot, pid, tid, name}, threads_.size());
  if (is_new_thread) {
    index_.threads.push_back({slot, pid, tid, std::string(strings[name])});
    bytes_ += strings[name].size();
  }
  const auto [lane, is_new] = lanes_.try_emplace({row.probe, thread->second}, lanes_.size());
  if (is_new) {
    index_.lanes.push_back({row.probe, thread->second, 0});
    track_places_.emplace_back();
  }
  return lane->second;
}

std::uint32_t ChunkBuilder::find_track(std::uint32_t lane, std::size_t column, BlockKind kind,
                                       std::string_view name) {
  auto stored = columns_.find(column);
  if (stored == columns_.end()) {
    stored = columns_.emplace(column, StoredColumn{kind, std::string(name)}).first;
  }
  const auto [track, is_new] = stored->second.tracks.try_emplace(lane, tracks_.size());
  if (is_new) {
    tracks_.push_back({kind, &stored->second.dictionary});
  }
  return track->second;
}

std::uint32_t ChunkBuilder::find_track(std::uint32_t lane, std::size_t column, const Field& field) {
  return find_track(lane, column, kind_of(field), field.name);
}

void ChunkBuilder::add_order(std::uint32_t lane, Time time) {
  if (rows_++ == 0) {
    index_.start = time;
    last_time_ = time;
  }
  // One event often fires several probes, so many rows have the time of the one before.
  const bool is_later = time > last_time_;
  put_number(order_, (std::uint64_t{lane} * 2) + (is_later ? 1 : 0));
  if (is_later) {
    steps_.push_back(time - last_time_);
    last_time_ = time;
  }
}

inline void ChunkBuilder::add_value(std::uint32_t place, std::uint32_t row, Word value,
                                    const Batch& batch) {
  Track& track = tracks_[place];
  if (track.kind == BlockKind::strings) {
    value = track.dictionary->number_of(batch.text(value), bytes_);
  } else if (track.kind == BlockKind::clock_readings) {
    value = static_cast<Word>(static_cast<Time>(value) - last_time_);
  }
  track.values.add(row, value);
}

// The addresses are told apart from the bytes, so that the same path at another address is the same
// entry of the dictionary.
void ChunkBuilder::add_memory(std::uint32_t lane, const Batch& batch,
                              std::span<const Region> regions) {
  std::string contents;
  for (const Region& region : regions) {
    put_signed(contents, static_cast<Word>(region.address - regions[0].address));
    put_number(contents, region.is_cut ? 1 : 0);
    put_string(contents, batch.bytes(region));
  }
  const std::uint32_t row = index_.lanes[lane].rows;
  add_value(find_track(lane, addresses_column, BlockKind::memory_addresses, ""), row,
            static_cast<Word>(regions[0].address), batch);
  const std::uint32_t track = find_track(lane, contents_column, BlockKind::memory_contents, "");
  add_value(track, row, tracks_[track].dictionary->number_of(contents, bytes_), batch);
}

void ChunkBuilder::add(const Batch& batch, std::size_t row, const Selection& selection,
                       const std::vector<Field>& fields, const StringPool& strings) {
  const Row& firing = batch.rows()[row];
  const std::uint32_t lane = find_lane(firing, strings);
  const std::uint32_t place = index_.lanes[lane].rows;
  add_order(lane, firing.time);

  TrackPlaces& tracks = track_places_[lane];
  const Word* values = batch.values(row);
  for (ColumnMask left = selection.columns & ~firing.missing; left != 0; left &= left - 1) {
    const int column = std::countr_zero(left);
    if (tracks[column] == 0) [[unlikely]] {
      tracks[column] = 1 + find_track(lane, column, fields[column]);
    }
    add_value(tracks[column] - 1, place, values[column], batch);
  }
  const std::span<const ExtraValue> extras = batch.extras(row);
  bytes_ += sizeof(Word) * (std::popcount(selection.columns & ~firing.missing) + extras.size());
  for (const ExtraValue& extra : extras) {
    const std::size_t column = extra.column.index();
    if (column < fields.size() && !fields[column].name.empty() &&
        extra.is_string == (fields[column].type == FieldType::string)) {
      add_value(find_track(lane, column, fields[column]), place, extra.value, batch);
    }
  }
  if (selection.memory && !batch.regions(row).empty()) {
    add_memory(lane, batch, batch.regions(row));
  }
  ++index_.lanes[lane].rows;
}

void ChunkBuilder::advance(Time origin, Time watermark) {
  has_content_ = true;
  index_.origin = origin;
  index_.watermark = std::max(watermark, last_time_);
  index_.start = rows_ == 0 ? index_.watermark : index_.start;
}

bool ChunkBuilder::is_full() const {
  return rows_ >= std::size_t{1} << 16 || bytes_ >= std::size_t{12} << 20 ||
         tracks_.size() >= std::size_t{1} << 16;
}

std::vector<std::uint64_t> ChunkBuilder::values_of(const StoredColumn& column) const {
  std::vector<std::uint64_t> values;
  for (const auto& [lane, track] : column.tracks) {
    std::ranges::copy(tracks_[track].values.values(), std::back_inserter(values));
  }
  return values;
}

std::string ChunkBuilder::encode_column(const StoredColumn& column) const {
  std::optional<RealEncoder> reals;
  if (column.kind == BlockKind::reals) {
    reals.emplace(values_of(column));
  }
  std::string tracks;
  put_number(tracks, column.tracks.size());
  std::uint32_t next_lane = 0;
  for (const auto& [lane, track] : column.tracks) {
    std::vector<std::uint64_t> values = tracks_[track].values.values();
    if (reals) {
      std::ranges::transform(values, values.begin(),
                             [&](std::uint64_t real) { return reals->code_of(real); });
    }
    put_number(tracks, lane - next_lane);
    tracks_[track].values.put(tracks, index_.lanes[lane].rows, values);
    next_lane = lane + 1;
  }
  std::string out;
  if (reals) {
    reals->put(out);
  } else if (has_dictionary(column.kind)) {
    column.dictionary.put(out);
  }
  return out + tracks;
}

void ChunkBuilder::put(std::string& out, BlockPacker& packer) const {
  ChunkIndex index = index_;
  std::string tail;
  std::uint64_t unpacked = 0;
  const auto add_block = [&](BlockKind kind, const std::string& name, std::string_view content) {
    if (!content.empty()) {
      index.blocks.push_back({kind, name, packer.pack(content, tail), 0});
      unpacked += content.size();
    }
  };

  // The low byte of a step is nearly random, and would spoil the coding of the rest.
  index.time_unit = common_unit(steps_);
  std::string low;
  std::string high;
  for (const Time step : steps_) {
    const Time units = index.time_unit == 1 ? step : step / index.time_unit;
    low += static_cast<char>(units);
    put_number(high, units >> 8);
  }
  add_block(BlockKind::order, "", order_);
  add_block(BlockKind::time_low, "", low);
  add_block(BlockKind::time_high, "", high);
  for (const auto& [key, column] : columns_) {
    add_block(column.kind, column.name, encode_column(column));
  }
  if (unpacked > max_section_bytes) {
    throw Error(fmt::format("an event is too large for a recording, whose limit is {} MB",
                            max_section_bytes >> 20));
  }
  put_section(out, packer, SectionKind::chunk, true, encode(index), tail);
}

}  // namespace dtq::recording
