#pragma once

#include <cstdint>
#include <optional>

#include "runtime/sources/perf_data/event_table.h"

namespace dtq::perf {

// What begins each event in the sorter. For a sample, its Measures, its payload and its stacks
// follow, as far as the script needs them. For the record of a task, see TaskRecords.
struct QueuedEvent {
  TaskId task;
  std::int32_t cpu;
  // `no_event` for the record of a task.
  EventIndex event;
  std::uint8_t measures_size = 0;
  bool is_in_user_mode = false;

  std::optional<std::int32_t> known_cpu() const {
    return cpu == unknown_cpu ? std::nullopt : std::optional(cpu);
  }
};

}  // namespace dtq::perf
