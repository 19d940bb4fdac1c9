#pragma once

#include <cstddef>
#include <cstdint>

namespace dtq {

// Every scalar that a handler passes around: an integer extended to 64 bits according to its
// type, a guest address, or a StringId.
using Word = std::int64_t;

constexpr std::size_t words_for(std::size_t bytes) {
  return (bytes + sizeof(Word) - 1) / sizeof(Word);
}

// An interned string. Equal ids mean equal contents, and the reverse.
using StringId = std::uint32_t;
inline constexpr StringId null_string = 0;
inline constexpr StringId empty_string = 1;

// Nanoseconds on the trace's clock.
using Time = std::uint64_t;

}  // namespace dtq
