#include "runtime/trace/symbols/registers.h"

#include <bit>

#include "runtime/base/input/cursor.h"

namespace dtq::symbols {
namespace {

// For each of DWARF's numbers, the register's place in another list.
using Places = std::array<std::uint8_t, Registers::most>;

constexpr Places wide_in_ptrace = {10, 12, 11, 5, 13, 14, 4, 19, 9, 8, 7, 6, 3, 2, 1, 0, 16};
constexpr Places narrow_in_ptrace = {10, 11, 12, 5, 19, 4, 13, 14, 16};
constexpr Places wide_in_perf = {0, 3, 2, 1, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 8};
constexpr Places narrow_in_perf = {0, 2, 3, 1, 7, 6, 4, 5, 8};

std::uint64_t word_at(std::string_view bytes, std::size_t index, std::size_t size) {
  const auto word = load<std::uint64_t>(bytes, index * 8);
  return size == sizeof(word) ? word : word & 0xffff'ffff;
}

}  // namespace

std::optional<Registers> registers_from_ptrace(std::string_view bytes) {
  constexpr std::size_t words_needed = 20;
  constexpr std::size_t code_segment = 17;
  constexpr std::uint64_t narrow_code_segment = 0x23;
  if (bytes.size() < words_needed * 8) {
    return std::nullopt;
  }
  Registers registers;
  registers.is_narrow = (word_at(bytes, code_segment, 8) & 0xffff) == narrow_code_segment;
  const Places& places = registers.is_narrow ? narrow_in_ptrace : wide_in_ptrace;
  for (std::size_t i = 0; i < registers.count(); ++i) {
    registers.values[i] = word_at(bytes, places[i], registers.word_size());
  }
  return registers;
}

std::optional<Registers> registers_from_perf(std::uint64_t mask, std::string_view bytes,
                                             bool is_narrow) {
  constexpr std::uint64_t pointers = (1 << 7) | (1 << 8);
  if ((mask & pointers) != pointers || bytes.size() < std::size_t{8} * std::popcount(mask)) {
    return std::nullopt;
  }
  Registers registers = {.is_narrow = is_narrow};
  const Places& places = is_narrow ? narrow_in_perf : wide_in_perf;
  for (std::size_t i = 0; i < registers.count(); ++i) {
    const std::uint64_t bit = std::uint64_t{1} << places[i];
    if ((mask & bit) != 0) {
      registers.values[i] = word_at(bytes, std::popcount(mask & (bit - 1)), registers.word_size());
    }
  }
  return registers;
}

}  // namespace dtq::symbols
