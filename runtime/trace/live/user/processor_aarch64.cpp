// The kernel puts no probes in 32-bit programs here, so `is_narrow` plays no part.
#include <algorithm>

#include "runtime/abi/type.h"
#include "runtime/base/input/cursor.h"
#include "runtime/base/input/scanning.h"
#include "runtime/trace/arch/host.h"
#include "runtime/trace/live/user/processor.h"

namespace dtq::live::user {
namespace {

// "x0", "w12" or "sp".
std::optional<Place> parse_register(std::string_view text) {
  const std::optional<unsigned> number = text == "sp" ? std::optional<unsigned>(host::register_sp)
                                         : text.starts_with('x') || text.starts_with('w')
                                             ? parse_as<unsigned>(text.substr(1))
                                             : std::nullopt;
  if (!number || *number > host::register_sp) {
    return std::nullopt;
  }
  return Place{static_cast<std::uint16_t>(*number * sizeof(Word)),
               static_cast<std::uint8_t>(text[0] == 'w' ? 4 : sizeof(Word))};
}

std::optional<Word> parse_immediate(std::string_view text) {
  return text == "xzr" || text == "wzr" ? 0
                                        : parse_number(text.substr(text.starts_with('#') ? 1 : 0));
}

// "BASE", "BASE,OFFSET", "BASE,INDEX" or "BASE,INDEX,lslSHIFT".
std::optional<Argument> parse_address(std::string_view text) {
  std::optional<Place> place = parse_register(take_until(text, ","));
  if (const std::optional<Word> offset = text.empty() ? 0 : parse_immediate(text);
      place && offset) {
    return Argument{place, *offset, true};
  }
  const std::optional<Place> index = parse_register(take_until(text, ","));
  const std::optional<Word> shift = text.starts_with("lsl") ? parse_immediate(text.substr(3))
                                    : text.empty()          ? std::optional<Word>(0)
                                                            : std::nullopt;
  if (!place || !index || !shift || *shift < 0 || *shift > 3) {
    return std::nullopt;
  }
  place->scale = static_cast<std::uint8_t>(1 << *shift);
  place->index_offset = index->offset;
  return Argument{place, 0, true};
}

}  // namespace

// "x0", "[sp,16]" or "7".
std::optional<Argument> parse_operand(std::string_view text,
                                      const FindVariable& /*find_variable*/) {
  if (const std::optional<Place> place = parse_register(text)) {
    return Argument{place};
  }
  if (const std::optional<Word> number = parse_immediate(text)) {
    return Argument{std::nullopt, *number};
  }
  return text.starts_with('[') && text.ends_with(']')
             ? parse_address(text.substr(1, text.size() - 2))
             : std::nullopt;
}

Arguments entry_arguments(bool /*is_narrow*/) {
  return parse_arguments("x0 x1 x2 x3 x4 x5 x6 x7 [sp] [sp,8]", {});
}

Arguments return_arguments(bool /*is_narrow*/) {
  return parse_arguments("? x0", {});
}

// The encodings are those of the Arm Architecture Reference Manual, part C4.1.
std::optional<Instruction> decode(std::string_view code, bool /*is_narrow*/) {
  using enum Instruction::Kind;
  constexpr std::size_t size = 4;
  if (code.size() < size) {
    return std::nullopt;
  }
  const auto bits = load<std::uint32_t>(code);
  const auto is = [&](std::uint32_t mask, std::uint32_t value) { return (bits & mask) == value; };
  const auto distance = [&](int first, int count) {
    return extend(bits >> first, count, true) * 4;
  };
  if (is(0xfc00'0000, 0x1400'0000)) {  // b
    return {{jump, size, distance(0, 26)}};
  }
  if (is(0xff00'0000, 0x5400'0000) || is(0x7e00'0000, 0x3400'0000)) {  // b.cond, cbz, cbnz
    return {{branch, size, distance(5, 19)}};
  }
  if (is(0x7e00'0000, 0x3600'0000)) {  // tbz, tbnz
    return {{branch, size, distance(5, 14)}};
  }
  if (is(0xffff'f000, 0xd65f'0000)) {  // ret, retaa, retab
    return {{return_to_caller, size}};
  }
  if (is(0xfeff'f000, 0xd61f'0000)) {  // br, braa, brab
    return {{computed_jump, size, (bits >> 5) & 31}};
  }
  if (is(0xffe0'001f, 0xd420'0000) || is(0xffff'0000, 0)) {  // brk, udf
    return {{dead_end, size}};
  }
  return {{is(0xff00'0000, 0x8b00'0000) ? sum : plain, size, bits & 31}};  // add, of registers
}

}  // namespace dtq::live::user
