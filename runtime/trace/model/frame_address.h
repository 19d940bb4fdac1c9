// A profile file names its frames and has no use for addresses, but ufunc(arg1) needs one. So each
// frame gets one that stands for it alone, in a range that no process can use.
#pragma once

#include <cstdint>

namespace dtq {

inline constexpr std::uint64_t first_frame_address = 0x7ee0'0000'0000'0000;

constexpr bool is_frame_address(std::uint64_t address) {
  return address >> 48 == first_frame_address >> 48;
}

}  // namespace dtq
