// Plain values as bytes, on their way through a sorter.
#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

#include "runtime/base/input/byte_buffer.h"

namespace dtq::records {

template <typename Plain>
void pack(const Plain& value, ByteBuffer& out) {
  out.append_plain(value);
}

template <typename Plain>
Plain unpack(std::string_view& bytes) {
  Plain value;
  std::memcpy(&value, &bytes.front(), sizeof value);
  bytes.remove_prefix(sizeof value);
  return value;
}

inline void pack_text(std::string_view text, ByteBuffer& out) {
  pack(static_cast<std::uint32_t>(text.size()), out);
  out.append(text);
}

inline std::string_view unpack_text(std::string_view& bytes) {
  const auto size = unpack<std::uint32_t>(bytes);
  const std::string_view text = bytes.substr(0, size);
  bytes.remove_prefix(size);
  return text;
}

}  // namespace dtq::records
