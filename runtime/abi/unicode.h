#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace dtq {

inline constexpr std::string_view utf8_byte_order_mark = "\xef\xbb\xbf";

enum class ByteOrder : bool { little, big };

// The byte order of UTF-16 text that begins with `head`: from its mark, or from ASCII characters
// that alternate with NULs. Nothing if the text is not UTF-16.
std::optional<ByteOrder> detect_utf16(std::string_view head);

// Appends the UTF-8 for as much of `bytes` as forms whole characters, and returns how many bytes
// that took. A lone surrogate becomes U+FFFD.
std::size_t append_utf16_as_utf8(std::string_view bytes, ByteOrder order, std::string& out);

}  // namespace dtq
