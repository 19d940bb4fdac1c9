#include "runtime/base/output/json_text.h"

#include <algorithm>

#include "runtime/base/output/output_file.h"
#include "runtime/base/unicode.h"

namespace dtq {
namespace {

void append_character(std::string& out, std::string_view character) {
  // For a control character of one byte or of two, the last byte is its code.
  const auto last = static_cast<unsigned char>(character.back());
  if (const std::size_t index = std::string_view("\"\\\n\t\r").find(character[0]);
      index != std::string_view::npos) {
    out += {'\\', "\"\\ntr"[index]};
  } else if (last < ' ' || last == 0x7f || (character[0] == '\xc2' && last < 0xa0)) {
    append(out, "\\u{:04x}", last);
  } else {
    out += character;
  }
}

}  // namespace

void append_json_text(std::string& out, std::string_view text) {
  if (is_utf8(text)) {
    append_json_name(out, text);
    return;
  }
  out += R"({"hex":")";
  for (const unsigned char byte : text) {
    append(out, "{:02x}", byte);
  }
  out += "\"}";
}

void append_json_name(std::string& out, std::string_view text) {
  out += '"';
  while (!text.empty()) {
    const std::size_t length = character_length(text);
    append_character(out, length == 0 ? "\ufffd" : text.substr(0, length));
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  out += '"';
}

}  // namespace dtq
