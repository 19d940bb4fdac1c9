#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace dtq::view {

// Ends text that has grown past `limit` bytes from `begin` with an ellipsis, between characters.
void cut_short(std::string& text, std::size_t limit, std::size_t begin = 0);

// A name from the trace as the page shows it: control characters are escapes, and it is not
// endless.
std::string shown_name(std::string_view name);

}  // namespace dtq::view
