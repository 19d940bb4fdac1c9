#pragma once

#include <string>
#include <string_view>

namespace dtq {

// The bytes that a string or character literal, given with its quotes, stands for. As in DTrace,
// a backslash that begins no escape stays, and \' and \? are no escapes.
std::string unquote(std::string_view literal);

// The other way.
std::string quote(std::string_view bytes);

}  // namespace dtq
