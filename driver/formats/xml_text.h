#pragma once

#include <string>
#include <string_view>

namespace dtq {

// Any bytes, as one line of visible text in an element or in double quotes.
std::string xml_text(std::string_view text);

}  // namespace dtq
