#include "runtime/trace/symbols/symbolizer.h"

#include <algorithm>
#include <utility>

#include "runtime/abi/stack_text.h"
#include "runtime/base/input/scanning.h"
#include "runtime/trace/symbols/address_spaces.h"
#include "runtime/trace/symbols/kernel_symbols.h"
#include "runtime/trace/symbols/unwinder.h"

namespace dtq::symbols {
namespace {

using Step = Unwinder::Step;

// One process's code at one time.
class CodeView {
 public:
  CodeView(AddressSpaces& spaces, std::int32_t pid, Time time)
      : spaces_(spaces), image_(spaces.image_at(pid, time)), time_(time) {}

  const CodeRange* find(std::uint64_t address, Position position) {
    return spaces_.find(image_, time_, instruction_of(address, position));
  }

  // A compiler may keep its code in a file of its own, which then has no symbols.
  Symbol symbol_at(const CodeRange* range, std::uint64_t address, Position position) {
    Symbol symbol = {.offset = address};
    if (range != nullptr && range->binary) {
      symbol = range->binary->symbol_at(image_.pid, range->offset_of(address), position);
    }
    if (range == nullptr || !symbol.function.empty()) {
      return symbol;
    }
    const std::uint64_t step = position == Position::after_call ? 1 : 0;
    if (std::optional<Symbol> compiled =
            spaces_.find_jit_symbol(image_, time_, address - step, !range->binary)) {
      compiled->offset += step;
      return *compiled;
    }
    return symbol;
  }

  // Gives null unless the address is in a file that could be read.
  const Binary::Frame* append_frame(std::string& text, const CodeRange* range,
                                    std::uint64_t address, Position position, bool needs_rule) {
    if (range != nullptr && range->binary) [[likely]] {
      const std::uint64_t offset = range->offset_of(address);
      const Binary::Frame& frame =
          needs_rule ? range->binary->frame_with_rule(image_.pid, offset, position)
                     : range->binary->named_frame(image_.pid, offset, position);
      if (frame.is_in_elf) [[likely]] {
        text += frame.line;
        return &frame;
      }
    }
    text += symbol_at(range, address, position).text() + '\n';
    return nullptr;
  }

  // All addresses but the first are return addresses.
  std::string_view write_stack(std::string& text, std::span<const std::uint64_t> addresses,
                               Position position) {
    text.clear();
    for (const std::uint64_t address : addresses) {
      append_frame(text, find(address, position), address, position, false);
      position = Position::after_call;
    }
    return text;
  }

  // For the innermost function, if it has no rule. A stale return address can lie on top of a
  // stack too, so that is believed only where nothing better is known.
  bool is_leaf(const Binary::Frame& frame, const Unwinder& unwinder) {
    const std::optional<std::uint64_t> top = unwinder.leaf_return_address();
    const CodeRange* caller = top ? find(*top, Position::after_call) : nullptr;
    if (caller == nullptr || frame.is_frameless) {
      return caller != nullptr;
    }
    if (!unwinder.has_link_register()) {
      return !unwinder.framed_return_address();
    }
    // After a call, a stale link register points into the function itself.
    const std::uint64_t address = unwinder.program_counter();
    const CodeRange* own = find(address, Position::exact);
    return top != unwinder.framed_return_address() &&
           (caller != own || symbol_at(caller, *top, Position::after_call).function !=
                                 symbol_at(own, address, Position::exact).function);
  }

