// The text of a stack; see symbol.h.
#pragma once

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

}  // namespace dtq
