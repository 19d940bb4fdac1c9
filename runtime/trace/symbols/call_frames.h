#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "runtime/trace/symbols/elf_file.h"

struct Dwarf;
struct Dwarf_CFI_s;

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

// How to get from a function's registers to its caller's: one row of DWARF's call frame
// information.
struct FrameRule {
  // The stack pointer before the call.
  Formula frame_address;
  // Others keep their values. A thread's first function has no return address among these.
  std::vector<SavedRegister> saved = {};
  // The "caller" was interrupted by a signal, so its address is not that after a call.
  bool is_signal_frame = false;
};

// A binary's .eh_frame and .debug_frame, read by libdw. It holds no file open.
class CallFrames {
 public:
  // Throws Error if libdw cannot be loaded.
  CallFrames(ElfFile file, std::optional<ElfFile> debug_file);

  // `address` is as the file is linked.
  std::optional<FrameRule> rule_at(std::uint64_t address) const;

 private:
  ElfFile file_;
  std::optional<ElfFile> debug_file_;
  std::unique_ptr<Dwarf_CFI_s, int (*)(Dwarf_CFI_s*)> eh_frame_;
  std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf_;
};

}  // namespace dtq::symbols
