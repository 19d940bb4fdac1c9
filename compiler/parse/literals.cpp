#include "compiler/parse/literals.h"

#include <charconv>

namespace dtq {
namespace {

// Whether a pattern may take the byte in place of its number. The bytes below a tab are left out
// since they are written like a group, and those that print since they may be operators.
bool is_plain_in_pattern(unsigned code, std::string_view escape) {
  const bool is_byte = escape.size() == 3 && (escape[0] == 'x' || escape[0] == '0');
  return is_byte && ((code >= '\t' && code <= ' ') || code >= 0x80);
}

// `rest` begins after the backslash. Returns how much of it the escape takes.
std::size_t append_escape(std::string_view rest, Escapes escapes, std::string& out) {
  constexpr std::string_view letters = "abfnrtv\"\\";
  constexpr std::string_view meanings = "\a\b\f\n\r\t\v\"\\";
  const bool is_pattern = escapes == Escapes::pattern;
  if (is_pattern && (rest[0] == 'a' || rest[0] == 'b')) {
    out += '\\';
    return 0;
  }
  if (const std::size_t index = letters.find(rest[0]); index != std::string_view::npos) {
    out += meanings[index];
    return 1;
  }
  if (rest[0] == '\n') {
    return 1;
  }
  const bool is_hexadecimal = rest[0] == 'x';
  const std::string_view digits =
      is_hexadecimal ? rest.substr(1, is_pattern ? 2 : rest.size()) : rest.substr(0, 3);
  unsigned code = 0;
  const auto [end, status] =
      std::from_chars(digits.data(), digits.data() + digits.size(), code, is_hexadecimal ? 16 : 8);
  if (status != std::errc() || (is_pattern && !is_plain_in_pattern(code, {rest.data(), end}))) {
    out += '\\';
    return 0;
  }
  out += static_cast<char>(code);
  return end - rest.data();
}

}  // namespace

std::string quote(std::string_view bytes) {
  std::string literal = "\"";
  for (const char next : bytes) {
    literal += next == '"' || next == '\\' ? "\\" : "";
    literal += next;
  }
  return literal + '"';
}

std::string unquote(std::string_view literal, Escapes escapes) {
  const std::string_view text = literal.substr(1, literal.size() - 2);
  std::string bytes;
  for (std::size_t at = 0; at < text.size();) {
    const char next = text[at++];
    if (next == '\\' && at < text.size()) {
      at += append_escape(text.substr(at), escapes, bytes);
    } else {
      bytes += next;
    }
  }
  return bytes;
}

}  // namespace dtq
