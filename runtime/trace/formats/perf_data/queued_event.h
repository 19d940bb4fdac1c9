#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "runtime/trace/formats/perf_data/event_table.h"

namespace dtq::perf {

inline std::optional<std::int32_t> if_known(std::int32_t cpu) {
  return cpu == unknown_cpu ? std::nullopt : std::optional(cpu);
}

// What begins each event in the sorter. For a sample, its Measures, its payload and its stacks
// follow, as far as the script needs them. For the record of a task, see TaskRecords.
struct QueuedEvent {
  TaskId task;
  std::int32_t cpu;
  // `no_event` for the record of a task.
  EventIndex event;
  std::uint8_t measures_size = 0;
  bool is_in_user_mode = false;

  std::optional<std::int32_t> known_cpu() const { return if_known(cpu); }
};

// Stands in its place for a system call that the Sieve has resolved. The values that the script
// reads follow, a word each.
struct QueuedCall {
  static constexpr EventIndex entry = max_events;
  static constexpr EventIndex exit = max_events + 1;

  TaskId task;
  std::int32_t cpu;
  EventIndex side;
  std::uint16_t probe;
};

static_assert(sizeof(QueuedCall) == sizeof(QueuedEvent) &&
              offsetof(QueuedCall, side) == offsetof(QueuedEvent, event));

}  // namespace dtq::perf
