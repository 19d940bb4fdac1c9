#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "runtime/base/word.h"

namespace dtq {

// What a system call makes of its registers. The upper half of one that holds an int is whatever
// the program left there, so AT_FDCWD may come as -100 or as 4294967196.
class CallArguments {
 public:
  CallArguments() = default;
  // `is_narrow` is for the registers of a 32-bit program.
  CallArguments(std::string_view call, bool is_narrow);

  Word value(std::size_t index, Word bits) const {
    const Width width = widths_[index];
    if (width == Width::word) {
      return bits;
    }
    const auto low = static_cast<std::int32_t>(bits);
    return width == Width::signed_int || (width == Width::id && low == -1)
               ? Word{low}
               : Word{static_cast<std::uint32_t>(low)};
  }

 private:
  enum class Width : std::uint8_t { word, signed_int, unsigned_int, id };

  std::array<Width, 6> widths_ = {};
};

}  // namespace dtq
