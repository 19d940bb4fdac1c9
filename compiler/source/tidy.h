#pragma once

#include <string>
#include <string_view>

#include "compiler/source/diagnostic.h"

namespace dtq {

// Turns a script as people save it into the plain text that it stands for: undoes UTF-16, a
// byte-order mark and CRLF, and blanks the `#!` line. What a web page did to it (curly quotes,
// dashes, non-breaking spaces, lines run together) is undone too, with a warning. Lines and
// columns stay where they were.
std::string tidy_script(const std::string& name, std::string_view bytes, Warnings& warnings);

}  // namespace dtq
