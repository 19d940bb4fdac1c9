#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace dtq::symbols {

// Those whose stacks can be unwound, and any other.
enum class Processor : std::uint8_t { x86_64, i386, arm64, other };

// That of a program on the machine, which is as uname gives it, or empty for x86-64.
Processor processor_of(std::string_view machine, bool is_narrow);

// A thread's registers, by their numbers in DWARF. The last is the program counter.
struct Registers {
  static constexpr std::size_t most = 33;

  std::array<std::uint64_t, most> values = {};
  Processor processor = Processor::x86_64;

  bool is_arm64() const { return processor == Processor::arm64; }
  std::size_t word_size() const { return pick(8, 4, 8); }
  std::size_t count() const { return pick(17, 9, most); }
  std::size_t frame_pointer() const { return pick(6, 5, 29); }
  std::size_t stack_pointer() const { return pick(7, 4, 31); }
  std::size_t program_counter() const { return count() - 1; }
  // The column for which rules give the return address: on arm64, the link register.
  std::size_t return_column() const { return pick(16, 8, 30); }

  std::size_t pick(std::size_t x86_64, std::size_t i386, std::size_t arm64) const {
    return processor == Processor::x86_64 ? x86_64 : is_arm64() ? arm64 : i386;
  }
};

// On arm64, pointer authentication signs a return address in its upper bits.
constexpr std::uint64_t without_signature(std::uint64_t address) {
  return address & 0xffff'ffff'ffff;
}

// From the bytes of this machine's `user_regs_struct`. Nothing if there are too few.
std::optional<Registers> registers_from_ptrace(std::string_view bytes);

// From PERF_SAMPLE_REGS_USER: `bytes` has a word for each bit of `mask`. Nothing if the program
// counter or the stack pointer is not among them.
std::optional<Registers> registers_from_perf(std::uint64_t mask, std::string_view bytes,
                                             Processor processor);

}  // namespace dtq::symbols
