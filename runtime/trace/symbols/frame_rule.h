// How to get from a function's registers to its caller's: one row of DWARF's call frame
// information.
#pragma once

#include <cstdint>
#include <vector>

namespace dtq::symbols {

struct DwarfOperation {
  std::uint8_t code;
  std::uint64_t first;
  std::uint64_t second;
};

// Nearly all are a register, or the frame's address, plus a constant.
struct Formula {
  static constexpr std::uint8_t frame_address = 0xff;

  std::uint8_t base = frame_address;
  std::int64_t offset = 0;
  // If there are any, they count instead.
  std::vector<DwarfOperation> operations = {};
};

struct SavedRegister {
  std::uint8_t number;
  // Otherwise the formula gives the address where the value is.
  bool is_value;
  Formula formula;
};

struct FrameRule {
  // The stack pointer before the call.
  Formula frame_address;
  // Others keep their values. A thread's first function has no return address among these.
  std::vector<SavedRegister> saved = {};
  // The "caller" was interrupted by a signal, so its address is not that after a call.
  bool is_signal_frame = false;
};

}  // namespace dtq::symbols
