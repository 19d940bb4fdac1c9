#include "runtime/abi/unicode.h"

namespace dtq {
namespace {

char32_t unit_at(std::string_view bytes, std::size_t at, ByteOrder order) {
  const char32_t first = static_cast<unsigned char>(bytes[at]);
  const char32_t second = static_cast<unsigned char>(bytes[at + 1]);
  return order == ByteOrder::little ? (second << 8) | first : (first << 8) | second;
}

void append_utf8(char32_t code, std::string& out) {
  if (code < 0x80) {
    out += static_cast<char>(code);
    return;
  }
  const int trailing = 1 + (code >= 0x800 ? 1 : 0) + (code >= 0x10000 ? 1 : 0);
  out += static_cast<char>((0xff80U >> trailing) | (code >> (6 * trailing)));
  for (int i = trailing - 1; i >= 0; --i) {
    out += static_cast<char>(0x80 | ((code >> (6 * i)) & 0x3f));
  }
}

}  // namespace

std::optional<ByteOrder> detect_utf16(std::string_view head) {
  const auto is_text = [](char32_t unit) { return unit >= '\t' && unit <= '~'; };
  for (const ByteOrder order : {ByteOrder::little, ByteOrder::big}) {
    const bool has_mark = head.size() >= 2 && unit_at(head, 0, order) == 0xfeff;
    const bool looks_like_text =
        head.size() >= 4 && is_text(unit_at(head, 0, order)) && is_text(unit_at(head, 2, order));
    if (has_mark || looks_like_text) {
      return order;
    }
  }
  return std::nullopt;
}

std::size_t append_utf16_as_utf8(std::string_view bytes, ByteOrder order, std::string& out) {
  std::size_t at = 0;
  for (; at + 2 <= bytes.size(); at += 2) {
    char32_t code = unit_at(bytes, at, order);
    if ((code & 0xfc00) == 0xd800) {
      if (at + 4 > bytes.size()) {
        break;
      }
      if (const char32_t low = unit_at(bytes, at + 2, order); (low & 0xfc00) == 0xdc00) {
        code = 0x10000 + ((code & 0x3ff) << 10) + (low & 0x3ff);
        at += 2;
      }
    }
    append_utf8(code >= 0xd800 && code <= 0xdfff ? 0xfffd : code, out);
  }
  return at;
}

}  // namespace dtq
