#include <Zydis/Zydis.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <sstream>
#include <string>
#include <utility>

#include "runtime/trace/live/user/processor.h"

namespace dtq::live::user {
namespace {

// In the order of `user_regs_struct`.
constexpr std::array<std::string_view, 20> register_names = {
    "15", "14", "13", "12", "bp", "bx", "11", "10", "9", "8",
    "ax", "cx", "dx", "si", "di", "",   "ip", "",   "",  "sp"};

// "%rax", "%eax", "%ax", "%al", "%ah", "%sil", "%r8", "%r8d" and so on.
std::optional<Place> parse_register(std::string_view text) {
  if (text.size() < 3 || text[0] != '%') {
    return std::nullopt;
  }
  std::string name(text.substr(1));
  std::uint8_t size = name[0] == 'e' ? 4 : sizeof(Word);
  name.erase(0, name[0] == 'r' || name[0] == 'e' ? 1 : 0);
  const bool is_high_byte = name.size() == 2 && name[1] == 'h';
  if (std::isdigit(static_cast<unsigned char>(name[0])) != 0) {
    size = name.back() == 'd' ? 4 : size;
    name.erase(std::min(name.find_first_of("dwb"), name.size()));
  } else if (name.size() == 2 && (name[1] == 'l' || is_high_byte)) {
    name[1] = 'x';
    size = 1;
  } else if (name.size() == 3 && name[2] == 'l') {
    name.pop_back();
  }
  const auto found = std::ranges::find(register_names, name);
  if (name.empty() || found == register_names.end()) {
    return std::nullopt;
  }
  const std::size_t offset =
      ((found - register_names.begin()) * sizeof(Word)) + (is_high_byte ? 1 : 0);
  return Place{static_cast<std::uint16_t>(offset), size};
}

// A sum of numbers and, if the operand is relative to the instruction, one variable.
std::optional<Word> parse_displacement(std::string_view text, const FindVariable* find_variable) {
  std::uint64_t sum = 0;
  while (!text.empty()) {
    std::string_view term = text.substr(0, text.find_first_of("+-", 1));
    text.remove_prefix(term.size());
    term.remove_prefix(term.starts_with('+') ? 1 : 0);
    std::optional<Word> value = parse_number(term);
    if (!value && find_variable != nullptr) {
      value = (*std::exchange(find_variable, nullptr))(term);
    }
    if (!value) {
      return std::nullopt;
    }
    sum += *value;
  }
  return find_variable == nullptr ? std::optional(static_cast<Word>(sum)) : std::nullopt;
}

// "DISPLACEMENT(BASE,INDEX,SCALE)", where all but the base may be left out.
std::optional<Argument> parse_memory(std::string_view text, const FindVariable& find_variable) {
  const std::size_t open = text.find('(');
  if (open == std::string_view::npos || !text.ends_with(')')) {
    return std::nullopt;
  }
  std::istringstream inside(std::string(text.substr(open + 1, text.size() - open - 2)));
  std::array<std::string, 3> parts = {"", "", "1"};
  for (std::size_t i = 0; i < parts.size() && !inside.eof(); ++i) {
    std::getline(inside, parts[i], ',');
  }
  std::optional<Place> place = parse_register(parts[0]);
  const std::optional<Place> index = parse_register(parts[1]);
  const std::optional<Word> scale = parse_number(parts[2]);
  const std::optional<Word> offset =
      parse_displacement(text.substr(0, open), parts[0] == "%rip" ? &find_variable : nullptr);
  if (!place || !offset || !scale || (!index && !parts[1].empty())) {
    return std::nullopt;
  }
  if (index) {
    place->scale = static_cast<std::uint8_t>(*scale);
    place->index_offset = index->offset;
  }
  return Argument{place, *offset, true};
}

}  // namespace

// "%edi", "-16(%rbp)", "$7" or "total(%rip)".
std::optional<Argument> parse_operand(std::string_view text, const FindVariable& find_variable) {
  if (const std::optional<Place> place = parse_register(text)) {
    return Argument{place};
  }
  if (const auto number = text.starts_with('$') ? parse_number(text.substr(1)) : std::nullopt) {
    return Argument{std::nullopt, *number};
  }
  return parse_memory(text, find_variable);
}

Arguments entry_arguments(bool is_narrow) {
  return parse_arguments(
      is_narrow ? "4@4(%esp) 4@8(%esp) 4@12(%esp) 4@16(%esp) 4@20(%esp) 4@24(%esp) 4@28(%esp) "
                  "4@32(%esp) 4@36(%esp) 4@40(%esp)"
                : "%rdi %rsi %rdx %rcx %r8 %r9 8(%rsp) 16(%rsp) 24(%rsp) 32(%rsp)",
      {});
}

Arguments return_arguments(bool is_narrow) {
  return parse_arguments(is_narrow ? "? 4@%eax" : "? %rax", {});
}

std::optional<Instruction> decode(std::string_view code, bool is_narrow) {
  using enum Instruction::Kind;
  ZydisDecoder decoder;
  ZydisDecoderInit(&decoder, is_narrow ? ZYDIS_MACHINE_MODE_LEGACY_32 : ZYDIS_MACHINE_MODE_LONG_64,
                   is_narrow ? ZYDIS_STACK_WIDTH_32 : ZYDIS_STACK_WIDTH_64);
  ZydisDecodedInstruction facts;
  std::array<ZydisDecodedOperand, ZYDIS_MAX_OPERAND_COUNT> operands = {};
  if (!ZYAN_SUCCESS(
          ZydisDecoderDecodeFull(&decoder, code.data(), code.size(), &facts, operands.data()))) {
    return std::nullopt;
  }
  const ZydisDecodedOperand& first = operands[0];
  const std::int64_t number = first.type == ZYDIS_OPERAND_TYPE_REGISTER ? first.reg.value : -1;
  const bool is_jump = facts.meta.category == ZYDIS_CATEGORY_UNCOND_BR;
  if (is_jump || facts.meta.category == ZYDIS_CATEGORY_COND_BR) {
    if (first.type == ZYDIS_OPERAND_TYPE_IMMEDIATE) {
      return {{is_jump ? jump : branch, facts.length, facts.length + first.imm.value.s}};
    }
    const bool has_table = first.type == ZYDIS_OPERAND_TYPE_MEMORY &&
                           first.mem.base == ZYDIS_REGISTER_NONE &&
                           first.mem.index != ZYDIS_REGISTER_NONE;
    return {{has_table ? dead_end : computed_jump, facts.length, number}};
  }
  switch (facts.mnemonic) {
    case ZYDIS_MNEMONIC_RET:
      return {{return_to_caller, facts.length}};
    case ZYDIS_MNEMONIC_UD2:
    case ZYDIS_MNEMONIC_HLT:
    case ZYDIS_MNEMONIC_INT3:
      return {{dead_end, facts.length}};
    case ZYDIS_MNEMONIC_ADD:
      return {{number < 0 ? plain : sum, facts.length, number}};
    default:
      return {{plain, facts.length}};
  }
}

}  // namespace dtq::live::user
