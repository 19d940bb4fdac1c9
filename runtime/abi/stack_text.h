// The text of a stack; see symbol.h.
#pragma once

#include <string>
#include <string_view>

namespace dtq {

// Either may be the last line of a stack that does not reach its thread's first function: because
// too little of the stack was copied, or because a caller could not be found.
inline constexpr std::string_view truncated_frame = "[truncated]\n";
inline constexpr std::string_view unknown_frame = "[unknown]\n";

// Removes the innermost frame, and returns it without its newline.
std::string_view take_frame(std::string_view& stack);

// Whether a line, without its newline, is one of the two above.
bool is_marker(std::string_view frame);

// With `-x lines`, a frame has its line in place of its offset: "app`main at /src/app.c:12". A
// function that was inlined in the next frame's reads "app`square [inlined] at /src/app.c:3".
struct FrameParts {
  // "app`main". It keeps any offset.
  std::string_view name;
  // "/src/app.c:12", or nothing.
  std::string_view location = {};
  bool is_inlined = false;

  static FrameParts of(std::string_view frame);

  std::string_view file() const { return location.substr(0, location.rfind(':')); }
  std::string_view line() const { return location.substr(location.rfind(':') + 1); }
  // Without a newline.
  std::string text() const;
};

}  // namespace dtq
