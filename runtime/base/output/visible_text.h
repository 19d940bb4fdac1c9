// Text from a trace, made safe to show: a terminal would obey its control characters.
#pragma once

#include <string>
#include <string_view>

namespace dtq {

// What becomes of newlines and tabs.
enum class Layout : bool { escaped, kept };

// Writes control characters, and bytes that are not UTF-8, as `\n`, `\t`, `\r` or `\x1b`.
void append_visible(std::string& out, std::string_view text, Layout layout = Layout::escaped);
std::string visible(std::string_view text, Layout layout = Layout::escaped);
// The same in double quotes, with a backslash before each quote and each backslash of its own.
void append_quoted(std::string& out, std::string_view text);

// How many of a terminal's columns a line of visible text takes.
std::size_t shown_width(std::string_view text);

}  // namespace dtq
