// Strings in JSON. Nothing that a terminal would obey is written raw.
#pragma once

#include <string>
#include <string_view>

namespace dtq {

// A string, or for bytes that are not UTF-8 an object that keeps them all: {"hex":"61ff"}.
void append_json_text(std::string& out, std::string_view text);

// Always a string, so it can be a key. A byte that is not UTF-8 becomes U+FFFD.
void append_json_name(std::string& out, std::string_view text);

}  // namespace dtq
