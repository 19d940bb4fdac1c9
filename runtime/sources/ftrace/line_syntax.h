// The columns before the text of an ftrace event:
//
//   bash-3979  (   3979) [000] d..2.   395.705714: TEXT     the kernel; tgid and flags are options
//   bash-3979    0d..2.     22034us+: TEXT                  its latency-format
//   inst:  bash-3979    0d..2.   395.705714: TEXT           trace-cmd report -l, of an instance
#pragma once

#include <optional>
#include <string_view>

#include "runtime/sources/kernel/event.h"

namespace dtq::ftrace {

struct EventLine {
  kernel::Event event;
  // The clock is one such as x86-tsc or counter, and `event.time` is in its ticks.
  bool is_in_ticks = false;
  std::string_view text;
};

std::optional<EventLine> parse_event_line(std::string_view line);

}  // namespace dtq::ftrace
