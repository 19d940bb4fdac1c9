// What probes in a process must know of its instructions. Each processor has a file for these.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "runtime/trace/live/user/argument.h"

namespace dtq::live::user {

// What follows the `@` in one of parse_arguments()'s operands.
std::optional<Argument> parse_operand(std::string_view text, const FindVariable& find_variable);

// By the calling convention, at a function's first instruction and as it returns. DTrace's arg0 at
// a return is where in the function that was, which the kernel does not tell.
Arguments entry_arguments(bool is_narrow);
Arguments return_arguments(bool is_narrow);

struct Instruction {
  enum class Kind : std::uint8_t {
    plain,
    // An addition, whose `operand` is the register that it sets.
    sum,
    // For these two, it is the distance to the target.
    branch,
    jump,
    // It is the register that has the target, or -1.
    computed_jump,
    return_to_caller,
    // A trap, or a jump that cannot leave the function.
    dead_end,
  };

  Kind kind;
  std::size_t size;
  std::int64_t operand = 0;

  bool runs_on() const { return kind <= Kind::branch; }
};

// The first of `code`, if it is one.
std::optional<Instruction> decode(std::string_view code, bool is_narrow);

}  // namespace dtq::live::user
