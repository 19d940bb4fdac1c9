// The one form in which every reader and every live back end tells what happened. An event is a
// header, some 64-bit words and some parts, one after another. event_kinds.h says what they hold.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "runtime/base/input/cursor.h"
#include "runtime/base/word.h"
#include "runtime/trace/model/event_kinds.h"

namespace dtq {

// The kernel gives this for the pid and tid of a task that is past its exit. It also stands for the
// process of a thread that the trace has only mentioned.
inline constexpr std::int32_t unknown_id = -1;
// Stands for the tid of whichever task the switches show to be on the event's CPU.
inline constexpr std::int32_t running_task = -2;
inline constexpr std::int32_t unknown_cpu = -1;

struct TaskId {
  std::int32_t pid = unknown_id;
  std::int32_t tid = unknown_id;
};

// The kernel names a task after the last part of its program's path.
inline constexpr std::size_t max_task_name = 15;

constexpr std::string_view name_of_program(std::string_view path) {
  return path.substr(path.rfind('/') + 1).substr(0, max_task_name);
}

enum EventFlag : std::uint8_t {
  in_kernel_mode = 1,
  // The thread had the name in its name_part at the time. ftrace gives the last one that it saved.
  has_exact_name = 2,
  // It lacks a field that a provider would read.
  lacks_fields = 4,
  // It has no bearing on what any other event means, so a script that needs no order gets none.
  plain_event = 8,
  // Its frames also belong to an event that came a little earlier; see StackJoiner.
  loose_stack = 16,
};

// An event's time and rank together, by which events are put in order.
using EventKey = unsigned __int128;

constexpr EventKey key_of(Time time, std::uint64_t rank = 0) {
  return (EventKey{time} << 64) | rank;
}

constexpr Time time_of(EventKey key) {
  return static_cast<Time>(key >> 64);
}

struct EventHeader {
  Time time = 0;
  std::int32_t pid = unknown_id;
  std::int32_t tid = unknown_id;
  std::uint32_t number = 0;
  std::int32_t cpu = unknown_cpu;
  std::uint8_t kind = 0;
  std::uint8_t flags = 0;
  // One bit for each of the first words whose value the trace does not show.
  std::uint8_t missing = 0;
  // These two are set as the event is encoded.
  std::uint8_t words = 0;
  std::uint32_t size = 0;
  // Decides among events of one time. Those of one rank keep the order in which they came.
  std::uint64_t rank = 0;

  EventKey key() const { return key_of(time, rank); }
  TaskId task() const { return {pid, tid}; }
  bool has(EventFlag flag) const { return (flags & flag) != 0; }

  // The same moment, for an event of another kind.
  EventHeader as(EventKind other, std::uint32_t its_number = 0) const {
    return {time,  pid, tid, its_number, cpu, static_cast<std::uint8_t>(other),
            flags, 0,   0,   0,          rank};
  }
};

struct Part {
  std::uint16_t kind;
  std::string_view bytes;
  std::uint64_t address = 0;
  bool is_cut = false;
};

// An encoded event, whose bytes must be aligned as a word is and outlast this.
class Event {
 public:
  explicit Event(const char* bytes) : header(*reinterpret_cast<const EventHeader*>(bytes)) {}

  std::string_view bytes() const { return {reinterpret_cast<const char*>(&header), header.size}; }
  std::span<const Word> words() const {
    return {reinterpret_cast<const Word*>(&header + 1), header.words};
  }

  // Nothing if the trace does not show it.
  std::optional<Word> find_word(std::size_t index) const {
    const bool is_there =
        index < header.words && (index >= 8 || (header.missing >> index & 1) == 0);
    return is_there ? std::optional(words()[index]) : std::nullopt;
  }
  Word word(std::size_t index) const { return index < header.words ? words()[index] : 0; }
  std::int32_t id(std::size_t index) const { return static_cast<std::int32_t>(word(index)); }

  template <typename Visit>
  [[gnu::always_inline]] void for_each_part(Visit&& visit) const {
    const std::string_view all = bytes();
    for (std::size_t at = sizeof header + words().size_bytes(); at < all.size();) {
      const auto part = load<PartHeader>(all, at);
      visit(Part{
          part.kind, {all.data() + at + sizeof part, part.size}, part.address, part.is_cut != 0});
      at += sizeof part + (words_for(part.size) * sizeof(Word));
    }
  }

  // The first of its kind.
  std::optional<std::string_view> part(PartKind kind) const {
    std::optional<std::string_view> found;
    for_each_part([&](const Part& part) {
      if (part.kind == kind && !found) {
        found = part.bytes;
      }
    });
    return found;
  }
  std::string_view text(PartKind kind = text_part) const { return part(kind).value_or(""); }

  const EventHeader& header;
};

// Takes the first of several encoded events.
inline Event take_event(std::string_view& events) {
  const Event event(&events.front());
  events.remove_prefix(event.header.size);
  return event;
}

// Events that lie together, and are due up to a key.
struct Stretch {
  const char* taken;
  const char* next;
  const char* end;
  EventKey last;

  bool has_more() const { return next != end && Event(next).header.key() <= last; }
  Event take() {
    taken = std::exchange(next, next + Event(next).header.size);
    return Event(taken);
  }
};

// Whether bytes that cannot be trusted begin with an event, whose words and parts lie within it.
bool begins_with_event(std::string_view bytes);

// Adds a part to the last event of a buffer, which begins at `start`.
void append_part(std::string& buffer, std::size_t start, const Part& part);
void encode(std::string& buffer, EventHeader header, std::span<const Word> words,
            std::span<const Part> parts = {});

inline std::size_t encoded_size(const Part& part) {
  return sizeof(PartHeader) + (words_for(part.bytes.size()) * sizeof(Word));
}

// `event` has just been given room for the part at its end.
inline void put_part(char* event, const Part& part) {
  std::uint32_t& size = reinterpret_cast<EventHeader*>(event)->size;
  char* const start = event + std::exchange(size, size + encoded_size(part));
  std::memset(event + size - sizeof(Word), 0, sizeof(Word));
  const PartHeader header = {part.address, static_cast<std::uint32_t>(part.bytes.size()), part.kind,
                             part.is_cut};
  std::memcpy(start, &header, sizeof header);
  part.bytes.copy(start + sizeof header, part.bytes.size());
}

}  // namespace dtq
