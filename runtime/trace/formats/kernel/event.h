// What a reader of a kernel trace hands over, whichever format it reads.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "runtime/trace/providers/task_tracker.h"

namespace dtq::kernel {

// Stands for the tid of whichever task the switches show to be on the event's CPU.
inline constexpr std::int32_t running_task = -2;

// All but its fields.
struct Event {
  Time time = 0;
  TaskId task = {};
  std::optional<std::int32_t> cpu = {};
  // Empty if the trace does not give it.
  std::string_view task_name = {};
  // Whether the task had that name at the time. ftrace gives the last name that it saved.
  bool has_exact_name = false;
  // False if it lacks a field that a provider would read.
  bool is_whole = true;
  // In the form of symbol.h.
  std::optional<std::string_view> stack = {};
  std::optional<std::string_view> user_stack = {};
  // For a sample: the frame of its field `ip`, and whose code that is.
  std::string_view sampled_frame = {};
  bool is_in_kernel = false;
};

// Which probes the events of one kind fire.
enum class Role : std::uint8_t {
  // Its event:::, and those of the provider that knows it.
  tracepoint,
  // Its event:::, and those of profile or vminfo if it measures time or faults.
  sample,
  // A tracer with names of its own tells each event twice: as it is, and in the kernel's terms.
  event_only,
  provider_only,
};

// One field of an event that comes without a format.
struct Value {
  enum class Type : std::uint8_t {
    // An integer as long as every value of the field is a number, and otherwise text.
    guessed,
    integer,
    unsigned_integer,
    text,
    // The field is text, but this event lacks it.
    missing_text,
  };

  std::string_view name;
  Type type = Type::guessed;
  // An integer that has no number is missing.
  std::optional<Word> number = {};
  std::string_view text = {};
  // Whether it is not the event's own, and so has no argN.
  bool is_common = false;
};

// What a trace tells of the event's task outside of any tracepoint. It fires no event:::.
struct TaskRecord {
  enum class Type : std::uint8_t {
    named,
    found,   // `other.pid` is its parent
    forked,  // `other` is the child
    executed,
    exited,
    switched_in,
    preempted,
    slept,
  };

  Type type;
  TaskId other = {};
};

}  // namespace dtq::kernel
