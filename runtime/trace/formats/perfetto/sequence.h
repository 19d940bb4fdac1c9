// The packets of one writer, which is usually one thread. They can leave out what earlier ones have
// said: defaults, strings that have been given a number, and the time so far.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "runtime/base/word.h"
#include "runtime/trace/formats/perfetto/clocks.h"
#include "runtime/trace/formats/perfetto/packet.h"
#include "runtime/trace/model/event.h"

namespace dtq::perfetto {

// The fields of InternedData that are kept.
enum class Table : std::uint8_t {
  categories = 1,
  event_names = 2,
  annotation_names = 3,
  source_locations = 4,
  function_names = 5,
  frames = 6,
  callstacks = 7,
  mapping_paths = 17,
  mappings = 19,
  log_messages = 20,
  kernel_symbols = 26,
  annotation_strings = 29,
};

// Both are in the form of stack_text.h.
struct Stacks {
  std::string kernel;
  std::string user;
};

// What a writer starts afresh from time to time, so that a ring buffer may drop its early packets.
struct SequenceState {
  std::uint32_t default_clock = 0;
  std::uint64_t default_track = 0;
  // A PerfEvents.Timebase.
  std::string timebase = {};
  // These are from a ThreadDescriptor. The time is for events that give only the gap since it.
  std::optional<TaskId> thread = {};
  Wide reference_time = 0;
  // By track: the sums of incremental counters.
  boost::unordered_flat_map<std::uint64_t, double> counters = {};
  // By callstack.
  boost::unordered_flat_map<std::uint64_t, Stacks> stacks = {};
  boost::unordered_flat_map<std::pair<Table, std::uint64_t>, std::string> interned = {};

  // A string, or a whole message for the tables whose entries are more than that.
  std::optional<std::string_view> find(Table table, std::uint64_t id) const;
  // Throws Damage if there is none.
  std::string_view at(Table table, std::uint64_t id) const;
  // Moves the reference time on, and gives it.
  Stamp advance(std::int64_t microseconds);
};

class Sequence {
 public:
  // Takes in what the packet says of the sequence. False if it needs a state that is lost. `breaks`
  // is as in PacketStream.
  bool enter(const Packet& packet, const Clocks& clocks, std::uint64_t breaks);

  SequenceState& state() { return state_; }
  // Of the packet that was entered last. Throws Damage if it has none.
  Stamp stamp() const;

 private:
  struct OwnClock {
    ClockReading reading;
    // What its 0 is by another clock.
    Stamp origin;
  };

  void take_defaults(std::string_view defaults);
  void intern(std::string_view data);
  void take_thread(std::string_view descriptor);
  void take_snapshot(std::string_view snapshot, const Clocks& clocks);
  std::optional<Stamp> take_time(const Packet& packet, const Clocks& clocks);

  SequenceState state_;
  // The trace may begin in the middle of a sequence.
  bool has_state_ = false;
  std::uint64_t breaks_ = 0;
  std::map<ClockId, OwnClock> clocks_;
  std::optional<Stamp> stamp_;
};

}  // namespace dtq::perfetto
