// A trace is a series of TracePackets. Each has one piece of data, and an envelope that says whose
// it is and when. The numbers of fields, here and in the other files, are those of Perfetto's
// protos/perfetto/trace/.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace dtq::perfetto {

// The field that holds the data. These are the ones that dtq reads.
enum class PacketKind : std::uint32_t {  // NOLINT(performance-enum-size): any field can be one
  none = 0,
  ftrace_events = 1,
  process_tree = 2,
  clock_snapshot = 6,
  track_event = 11,
  ftrace_stats = 34,
  trace_stats = 35,
  process_descriptor = 43,
  thread_descriptor = 44,
  system_info = 45,
  deflated_packets = 50,
  streaming_profile = 54,
  track_descriptor = 60,
  module_symbols = 61,
  perf_sample = 66,
  zstd_packets = 133,
};

struct Packet {
  PacketKind kind = PacketKind::none;
  std::string_view data = {};
  std::optional<std::uint64_t> timestamp = {};
  // 0 for the sequence's default.
  std::uint32_t clock = 0;
  std::uint32_t sequence = 0;
  std::uint32_t machine = 0;
  // For the sequence.
  std::string_view interned = {};
  std::optional<std::string_view> defaults = {};
  bool clears_state = false;
  bool needs_state = false;
  bool follows_loss = false;

  static Packet parse(std::string_view bytes);
};

// For a kind that is not read: what Perfetto calls it. Empty if it tells only of the recording.
std::string name_of(PacketKind kind);

// Whether the bytes begin with packets, of which one could be no other format's message.
bool begins_with_packets(std::string_view head, bool is_whole);

}  // namespace dtq::perfetto
