#include "runtime/trace/live/user/argument.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <sstream>
#include <string>

#include "runtime/abi/type.h"
#include "runtime/trace/live/user/processor.h"

namespace dtq::live::user {
namespace {

std::optional<Argument> parse_argument(std::string_view text, const FindVariable& find_variable) {
  const std::size_t at = text.find('@');
  const std::optional<Word> size =
      at == std::string_view::npos ? Word{-8} : parse_number(text.substr(0, at));
  std::optional<Argument> argument = parse_operand(text.substr(at + 1), find_variable);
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

std::optional<Word> parse_number(std::string_view text) {
  const std::string copy(text);
  char* end = nullptr;
  const auto number = static_cast<Word>(std::strtoull(copy.c_str(), &end, 0));
  return !copy.empty() && *end == '\0' ? std::optional(number) : std::nullopt;
}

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

Arguments parse_arguments(std::string_view text, const FindVariable& find_variable) {
  Arguments arguments;
  std::istringstream words{std::string(text)};
  for (std::string word; words >> word;) {
    // arm64's addresses have spaces, as in "[sp, 16]".
    for (std::string more; word.ends_with(',') && words >> more;) {
      word += more;
    }
    if (std::string more; word.ends_with("lsl") && words >> more) {
      word += more;
    }
    arguments.push_back(parse_argument(word, find_variable));
  }
  return arguments;
}

}  // namespace dtq::live::user
