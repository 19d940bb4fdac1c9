#include "runtime/output/visible_text.h"

#include <fmt/core.h>

#include <bit>

namespace dtq {
namespace {

// C0, DEL, or one of the C1 characters from U+0080 to U+009F.
bool is_control(std::string_view character) {
  const auto first = static_cast<unsigned char>(character[0]);
  return first < ' ' || first == 0x7f ||
         (first == 0xc2 && static_cast<unsigned char>(character[1]) < 0xa0);
}

void append_escape(std::string& out, char byte) {
  const std::size_t index = std::string_view("\n\t\r").find(byte);
  out += index == std::string_view::npos
             ? fmt::format("\\x{:02x}", static_cast<unsigned char>(byte))
             : std::string{'\\', "ntr"[index]};
}

}  // namespace

std::size_t character_length(std::string_view text) {
  const auto first = static_cast<unsigned char>(text[0]);
  if (first < 0x80) {
    return 1;
  }
  const auto length = static_cast<std::size_t>(std::countl_one(first));
  if (length < 2 || length > 4 || length > text.size()) {
    return 0;
  }
  char32_t code = first & (0x7fU >> length);
  for (const unsigned char next : text.substr(1, length - 1)) {
    if ((next & 0xc0) != 0x80) {
      return 0;
    }
    code = (code << 6) | (next & 0x3fU);
  }
  const char32_t least = length == 2 ? 0x80 : (length == 3 ? 0x800 : 0x10000);
  const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
  return code >= least && code <= 0x10ffff && !is_surrogate ? length : 0;
}

void append_visible(std::string& out, std::string_view text, Layout layout) {
  while (!text.empty()) {
    std::size_t length = character_length(text);
    const bool is_kept = layout == Layout::kept && (text[0] == '\n' || text[0] == '\t');
    if (is_kept || (length > 0 && !is_control(text))) {
      out += text.substr(0, length);
    } else {
      append_escape(out, text[0]);
      length = 1;
    }
    text.remove_prefix(length);
  }
}

std::string visible(std::string_view text, Layout layout) {
  std::string out;
  append_visible(out, text, layout);
  return out;
}

}  // namespace dtq
