#include "runtime/abi/stack_text.h"

#include <algorithm>

namespace dtq {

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
