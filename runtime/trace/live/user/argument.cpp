#include "runtime/trace/live/user/argument.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <cstring>
#include <sstream>
#include <string>
#include <utility>

#include "runtime/abi/type.h"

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

std::optional<Word> parse_number(std::string_view text) {
  const std::string copy(text);
  char* end = nullptr;
  const auto number = static_cast<Word>(std::strtoull(copy.c_str(), &end, 0));
  return !copy.empty() && *end == '\0' ? std::optional(number) : std::nullopt;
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

std::optional<Argument> parse_argument(std::string_view text, const FindVariable& find_variable) {
  const std::size_t at = text.find('@');
  const std::optional<Word> size =
      at == std::string_view::npos ? Word{-8} : parse_number(text.substr(0, at));
  const std::string_view operand = text.substr(at + 1);
  std::optional<Argument> argument;
  if (const std::optional<Place> place = parse_register(operand)) {
    argument = {place};
  } else if (const std::optional<Word> number =
                 operand.starts_with('$') ? parse_number(operand.substr(1)) : std::nullopt) {
    argument = {std::nullopt, *number};
  } else {
    argument = parse_memory(operand, find_variable);
  }
  if (!argument || !size || *size < -8 || *size > 8 ||
      !std::has_single_bit<std::uint64_t>(std::abs(*size))) {
    return std::nullopt;
  }
  argument->size = static_cast<std::uint8_t>(std::abs(*size));
  argument->is_signed = *size < 0;
  if (argument->place && !argument->is_in_memory) {
    argument->place->size = std::min(argument->place->size, argument->size);
  }
  return argument;
}

// The site's id comes before the registers.
std::uint64_t register_in(const Event& event, std::size_t offset, std::size_t size) {
  const auto whole = static_cast<std::uint64_t>(event.word(1 + (offset / sizeof(Word))));
  return extend(static_cast<Word>(whole >> (offset % sizeof(Word) * 8)), size * 8, false);
}

}  // namespace

EventValue Argument::address_or_value(std::size_t index) const {
  return {place ? EventValue::Base::argument : EventValue::Base::zero, index, offset};
}

std::optional<Word> Argument::value_in(const Event& event) const {
  std::uint64_t value = offset;
  if (place) {
    value += register_in(event, place->offset, place->size) +
             (place->scale * register_in(event, place->index_offset, sizeof(Word)));
  }
  if (!is_in_memory) {
    return extend(static_cast<Word>(value), std::size_t{size} * 8, is_signed);
  }
  std::optional<Word> result;
  event.for_each_part([&](const Part& part) {
    if (part.kind == memory_part && part.address == value && part.bytes.size() >= size) {
      Word bits = 0;
      std::memcpy(&bits, part.bytes.data(), size);
      result = extend(bits, std::size_t{size} * 8, is_signed);
    }
  });
  return result;
}

Arguments entry_arguments(bool is_narrow) {
  return parse_arguments(
      is_narrow ? "4@4(%esp) 4@8(%esp) 4@12(%esp) 4@16(%esp) 4@20(%esp) 4@24(%esp) 4@28(%esp) "
                  "4@32(%esp) 4@36(%esp) 4@40(%esp)"
                : "%rdi %rsi %rdx %rcx %r8 %r9 8(%rsp) 16(%rsp) 24(%rsp) 32(%rsp)",
      {});
}

// DTrace's arg0 is where in the function it returned from, which the kernel does not tell.
Arguments return_arguments(bool is_narrow) {
  return {std::nullopt, parse_argument(is_narrow ? "4@%eax" : "%rax", {})};
}

Arguments parse_arguments(std::string_view text, const FindVariable& find_variable) {
  Arguments arguments;
  std::istringstream words{std::string(text)};
  for (std::string word; words >> word;) {
    arguments.push_back(parse_argument(word, find_variable));
  }
  return arguments;
}

}  // namespace dtq::live::user
