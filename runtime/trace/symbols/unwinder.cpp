#include "runtime/trace/symbols/unwinder.h"

#include <dwarf.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "runtime/base/input/cursor.h"

namespace dtq::symbols {
namespace {

using Value = std::optional<std::uint64_t>;

// What an operation without operands on the stack pushes.
Value operand_of(const DwarfOperation& operation, const Registers& registers,
                 std::uint64_t frame_address) {
  const auto in_register = [&](std::uint64_t number, std::uint64_t offset) {
    return number < registers.count() ? Value(registers.values[number] + offset) : std::nullopt;
  };
  const std::uint8_t code = operation.code;
  if (code >= DW_OP_lit0 && code <= DW_OP_lit31) {
    return code - DW_OP_lit0;
  }
  if (code >= DW_OP_const1u && code <= DW_OP_consts) {
    return operation.first;
  }
  if (code >= DW_OP_breg0 && code <= DW_OP_breg31) {
    return in_register(code - DW_OP_breg0, operation.first);
  }
  if (code == DW_OP_bregx) {
    return in_register(operation.first, operation.second);
  }
  return code == DW_OP_call_frame_cfa ? Value(frame_address) : std::nullopt;
}

// Those that linkers, and code that realigns its stack, are known to use.
Value combine(std::uint8_t code, std::uint64_t left, std::uint64_t right) {
  switch (code) {
    case DW_OP_plus:
      return left + right;
    case DW_OP_minus:
      return left - right;
    case DW_OP_mul:
      return left * right;
    case DW_OP_and:
      return left & right;
    case DW_OP_or:
      return left | right;
    case DW_OP_shl:
      return left << (right & 63);
    case DW_OP_shr:
      return left >> (right & 63);
    case DW_OP_ge:
      return static_cast<std::int64_t>(left) >= static_cast<std::int64_t>(right) ? 1 : 0;
    default:
      return std::nullopt;
  }
}

}  // namespace

Unwinder::Unwinder(const Registers& registers, const StackCopy& stack)
    : registers_(registers), stack_(stack), base_(stack_pointer()) {}

Value Unwinder::read(std::uint64_t address) const {
  const std::uint64_t offset = address - base_;
  if (offset >= stack_.bytes.size() || stack_.bytes.size() - offset < registers_.word_size()) {
    return std::nullopt;
  }
  return registers_.word_size() == 4 ? load<std::uint32_t>(stack_.bytes, offset)
                                     : load<std::uint64_t>(stack_.bytes, offset);
}

Value Unwinder::evaluate(const Formula& formula, std::uint64_t frame_address) {
  if (!formula.operations.empty()) [[unlikely]] {
    return run(formula.operations, frame_address);
  }
  const bool is_in_frame = formula.base == Formula::frame_address;
  return (is_in_frame ? frame_address : registers_.values[formula.base]) +
         static_cast<std::uint64_t>(formula.offset);
}

Value Unwinder::run(std::span<const DwarfOperation> operations, std::uint64_t frame_address) {
  std::vector<std::uint64_t> stack;
  const auto pop = [&] {
    const std::uint64_t top = stack.back();
    stack.pop_back();
    return top;
  };
  for (const DwarfOperation& operation : operations) {
    Value result = operand_of(operation, registers_, frame_address);
    if (!result && !stack.empty()) {
      const std::uint64_t top = pop();
      if (operation.code == DW_OP_drop) {
        continue;
      }
      if (operation.code == DW_OP_deref) {
        missed_ = top;
        result = read(top);
      } else if (operation.code == DW_OP_plus_uconst) {
        result = top + operation.first;
      } else if (!stack.empty()) {
        result = combine(operation.code, pop(), top);
      }
    }
    if (!result) {
      return std::nullopt;
    }
    stack.push_back(*result);
  }
  return stack.empty() ? std::nullopt : Value(stack.back());
}

// An address far from the copy is on another stack, or is no address at all.
Unwinder::Step Unwinder::failure_at(std::uint64_t address) const {
  constexpr std::uint64_t usual_stack_size = 8 << 20;
  return stack_.is_cut && address - base_ < usual_stack_size ? Step::truncated : Step::lost;
}

Value Unwinder::frame_address_of(const FrameRule& rule) {
  if (std::exchange(is_stack_pointer_guessed_, false)) [[unlikely]] {
    // The frame pointer points to where the caller's was saved.
    const std::size_t number = registers_.frame_pointer();
    const auto saved = std::ranges::find(rule.saved, number, &SavedRegister::number);
    if (saved != rule.saved.end() && saved->formula.base == Formula::frame_address) {
      return registers_.values[number] - static_cast<std::uint64_t>(saved->formula.offset);
    }
  }
  return evaluate(rule.frame_address, 0);
}

Unwinder::Step Unwinder::return_to(std::uint64_t address) {
  registers_.values[registers_.program_counter()] =
      registers_.is_arm64() ? without_signature(address) : address;
  return address == 0 ? Step::complete : Step::to_caller;
}

Unwinder::Step Unwinder::follow(const FrameRule& rule) {
  const std::size_t return_column = registers_.return_column();
  if (rule.saved.empty() || rule.saved.back().number != return_column) {
    return Step::complete;
  }
  const Value frame_address = frame_address_of(rule);
  if (!frame_address) {
    return failure_at(missed_);
  }
  auto caller = registers_.values;
  caller[registers_.stack_pointer()] = *frame_address;
  for (const SavedRegister& saved : rule.saved) {
    const Value place = evaluate(saved.formula, *frame_address);
    // In an epilogue, a register that has been popped is still said to be below the stack pointer.
    if (const Value value = place && !saved.is_value ? read(*place) : place) {
      caller[saved.number] = *value;
    } else if (saved.number == return_column) {
      return failure_at(place.value_or(missed_));
    }
  }
  // vfork() keeps its return address in a register, so the stack pointer need not move.
  const std::uint64_t next = caller[registers_.stack_pointer()];
  const bool is_stuck = next == stack_pointer() && caller[return_column] == program_counter();
  if (is_stuck || (next < stack_pointer() && !rule.is_signal_frame)) {
    return Step::lost;
  }
  registers_.values = caller;
  return return_to(caller[return_column]);
}

Value Unwinder::leaf_return_address() const {
  return registers_.is_arm64() ? without_signature(registers_.values[registers_.return_column()])
                               : read(stack_pointer());
}

Value Unwinder::framed_return_address() const {
  const Value address =
      read(registers_.values[registers_.frame_pointer()] + registers_.word_size());
  return address && has_link_register() ? without_signature(*address) : address;
}

Unwinder::Step Unwinder::follow_leaf(bool is_frameless) {
  is_stack_pointer_guessed_ = has_link_register() && !is_frameless;
  const std::uint64_t address = leaf_return_address().value_or(0);
  registers_.values[registers_.stack_pointer()] +=
      registers_.is_arm64() ? 0 : registers_.word_size();
  return return_to(address);
}

// The stack then begins with the kernel's `rt_sigframe`: a siginfo_t, and a ucontext_t in which the
// registers are followed by a record of the floating-point ones.
bool Unwinder::leave_signal_frame() {
  constexpr std::uint64_t first_register = 312;
  constexpr std::uint64_t first_record = 592;
  constexpr std::uint64_t size_and_mark = 0x210'4650'8001;
  const std::uint64_t frame = stack_pointer();
  if (!registers_.is_arm64() || read(frame + first_record) != size_and_mark) {
    return false;
  }
  for (std::size_t number = 0; number < registers_.count(); ++number) {
    registers_.values[number] = read(frame + first_register + (number * 8)).value_or(0);
  }
  return true;
}

Unwinder::Step Unwinder::follow_frame_pointer() {
  const std::uint64_t frame = registers_.values[registers_.frame_pointer()];
  const std::size_t word = registers_.word_size();
  if (frame == 0) {
    return Step::complete;
  }
  if (frame < stack_pointer() || frame % word != 0) {
    return Step::lost;
  }
  const Value outer_frame = read(frame);
  const Value return_address = read(frame + word);
  if (!outer_frame || !return_address) {
    return failure_at(frame);
  }
  registers_.values[registers_.frame_pointer()] = *outer_frame;
  registers_.values[registers_.stack_pointer()] = frame + (2 * word);
  is_stack_pointer_guessed_ = registers_.is_arm64();
  return return_to(*return_address);
}

}  // namespace dtq::symbols
