// The numbers of a Flight Recorder file.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "runtime/trace/formats/documents/damage.h"

namespace dtq::jfr {

// Each of these removes what it gives, and throws Damage if the bytes end first.

inline std::string_view take_bytes(std::string_view& bytes, std::uint64_t count) {
  if (count > bytes.size()) {
    throw documents::Damage("an event that is longer than it says");
  }
  const std::string_view taken = bytes.substr(0, count);
  bytes.remove_prefix(count);
  return taken;
}

inline std::uint8_t take_byte(std::string_view& bytes) {
  return take_bytes(bytes, 1)[0];
}

inline std::uint64_t take_big_endian(std::string_view& bytes, std::size_t size) {
  std::uint64_t number = 0;
  for (const char byte : take_bytes(bytes, size)) {
    number = (number << 8) | static_cast<std::uint8_t>(byte);
  }
  return number;
}

// As protobuf's, except that a ninth byte is the last and has eight bits.
inline std::uint64_t take_varint(std::string_view& bytes) {
  constexpr int last_shift = 56;
  std::uint64_t number = 0;
  for (int shift = 0; shift < last_shift; shift += 7) {
    const std::uint64_t byte = take_byte(bytes);
    number |= (byte & 0x7f) << shift;
    if (byte < 0x80) {
      return number;
    }
  }
  return number | (std::uint64_t{take_byte(bytes)} << last_shift);
}

// How a string begins.
enum StringForm : std::uint8_t {
  null_form,
  empty_form,
  pooled_form,
  utf8_form,
  utf16_form,
  latin1_form,
};

// Takes a string that is not pooled, and gives it in UTF-8. A null one is empty.
std::string take_string(std::string_view& bytes);
void skip_string(std::string_view& bytes);

}  // namespace dtq::jfr
