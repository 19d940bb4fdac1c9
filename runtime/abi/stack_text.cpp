#include "runtime/abi/stack_text.h"

#include <algorithm>

namespace dtq {

std::string_view first_frames(std::string_view stack, std::size_t count) {
  // No frame is shorter than "0x1\n", so most stacks need not be searched.
  if (count >= stack.size() / 4) {
    return stack;
  }
  std::string_view rest = stack;
  for (; count > 0 && !rest.empty(); --count) {
    take_frame(rest);
  }
  return stack.substr(0, stack.size() - rest.size());
}

std::string_view take_frame(std::string_view& stack) {
  const std::string_view frame = stack.substr(0, stack.find('\n'));
  stack.remove_prefix(std::min(frame.size() + 1, stack.size()));
  return frame;
}

bool is_marker(std::string_view frame) {
  const auto is = [&](std::string_view line) { return frame == line.substr(0, line.size() - 1); };
  return is(truncated_frame) || is(unknown_frame);
}

}  // namespace dtq
