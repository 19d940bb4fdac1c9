// The columns before the text of an ftrace event:
//
//   bash-3979  (   3979) [000] d..2.   395.705714: TEXT     the kernel; tgid and flags are options
//   bash-3979    0d..2.     22034us+: TEXT                  its latency-format
//   inst:  bash-3979    0d..2.   395.705714: TEXT           trace-cmd report -l, of an instance
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/abi/frame.h"
#include "runtime/base/input/byte_vector.h"
#include "runtime/base/input/scanning.h"
#include "runtime/trace/formats/kernel/event_writer.h"
#include "runtime/trace/formats/kernel/recent_leaders.h"

namespace dtq::ftrace {

struct EventLine {
  kernel::Occurrence event;
  // The clock is one such as x86-tsc or counter, and `event.time` is in its ticks.
  bool is_in_ticks = false;
  std::string_view text;
};

std::optional<EventLine> parse_event_line(std::string_view line,
                                          kernel::RecentLeaders* recent = nullptr);

// What an event's text is.
struct Entry {
  enum class Type : std::uint8_t { tracepoint, function, kernel_stack, user_stack };

  Type type;
  // Of a tracepoint.
  std::string_view name;
  std::string_view text;
};

// A name that the text does not spell out is put in `scratch`.
Entry parse_entry(std::string_view text, std::string& scratch);

// Takes the name of a function or of an event.
[[gnu::always_inline]] inline std::string_view take_name(std::string_view& text) {
  return take_before_first(text, [](auto c) {
    const auto is_letter = ((c | 0x20) >= 'a') & ((c | 0x20) <= 'z');
    return (is_letter | ((c >= '-') & (c <= '9') & (c != '/')) | (c == '_')) == 0;
  });
}

}  // namespace dtq::ftrace
