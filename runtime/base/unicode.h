#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

namespace dtq {

inline constexpr std::string_view utf8_byte_order_mark = "\xef\xbb\xbf";

inline bool has_utf16_mark(std::string_view head) {
  return head.starts_with("\xff\xfe") || head.starts_with("\xfe\xff");
}

// Turns text that begins with such a mark into UTF-8.
class Utf16Reader {
 public:
  Utf16Reader();

  // Takes as much of `bytes` as forms whole characters, and says how much that is. Half a
  // surrogate pair becomes U+FFFD.
  std::size_t append(std::string_view bytes, std::string& out);

 private:
  std::unique_ptr<void, int (*)(void*)> converter_;
};

bool is_utf8(std::string_view text);
// The length of the UTF-8 character with which `text` begins, or 0 if it begins with none.
std::size_t character_length(std::string_view text);

}  // namespace dtq
