// Sixteen bytes at a time. Every x86-64 and arm64 processor has vectors of that size, so nothing
// here has to be chosen at run time.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace dtq {

// The bytes are signed, so those beyond ASCII compare as less than any character. A comparison
// gives a vector with all ones where it holds.
using ByteVector [[gnu::vector_size(16)]] = std::int8_t;

inline ByteVector load_vector(const char* bytes) {
  ByteVector vector;
  std::memcpy(&vector, bytes, sizeof vector);
  return vector;
}

// One bit for each place at which a comparison holds.
inline std::uint32_t match_bits(ByteVector matches) {
  using Bits = bool __attribute__((ext_vector_type(16)));
  return __builtin_bit_cast(std::uint16_t, __builtin_convertvector(matches < 0, Bits));
}

// The first such place, or 16.
inline std::size_t first_match(ByteVector matches) {
  return std::countr_zero(match_bits(matches) | 0x1'0000);
}

// How many places follow the last such place, or 16.
inline std::size_t after_last_match(ByteVector matches) {
  return std::countl_zero((match_bits(matches) << 16) | 0x8000);
}

// The first byte for which `test` holds, or `end`. It reads up to 15 bytes past `end`.
template <typename Test>
[[gnu::always_inline]] inline const char* find_byte(const char* from, const char* end, Test test) {
  for (; from < end; from += sizeof(ByteVector)) {
    const std::size_t place = first_match(test(load_vector(from)));
    if (place < sizeof(ByteVector)) [[likely]] {
      return from + place < end ? from + place : end;
    }
  }
  return end;
}

// The rest read only the text, and so call `test` with single bytes too.

// How long the text is before the first byte for which `test` holds, or all of it.
template <typename Test>
[[gnu::always_inline]] inline std::size_t length_before_first(std::string_view text, Test test) {
  std::size_t length = 0;
  for (; length + sizeof(ByteVector) <= text.size(); length += sizeof(ByteVector)) {
    if (const std::size_t place = first_match(test(load_vector(text.data() + length)));
        place < sizeof(ByteVector)) {
      return length + place;
    }
  }
  while (length < text.size() && !test(text[length])) {
    ++length;
  }
  return length;
}

template <typename Test>
[[gnu::always_inline]] inline std::string_view take_before_first(std::string_view& text,
                                                                 Test test) {
  const std::string_view taken(text.begin(), length_before_first(text, test));
  text.remove_prefix(taken.size());
  return taken;
}

// How long the text is up to the last byte for which `test` holds, or 0.
template <typename Test>
[[gnu::always_inline]] inline std::size_t length_through_last(std::string_view text, Test test) {
  std::size_t length = text.size();
  for (; length >= sizeof(ByteVector); length -= sizeof(ByteVector)) {
    const char* last = text.data() + length - sizeof(ByteVector);
    if (const std::size_t count = after_last_match(test(load_vector(last)));
        count < sizeof(ByteVector)) {
      return length - count;
    }
  }
  while (length > 0 && !test(text[length - 1])) {
    --length;
  }
  return length;
}

}  // namespace dtq
