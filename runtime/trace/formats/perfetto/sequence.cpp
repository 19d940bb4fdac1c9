#include "runtime/trace/formats/perfetto/sequence.h"

#include <algorithm>
#include <array>
#include <vector>

#include "runtime/trace/formats/perfetto/message.h"

namespace dtq::perfetto {
namespace {

constexpr std::array tables_of_strings = {
    Table::categories,    Table::event_names,  Table::annotation_names, Table::function_names,
    Table::mapping_paths, Table::log_messages, Table::kernel_symbols,   Table::annotation_strings};
constexpr std::array tables_of_messages = {Table::source_locations, Table::frames,
                                           Table::callstacks, Table::mappings};

}  // namespace

std::optional<std::string_view> SequenceState::find(Table table, std::uint64_t id) const {
  const auto found = interned.find({table, id});
  return found == interned.end() ? std::nullopt : std::optional<std::string_view>(found->second);
}

std::string_view SequenceState::at(Table table, std::uint64_t id) const {
  if (const std::optional<std::string_view> found = find(table, id)) {
    return *found;
  }
  throw Damage("a packet that refers to interned data which the trace lacks");
}

Stamp SequenceState::advance(std::int64_t microseconds) {
  if (!thread) {
    throw Damage("a time that counts from a thread's descriptor which the trace lacks");
  }
  reference_time += Wide{microseconds} * 1000;
  return {monotonic_clock, reference_time};
}

void Sequence::take_defaults(std::string_view defaults) {
  enum : std::uint8_t { track_event_defaults = 11, perf_sample_defaults = 12, clock_id = 58 };
  enum : std::uint8_t { timebase = 1, track_uuid = 11 };
  const Message message(defaults);
  state_.default_clock = int32_of(message[clock_id]);
  state_.default_track = message.child(track_event_defaults)[track_uuid].number;
  state_.timebase = message.child(perf_sample_defaults)[timebase].bytes;
}

void Sequence::intern(std::string_view data) {
  enum : std::uint8_t { iid = 1, text = 2 };
  visit_fields(data, [&](const ProtoField& field) {
    const auto is_its = [&](Table table) { return static_cast<std::uint32_t>(table) == field.tag; };
    const bool is_string = std::ranges::any_of(tables_of_strings, is_its);
    if (is_string || std::ranges::any_of(tables_of_messages, is_its)) {
      const Message entry(field.bytes);
      state_.interned[{static_cast<Table>(field.tag), entry[iid].number}] =
          is_string ? entry[text].bytes : field.bytes;
    }
  });
}

void Sequence::take_thread(std::string_view descriptor) {
  enum : std::uint8_t { pid = 1, tid = 2, reference_timestamp_us = 6 };
  const Message thread(descriptor);
  state_.thread = {int32_of(thread[pid]), int32_of(thread[tid])};
  state_.reference_time = Wide{int64_of(thread[reference_timestamp_us])} * 1000;
}

void Sequence::take_snapshot(std::string_view snapshot, const Clocks& clocks) {
  const std::vector<ClockReading> readings = readings_of(snapshot);
  std::optional<Stamp> now;
  for (const ClockReading& reading : readings) {
    const auto own = clocks_.find(reading.clock);
    if (own != clocks_.end() && !now) {
      now = {own->second.origin.clock, own->second.origin.time + reading.time()};
    } else if (!belongs_to_sequence(reading.clock) && (!now || reading.clock == clocks.primary())) {
      now = {reading.clock, reading.time()};
    }
  }
  for (const ClockReading& reading : readings) {
    if (now && belongs_to_sequence(reading.clock)) {
      clocks_[reading.clock] = {reading, {now->clock, now->time - reading.time()}};
    }
  }
}

std::optional<Stamp> Sequence::take_time(const Packet& packet, const Clocks& clocks) {
  const ClockId clock = packet.clock != 0 ? packet.clock : state_.default_clock;
  if (!belongs_to_sequence(clock)) {
    return clocks.stamp(clock, *packet.timestamp);
  }
  const auto found = clocks_.find(clock);
  if (found == clocks_.end()) {
    return std::nullopt;
  }
  auto& [reading, origin] = found->second;
  reading.ticks = (reading.is_incremental ? reading.ticks : 0) + *packet.timestamp;
  return Stamp{origin.clock, origin.time + reading.time()};
}

bool Sequence::enter(const Packet& packet, const Clocks& clocks, std::uint64_t breaks) {
  enum : std::uint8_t { thread_of_track = 4 };
  if (std::exchange(breaks_, breaks) != breaks || packet.clears_state || packet.follows_loss) {
    state_ = {};
    has_state_ = packet.clears_state;
  }
  stamp_.reset();
  if (packet.defaults) {
    take_defaults(*packet.defaults);
  }
  intern(packet.interned);
  if (packet.kind == PacketKind::clock_snapshot) {
    take_snapshot(packet.data, clocks);
    return true;
  }
  if (packet.needs_state && !has_state_) {
    return false;
  }
  if (packet.timestamp) {
    stamp_ = take_time(packet, clocks);
  }
  if (packet.kind == PacketKind::thread_descriptor) {
    take_thread(packet.data);
  } else if (packet.kind == PacketKind::track_descriptor) {
    Message(packet.data).for_each(thread_of_track, [&](const ProtoField& thread) {
      take_thread(thread.bytes);
    });
  }
  return true;
}

Stamp Sequence::stamp() const {
  if (!stamp_) {
    throw Damage("an event without a time, or with a clock that its sequence has not described");
  }
  return *stamp_;
}

}  // namespace dtq::perfetto
