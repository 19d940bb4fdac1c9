// With -k, the frames of a stack follow a call's last line, or a signal's:
//
//   write(1, "a", 1) = 1
//    > /usr/lib/libc.so.6(write+0x10) [0xf8350]
//    > /usr/bin/dash() [0x45f0]
//
// Those of exit() and exit_group() come after "+++ exited", if the log has that line.
#pragma once

#include <string>
#include <string_view>

#include "runtime/trace/model/event_block.h"
#include "runtime/trace/model/event_kinds.h"

namespace dtq::strace {

inline bool is_frame(std::string_view line) {
  return line.starts_with(" > ");
}

// The line as one of a stack's, with its newline.
std::string frame_text(std::string_view line);

// Gives the last event its stack, if the log has shown one.
inline void add_stack(std::string_view stack, EventBlock& events) {
  if (!stack.empty()) [[unlikely]] {
    events.add_part({user_frames_part, stack});
  }
}

}  // namespace dtq::strace
