#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace dtq::symbols {

// A thread's registers on x86-64 or i386, by their numbers in DWARF.
struct Registers {
  static constexpr std::size_t most = 17;

  std::array<std::uint64_t, most> values = {};
  bool is_narrow = false;

  std::size_t word_size() const { return is_narrow ? 4 : 8; }
  std::size_t count() const { return is_narrow ? 9 : most; }
  std::size_t frame_pointer() const { return is_narrow ? 5 : 6; }
  std::size_t stack_pointer() const { return is_narrow ? 4 : 7; }
  // Also the column of the return address.
  std::size_t program_counter() const { return count() - 1; }
};

// From the bytes of x86-64's `user_regs_struct`. Nothing if there are too few.
std::optional<Registers> registers_from_ptrace(std::string_view bytes);

// From PERF_SAMPLE_REGS_USER on x86: `bytes` has a word for each bit of `mask`. Nothing if the
// program counter or the stack pointer is not among them.
std::optional<Registers> registers_from_perf(std::uint64_t mask, std::string_view bytes,
                                             bool is_narrow);

}  // namespace dtq::symbols
