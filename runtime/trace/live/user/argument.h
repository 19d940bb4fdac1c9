// Where a probe in a process finds one of its arguments.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "runtime/trace/live/event_queue.h"
#include "runtime/trace/live/request.h"

namespace dtq::live::user {

// The registers of `place`, if any, plus `offset`; or what is in memory there.
struct Argument {
  std::optional<Place> place = {};
  Word offset = 0;
  bool is_in_memory = false;
  std::uint8_t size = sizeof(Word);
  bool is_signed = true;

  // `index` is that of `place` among the site's.
  EventValue address_or_value(std::size_t index) const;
  // Nothing if its memory could not be read.
  std::optional<Word> value_in(const Event& event) const;
};

// Nothing for an argument that dtq cannot read.
using Arguments = std::vector<std::optional<Argument>>;

// How far a variable is from the probe's instruction.
using FindVariable = std::function<std::optional<Word>(std::string_view name)>;

// The assembler's operands, as <sys/sdt.h> leaves them: "-4@%edi 8@-16(%rbp) 4@$7 8@total(%rip)".
Arguments parse_arguments(std::string_view text, const FindVariable& find_variable);

// As an assembler reads it.
std::optional<Word> parse_number(std::string_view text);

}  // namespace dtq::live::user