 private:
  AddressSpaces& spaces_;
  Image& image_;
  Time time_;
};

// Only code is followed, and a file's data lie after its code.
const CodeRange* code_before(const Image& image, std::uint64_t address) {
  const auto after = std::ranges::upper_bound(image.ranges, address, {}, &CodeRange::start);
  return after != image.ranges.begin() ? &*std::prev(after) : nullptr;
}

}  // namespace

Symbolizer::Symbolizer(Processes processes, TraceReport& report)
    : spaces_(std::make_unique<AddressSpaces>(processes, report)),
      kernel_(std::make_unique<KernelSymbols>(processes, report)) {}

Symbolizer::~Symbolizer() = default;

void Symbolizer::show_lines(bool shows) {
  spaces_->show_lines(shows);
}

void Symbolizer::map(std::int32_t pid, Time time, const Mapping& mapping) {
  ++changes_;
  spaces_->map(pid, time, mapping);
}

void Symbolizer::fork(std::int32_t parent, std::int32_t child, Time time) {
  ++changes_;
  spaces_->fork(parent, child, time);
}

void Symbolizer::exec(std::int32_t pid, Time time) {
  ++changes_;
  spaces_->begin_image(pid, time);
}

void Symbolizer::exit(std::int32_t pid, Time time) {
  ++changes_;
  spaces_->exit(pid, time);
}

void Symbolizer::read_mappings(std::int32_t pid) {
  spaces_->read_mappings(spaces_->image_at(pid, forever));
}

void Symbolizer::forget_before(Time time) {
  if (!keeps_past_) {
    spaces_->forget_before(time);
  }
}

void Symbolizer::await_maps(bool awaits) {
  spaces_->await_maps(awaits);
}

void Symbolizer::check_awaited() {
  spaces_->check_awaited();
}

const std::set<std::int32_t>& Symbolizer::awaited() const {
  return spaces_->awaited();
}

std::string_view Symbolizer::name_again(std::int32_t pid, Time time, std::string_view stack) {
  user_text_.clear();
  CodeView code(*spaces_, pid, time);
  for (Position position = Position::exact; !stack.empty(); position = Position::after_call) {
    const std::string_view frame = take_frame(stack);
    if (const auto address =
            frame.starts_with("0x") ? parse_as<std::uint64_t>(frame.substr(2), 16) : std::nullopt) {
      code.append_frame(user_text_, code.find(*address, position), *address, position, false);
    } else {
      user_text_.append(frame).push_back('\n');
    }
  }
  return user_text_;
}

void Symbolizer::set_kernel(const RecordedKernel& kernel) {
  ++changes_;
  kernel_->set_kernel(kernel);
}

void Symbolizer::map_kernel_module(const Mapping& mapping) {
  ++changes_;
  kernel_->map_module(mapping);
}

void Symbolizer::add_kernel_function(std::uint64_t start, std::uint64_t size,
                                     std::string_view name) {
  ++changes_;
  kernel_->add_function(start, size, name);
}

Symbol Symbolizer::user_symbol(std::int32_t pid, Time time, std::uint64_t address) {
  if (address == 0) {
    return {};
  }
  CodeView code(*spaces_, pid, time);
  const CodeRange* range = code.find(address, Position::exact);
  return range != nullptr ? code.symbol_at(range, address, Position::exact)
                          : user_variable(pid, time, address);
}

std::uint64_t Symbolizer::user_constant(std::int32_t pid, Time time, std::uint64_t address,
                                        std::string_view name) {
  const CodeRange* code = code_before(spaces_->image_at(pid, time), address);
  return code != nullptr && code->binary ? code->binary->constant(pid, name) : 0;
}

Symbol Symbolizer::user_variable(std::int32_t pid, Time time, std::uint64_t address) {
  const CodeRange* code = code_before(spaces_->image_at(pid, time), address);
  const std::optional<Symbol> variable =
      code != nullptr && code->binary
          ? code->binary->variable_at(pid, code->offset, address - code->start)
          : std::nullopt;
  return variable.value_or(Symbol{.offset = address});
}

Symbol Symbolizer::kernel_symbol(std::uint64_t address) {
  return address == 0 ? Symbol{} : kernel_->symbol_at(address, Position::exact);
}

std::string_view Symbolizer::kernel_stack(std::span<const std::uint64_t> addresses,
                                          TakenBy taken_by) {
  kernel_text_.clear();
  // A BPF program may have no name, but the function that ran it has.
  bool may_be_tracer = taken_by == TakenBy::tracepoint;
  for (std::size_t i = 0; i < addresses.size(); ++i) {
    const KernelSymbols::Frame& frame =
        kernel_->frame_at(addresses[i], i == 0 ? Position::exact : Position::after_call);
    if (may_be_tracer && frame.is_tracing) {
      kernel_text_.clear();
    } else {
      kernel_text_ += frame.line;
      may_be_tracer &= !frame.is_named;
    }
  }
  return kernel_text_;
}

std::string_view Symbolizer::user_stack(std::int32_t pid, Time time,
                                        std::span<const std::uint64_t> addresses) {
  return CodeView(*spaces_, pid, time).write_stack(user_text_, addresses, Position::exact);
}

std::string_view Symbolizer::user_callers(std::int32_t pid, Time time,
                                          std::span<const std::uint64_t> addresses) {
  return CodeView(*spaces_, pid, time).write_stack(user_text_, addresses, Position::after_call);
}

std::string_view Symbolizer::unwind(std::int32_t pid, Time time, const Registers& registers,
                                    const StackCopy& stack) {
  user_text_.clear();
  unwound_.clear();
  CodeView code(*spaces_, pid, time);
  Unwinder unwinder(registers, stack);
  Position position = Position::exact;
  Step step = Step::to_caller;
  // Each frame takes a word or more. Only false rules can give more frames than that.
  for (std::size_t left = (stack.bytes.size() / 4) + 2; step == Step::to_caller; --left) {
    const std::uint64_t address = unwinder.program_counter();
    const CodeRange* range = code.find(address, position);
    if (left == 0 || (range == nullptr && position == Position::after_call)) {
      step = Step::lost;
      break;
    }
    unwound_.push_back({user_text_.size(), address, unwinder.stack_pointer()});
    const Binary::Frame* frame = code.append_frame(user_text_, range, address, position, true);
    const bool is_innermost = std::exchange(position, Position::after_call) == Position::exact;
    if (frame != nullptr && frame->rule) {
      step = unwinder.follow(*frame->rule);
      position = frame->rule->is_signal_frame ? Position::exact : position;
    } else if (unwinder.leave_signal_frame()) {
      position = Position::exact;
    } else if (is_innermost && frame != nullptr && code.is_leaf(*frame, unwinder)) {
      step = unwinder.follow_leaf(frame->is_frameless);
    } else {
      step = unwinder.follow_frame_pointer();
    }
  }
  if (step != Step::complete) {
    user_text_ += step == Step::truncated ? truncated_frame : unknown_frame;
  }
  return user_text_;
}

}  // namespace dtq::symbols
