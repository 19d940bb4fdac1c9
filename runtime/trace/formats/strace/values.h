// How strace writes values, and the way back to numbers and bytes.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runtime/base/word.h"

namespace dtq::strace {

// The number behind "O_RDONLY|O_CLOEXEC", "0644", "3</etc/passwd>" or "0x4 /* R_OK */". Nothing
// unless all of the text is understood. Names have the values of `machine`, or else of this one.
std::optional<Word> evaluate(std::string_view text, std::string_view machine = "");

// Whether strace shows what a pointer points to, in place of the pointer.
bool is_pointee(std::string_view text);

// Removes the text up to the next comma that is outside all brackets, strings and comments, and
// that comma. The spaces around the value are dropped.
std::string_view take_value(std::string_view& text);

// Removes "name=" from the front, and gives the name. Empty if there is none.
std::string_view take_label(std::string_view& text);

// Undoes C's escapes.
void append_unescaped(std::string_view text, std::string& out);

struct LoggedString {
  std::string bytes;
  // strace shortened it, as -s allows.
  bool is_cut = false;
};

// Removes a quoted string from the front, and decodes it into `out`, whose room is reused.
bool take_string(std::string_view& text, LoggedString& out);

}  // namespace dtq::strace
