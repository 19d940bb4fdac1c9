#include "runtime/abi/stack_text.h"

#include <algorithm>

#include "runtime/base/input/scanning.h"

namespace dtq {
namespace {

constexpr std::string_view before_location = " at ";
constexpr std::string_view inlined_mark = " [inlined]";

}  // namespace

std::string_view take_frame(std::string_view& stack) {
  const std::string_view frame = stack.substr(0, stack.find('\n'));
  stack.remove_prefix(std::min(frame.size() + 1, stack.size()));
  return frame;
}

bool is_marker(std::string_view frame) {
  const auto is = [&](std::string_view line) { return frame == line.substr(0, line.size() - 1); };
  return is(truncated_frame) || is(unknown_frame);
}

FrameParts FrameParts::of(std::string_view frame) {
  FrameParts parts = {frame};
  std::string_view rest = frame;
  if (!take_suffix_while(rest, is_digit).empty() && rest.ends_with(':')) {
    if (const std::size_t at = rest.find(before_location, rest.find('`'));
        at != std::string_view::npos) {
      parts = {frame.substr(0, at), frame.substr(at + before_location.size())};
    }
  }
  parts.is_inlined = take_suffix(parts.name, inlined_mark);
  return parts;
}

std::string FrameParts::text() const {
  return std::string(name)
      .append(is_inlined ? inlined_mark : "")
      .append(location.empty() ? "" : before_location)
      .append(location);
}

}  // namespace dtq
