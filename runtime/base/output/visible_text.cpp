#include "runtime/base/output/visible_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <clocale>
#include <cstdint>
#include <cwchar>

#include "runtime/base/unicode.h"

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

void append_visible(std::string& out, std::string_view text, Layout layout) {
  // Nearly all text is printable ASCII. Without an early exit, this test is made of vectors.
  std::uint8_t highest = 0;
  for (const char c : text) {
    highest = std::max(highest, static_cast<std::uint8_t>(c - ' '));
  }
  if (highest <= '~' - ' ') {
    out += text;
    return;
  }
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

void append_quoted(std::string& out, std::string_view text) {
  out += '"';
  for (std::size_t end = 0; (end = text.find_first_of("\"\\")) != std::string_view::npos;
       text.remove_prefix(end + 1)) {
    append_visible(out, text.substr(0, end));
    out += {'\\', text[end]};
  }
  append_visible(out, text);
  out += '"';
}

std::size_t shown_width(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) {
    return text.size();
  }
  // Whatever the user's locale is. Where there is no such locale, each character takes one column.
  static auto* const utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  auto* const outer = uselocale(utf8);
  std::size_t width = 0;
  while (!text.empty()) {
    wchar_t character = L' ';
    std::mbstate_t state = {};
    std::mbrtowc(&character, text.data(), text.size(), &state);
    const int columns = wcwidth(character);
    width += columns < 0 ? 1 : columns;
    text.remove_prefix(std::max<std::size_t>(character_length(text), 1));
  }
  uselocale(outer);
  return width;
}

std::string visible(std::string_view text, Layout layout) {
  std::string out;
  append_visible(out, text, layout);
  return out;
}

}  // namespace dtq
