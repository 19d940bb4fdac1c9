#include "runtime/abi/stack_text.h"

#include <fmt/core.h>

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

std::string printable_name(std::string_view name) {
  std::string text;
  text.reserve(name.size());
  for (std::size_t i = 0; i < name.size(); ++i) {
    const auto byte = static_cast<unsigned char>(name[i]);
    // Terminals also obey U+0080 to U+009F.
    const bool is_wide_control = byte == 0xc2 && i + 1 < name.size() &&
                                 (static_cast<unsigned char>(name[i + 1]) & 0xe0) == 0x80;
    if (is_wide_control) {
      text += fmt::format("\\xc2\\x{:02x}", static_cast<unsigned char>(name[++i]));
    } else if (byte < ' ' || byte == 0x7f) {
      text += fmt::format("\\x{:02x}", byte);
    } else {
      text += name[i];
    }
  }
  return text;
}

}  // namespace dtq
