#include "compiler/parse/literals.h"

#include <charconv>

namespace dtq {
namespace {

// `rest` begins after the backslash. Returns how much of it the escape takes.
std::size_t append_escape(std::string_view rest, std::string& out) {
  constexpr std::string_view letters = "abfnrtv\"\\";
  constexpr std::string_view meanings = "\a\b\f\n\r\t\v\"\\";
  if (const std::size_t index = letters.find(rest[0]); index != std::string_view::npos) {
    out += meanings[index];
    return 1;
  }
  if (rest[0] == '\n') {
    return 1;
  }
  const bool is_hexadecimal = rest[0] == 'x';
  const std::string_view digits = is_hexadecimal ? rest.substr(1) : rest.substr(0, 3);
  unsigned code = 0;
  const auto [end, status] =
      std::from_chars(digits.data(), digits.data() + digits.size(), code, is_hexadecimal ? 16 : 8);
  if (status != std::errc()) {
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

std::string unquote(std::string_view literal) {
  const std::string_view text = literal.substr(1, literal.size() - 2);
  std::string bytes;
  for (std::size_t at = 0; at < text.size();) {
    const char next = text[at++];
    if (next == '\\' && at < text.size()) {
      at += append_escape(text.substr(at), bytes);
    } else {
      bytes += next;
    }
  }
  return bytes;
}

}  // namespace dtq
