#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "runtime/trace/symbols/call_frames.h"
#include "runtime/trace/symbols/symbolizer.h"

namespace dtq::symbols {

// Walks a copy of a stack, from a function to its caller.
class Unwinder {
 public:
  enum class Step : std::uint8_t {
    to_caller,
    // This was the thread's first function.
    complete,
    // The caller lies beyond the copy.
    truncated,
    lost,
  };

  Unwinder(const Registers& registers, const StackCopy& stack);

  std::uint64_t program_counter() const { return registers_.values[registers_.program_counter()]; }
  std::uint64_t stack_pointer() const { return registers_.values[registers_.stack_pointer()]; }
  // The return address, if the function has no frame pointer of its own and, on x86, has pushed
  // nothing.
  std::optional<std::uint64_t> leaf_return_address() const;

  // The one beside which the frame pointer points, if the copy has it.
  std::optional<std::uint64_t> framed_return_address() const;
  bool has_link_register() const { return registers_.is_arm64(); }

  Step follow(const FrameRule& rule);
  Step follow_leaf(bool is_frameless);
  Step follow_frame_pointer();
  // On arm64, the code to which a signal's handler returns has no rules. Says whether this is that.
  bool leave_signal_frame();

 private:
  std::optional<std::uint64_t> read(std::uint64_t address) const;
  std::optional<std::uint64_t> evaluate(const Formula& formula, std::uint64_t frame_address);
  std::optional<std::uint64_t> run(std::span<const DwarfOperation> operations,
                                   std::uint64_t frame_address);
  std::optional<std::uint64_t> frame_address_of(const FrameRule& rule);
  Step return_to(std::uint64_t address);
  Step failure_at(std::uint64_t address) const;

  Registers registers_;
  StackCopy stack_;
  std::uint64_t base_;
  // The last address that an expression could not read.
  std::uint64_t missed_ = 0;
  // On arm64 a frame pointer may point anywhere in its frame, so following it gives only a bound.
  bool is_stack_pointer_guessed_ = false;
};

}  // namespace dtq::symbols
