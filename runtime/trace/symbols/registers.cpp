#include "runtime/trace/symbols/registers.h"

#include <bit>

#include "runtime/base/input/cursor.h"
#include "runtime/trace/arch/host.h"

namespace dtq::symbols {
namespace {

// For each of DWARF's numbers on x86, the register's place in another list.
using Places = std::array<std::uint8_t, 17>;

constexpr Places wide_in_ptrace = {10, 12, 11, 5, 13, 14, 4, 19, 9, 8, 7, 6, 3, 2, 1, 0, 16};
constexpr Places narrow_in_ptrace = {10, 11, 12, 5, 19, 4, 13, 14, 16};
constexpr Places wide_in_perf = {0, 3, 2, 1, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 8};
constexpr Places narrow_in_perf = {0, 2, 3, 1, 7, 6, 4, 5, 8};

std::uint64_t word_at(std::string_view bytes, std::size_t index, std::size_t size) {
  const auto word = load<std::uint64_t>(bytes, index * 8);
  return size == sizeof(word) ? word : word & 0xffff'ffff;
}

// On arm64, all lists have one order.
std::size_t place_of(std::size_t number, Processor processor, const Places& wide,
                     const Places& narrow) {
  return processor == Processor::arm64 ? number
                                       : (processor == Processor::i386 ? narrow : wide)[number];
}

}  // namespace

Processor processor_of(std::string_view machine, bool is_narrow) {
  if (machine == "aarch64") {
    return is_narrow ? Processor::other : Processor::arm64;
  }
  return is_narrow ? Processor::i386 : Processor::x86_64;
}

std::optional<Registers> registers_from_ptrace(std::string_view bytes) {
  constexpr std::size_t code_segment = 17;
  constexpr std::uint64_t narrow_code_segment = 0x23;
  if (bytes.size() < std::size_t{8} * host::register_count) {
    return std::nullopt;
  }
  const bool is_narrow =
      !host::is_arm64 && (word_at(bytes, code_segment, 8) & 0xffff) == narrow_code_segment;
  Registers registers = {.processor = processor_of(host::machine, is_narrow)};
  for (std::size_t i = 0; i < registers.count(); ++i) {
    const std::size_t place = place_of(i, registers.processor, wide_in_ptrace, narrow_in_ptrace);
    registers.values[i] = word_at(bytes, place, registers.word_size());
  }
  return registers;
}

std::optional<Registers> registers_from_perf(std::uint64_t mask, std::string_view bytes,
                                             Processor processor) {
  if (processor == Processor::other || bytes.size() < std::size_t{8} * std::popcount(mask)) {
    return std::nullopt;
  }
  Registers registers = {.processor = processor};
  for (std::size_t i = 0; i < registers.count(); ++i) {
    const std::uint64_t bit = std::uint64_t{1}
                              << place_of(i, processor, wide_in_perf, narrow_in_perf);
    if ((mask & bit) != 0) {
      registers.values[i] = word_at(bytes, std::popcount(mask & (bit - 1)), registers.word_size());
    } else if (i == registers.stack_pointer() || i == registers.program_counter()) {
      return std::nullopt;
    }
  }
  return registers;
}

}  // namespace dtq::symbols
