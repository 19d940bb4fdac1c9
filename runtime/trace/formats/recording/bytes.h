// The numbers and strings from which every part of a .dtq file is built; see docs/dtq-format.md.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <stdexcept>
#include <string>
#include <string_view>

#include "runtime/base/word.h"

namespace dtq::recording {

// A part of the file breaks the format. The text is a short phrase, for the TraceReport.
class Malformed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Out of line, to keep the loops that check for it small.
[[noreturn]] void malformed(const char* cause);

// Small numbers of either sign become small: 0, -1, 1, -2 give 0, 1, 2, 3.
constexpr std::uint64_t zigzag(std::uint64_t value) {
  return (value << 1) ^ (0 - (value >> 63));
}

constexpr std::uint64_t unzigzag(std::uint64_t value) {
  return (value >> 1) ^ (0 - (value & 1));
}

inline void put_number(std::string& out, std::uint64_t value) {
  for (; value >= 0x80; value >>= 7) {
    out += static_cast<char>(value | 0x80);
  }
  out += static_cast<char>(value);
}

void put_signed(std::string& out, Word value);
void put_string(std::string& out, std::string_view text);
// Little-endian.
void put_fixed(std::string& out, std::uint32_t value, std::size_t size);

// Each of these throws Malformed if the bytes end first.
class ByteReader {
 public:
  ByteReader() = default;
  explicit ByteReader(std::string_view bytes)
      : next_(bytes.data()), end_(bytes.data() + bytes.size()) {}

  bool empty() const { return next_ == end_; }
  std::size_t size() const { return static_cast<std::size_t>(end_ - next_); }

  [[gnu::always_inline]] std::uint8_t byte() {
    if (empty()) [[unlikely]] {
      malformed("a part ends too soon");
    }
    return static_cast<std::uint8_t>(*next_++);
  }

  [[gnu::always_inline]] std::uint64_t number() {
    std::uint64_t value = byte();
    if (value < 0x80) [[likely]] {
      return value;
    }
    value &= 0x7f;
    for (int shift = 7; shift < 64; shift += 7) {
      const std::uint64_t part = byte();
      value |= (part & 0x7f) << shift;
      if (part < 0x80) {
        return value;
      }
    }
    malformed("a number is too long");
  }

  std::uint64_t number_up_to(std::uint64_t most);
  std::uint32_t small_number() {
    return static_cast<std::uint32_t>(number_up_to(std::numeric_limits<std::uint32_t>::max()));
  }
  // The length of a list, each of whose items takes at least a byte.
  std::size_t count();
  Word signed_number() { return static_cast<Word>(unzigzag(number())); }
  std::string_view string();
  std::uint32_t fixed(std::size_t size);

 private:
  const char* next_ = nullptr;
  const char* end_ = nullptr;
};

}  // namespace dtq::recording
