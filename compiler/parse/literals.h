#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace dtq {

enum class Escapes : std::uint8_t {
  plain,
  // Those that RE2 reads otherwise than C, such as \b, \1 and \x2e, stay as they are written.
  pattern,
};

// The bytes that a string or character literal, given with its quotes, stands for. As in DTrace,
// a backslash that begins no escape stays, and \' and \? are no escapes.
std::string unquote(std::string_view literal, Escapes escapes = Escapes::plain);

// The other way.
std::string quote(std::string_view bytes);

}  // namespace dtq
