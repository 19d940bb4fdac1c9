// Stacks, and the names of addresses. Both are interned by the time that they get here: the checker
// passes a stack's field as the first argument, and has an address named before func() sees it.
#include "runtime/abi/stack_text.h"
#include "runtime/base/input/scanning.h"
#include "runtime/base/output/visible_text.h"
#include "runtime/engine/machine.h"
#include "runtime/trace/symbols/names.h"
#include "stdlib/builtins.h"

namespace dtq {
namespace {

using Function = RecentCalls::Function;

// Sources escape the names that they give, but a recording may have been made by anything.
Word make_name(Machine& machine, std::string_view name) {
  return machine.strings().intern(visible(name));
}

// Notes if the script has come to where the stack was cut short.
std::string_view text_of(Machine& machine, StringId frame) {
  const std::string_view line = machine.text(frame);
  if (line == truncated_frame) {
    machine.note_truncated_stack();
  }
  return line.substr(0, line.size() - 1);
}

Word innermost_frames(Machine& machine, Arguments arguments) {
  const auto stack = static_cast<StringId>(arguments[0]);
  const std::span<const StringId> whole = machine.strings().frames(stack);
  const auto kept = whole.first(std::min<std::size_t>(whole.size(), arguments[1]));
  if (!kept.empty()) {
    text_of(machine, kept.back());
  }
  return kept.size() == whole.size() ? stack : machine.strings().intern_frames(kept);
}

Word depth(Machine& machine, Arguments arguments) {
  const auto stack = static_cast<StringId>(arguments[0]);
  return std::ranges::count_if(machine.strings().frames(stack),
                               [&](StringId frame) { return !is_marker(text_of(machine, frame)); });
}

Word caller(Machine& machine, Arguments arguments) {
  const auto stack = static_cast<StringId>(arguments[0]);
  std::span<const StringId> frames = machine.strings().frames(stack);
  // A function's first instruction may be that of one which was inlined in it.
  while (frames.size() > 1 && FrameParts::of(text_of(machine, frames[0])).is_inlined) {
    frames = frames.subspan(1);
  }
  return make_name(machine, frames.size() < 2 ? "0x0" : text_of(machine, frames[1]));
}

// NULL past the last.
Word frame_at(Machine& machine, Arguments arguments) {
  const auto stack = static_cast<StringId>(arguments[0]);
  const std::span<const StringId> frames = machine.strings().frames(stack);
  if (static_cast<std::size_t>(arguments[1]) >= frames.size()) {
    return null_string;
  }
  const StringId frame = frames[arguments[1]];
  return machine.remember({Function::frame_name, frame}, [&] {
    std::string_view line = machine.text(frame);
    return make_name(machine, take_frame(line));
  });
}

template <AddressSpace Space>
Word name_address(Machine& machine, Arguments arguments) {
  return make_name(machine, machine.find_symbol(Space, arguments[0]).text());
}

Word locate_address(Machine& machine, Arguments arguments) {
  const Symbol symbol = machine.find_symbol(AddressSpace::user, arguments[0]);
  return make_name(machine, symbol.location.empty() ? symbol.text() : symbol.location);
}

Word whole_name(Machine& /*machine*/, Arguments arguments) {
  return arguments[0];
}

Word function_name(Machine& machine, Arguments arguments) {
  return machine.remember({Function::function_name, static_cast<StringId>(arguments[0])}, [&] {
    const std::string_view frame = machine.text(arguments[0]);
    std::string_view name = frame;
    take_suffix_while(name, [](char c) { return is_hex_digit(c) && !is_upper(c); });
    if (!take_suffix(name, "+0x")) {
      name = FrameParts::of(frame).name;
    }
    return name.size() < frame.size() ? machine.strings().intern(name) : arguments[0];
  });
}

Word line_of_frame(Machine& machine, Arguments arguments) {
  const std::string_view location = FrameParts::of(machine.text(arguments[0])).location;
  return location.empty() ? arguments[0] : machine.strings().intern(location);
}

Word module_name(Machine& machine, Arguments arguments) {
  const std::string_view name = machine.text(arguments[0]);
  return machine.strings().intern(name.substr(0, name.find('`')));
}

Word demangled(Machine& machine, Arguments arguments) {
  return machine.remember({Function::demangle, static_cast<StringId>(arguments[0])}, [&] {
    return machine.strings().intern(symbols::demangle(machine.text(arguments[0])));
  });
}

Builtin stack_builtin(std::string_view name, std::vector<Parameter> parameters,
                      std::string_view doc) {
  return {.name = name,
          .result = "_stack",
          .parameters = std::move(parameters),
          .evaluate = innermost_frames,
          .doc = doc};
}

Builtin naming_builtin(std::string_view name, Takes takes, Word (*evaluate)(Machine&, Arguments),
                       std::string_view doc) {
  return {.name = name,
          .result = "_symaddr",
          .parameters = {{takes, "uintptr_t", "address"}},
          .evaluate = evaluate,
          .doc = doc};
}

// For the checker.
Builtin hidden_builtin(std::string_view name, std::string_view result, Parameter parameter,
                       Word (*evaluate)(Machine&, Arguments)) {
  return {.name = name,
          .result = result,
          .parameters = {parameter},
          .effect = parameter.takes == Takes::address ? Effect::reads_symbols : Effect::none,
          .evaluate = evaluate,
          .is_addition = true};
}

}  // namespace

std::vector<Builtin> symbol_builtins() {
  constexpr Parameter frames = optional({Takes::constant, "int", "frames"});
  constexpr Parameter size = optional({Takes::constant, "int", "size"});
  constexpr Parameter address = {Takes::address, "uintptr_t", "address"};
  constexpr Parameter stack = typed("_stack", "stack");
  return {
      stack_builtin(
          "stack", {frames},
          "The kernel's stack, innermost frame first. Like the rest of these, it is a key "
          "or a value, and as a statement it prints. See [stacks](stacks.md)."),
      stack_builtin("ustack", {frames, size}, "The thread's own stack. `size` is ignored."),
      stack_builtin("jstack", {frames, size}, "The same as `ustack`."),
      naming_builtin("func", Takes::kernel_address, function_name,
                     "The kernel's module and function at an address."),
      naming_builtin("sym", Takes::kernel_address, function_name, "The same as `func`."),
      naming_builtin("mod", Takes::kernel_address, module_name,
                     "The kernel's module at an address."),
      naming_builtin("ufunc", Takes::user_address, function_name,
                     "The process's file and function at an address."),
      naming_builtin("usym", Takes::user_address, function_name, "The same as `ufunc`."),
      naming_builtin("umod", Takes::user_address, module_name, "The process's file at an address."),
      naming_builtin("uaddr", Takes::user_address, whole_name,
                     "As `ufunc`, with the offset in the function."),
      {.name = "uline",
       .result = "_symaddr",
       .parameters = {{Takes::user_address, "uintptr_t", "address"}},
       .evaluate = line_of_frame,
       .is_addition = true,
       .doc = "The source's `file:line` at an address or a frame, or else as `uaddr`. It sets "
              "[the option `lines`](stacks.md#files-and-lines)."},
      {.name = "demangle",
       .result = "string",
       .parameters = {typed("string", "name")},
       .evaluate = demangled,
       .is_addition = true,
       .doc = "A symbol of C++ or Rust as its source spells it. Any other text is left as it is."},
      hidden_builtin("__caller", "_symaddr", stack, caller),
      hidden_builtin("__depth", "uint32_t", stack, depth),
      {.name = "__frame",
       .result = "_symaddr",
       .parameters = {stack, typed("uint32_t", "position")},
       .evaluate = frame_at,
       .is_addition = true},
      hidden_builtin("__kernel_name", "_symaddr", address, name_address<AddressSpace::kernel>),
      hidden_builtin("__user_name", "_symaddr", address, name_address<AddressSpace::user>),
      hidden_builtin("__user_line", "_symaddr", address, locate_address),
  };
}

}  // namespace dtq
