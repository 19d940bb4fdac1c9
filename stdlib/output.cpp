#include "runtime/base/error.h"
#include "runtime/engine/machine.h"
#include "runtime/engine/output/formatted_text.h"
#include "runtime/engine/output/traced_text.h"
#include "stdlib/builtins.h"

namespace dtq {
namespace {

void print_formatted(Machine& machine, const Action& action, Arguments arguments) {
  write_formatted(machine.output(), *action.format, action.types, arguments, machine.strings());
}

void trace(Machine& machine, const Action& action, Arguments arguments) {
  OutputFile& output = machine.output();
  const std::size_t begin = output.text().size();
  append_traced(output.text(), action.types[0], arguments[0], machine.strings(), machine.options());
  if (action.types[0].is_string()) {
    output.mark_if_literal(begin, machine.text(arguments[0]));
  }
}

void trace_memory(Machine& machine, const Action& /*action*/, Arguments arguments) {
  // A negative count is a huge one, and so shows all.
  const auto shown = static_cast<std::size_t>(arguments.size() > 1 ? arguments[1] : -1);
  append_hex_dump(machine.output().text(), machine.text(arguments[0]).substr(0, shown));
}

void print_object(Machine& machine, const Action& action, Arguments arguments) {
  append_object(machine.output().text(), action.types[1], arguments[0], machine.text(arguments[1]),
                machine.options().print_size);
}

void reopen(Machine& machine, const Action& action, Arguments arguments) {
  std::string path;
  append_formatted(path, *action.format, action.types, arguments, machine.strings());
  machine.output().flush();
  try {
    machine.output().redirect(path);
  } catch (const Error& error) {
    throw Fault{FaultKind::illegal_operation, 0, error.what()};
  }
}

void truncate_output(Machine& machine, const Action& /*action*/, Arguments /*arguments*/) {
  machine.output().truncate();
}

}  // namespace

std::vector<Builtin> output_builtins() {
  constexpr Parameter format = {Takes::format, "string", "format, ..."};
  return {
      {.name = "printf",
       .parameters = {format},
       .effect = Effect::records,
       .perform = print_formatted,
       .only_reads_text = true,
       .doc =
           "Prints as C's does, but each argument's size comes from its type, and the types are "
           "checked. Also `%S` and `%C` (escaped), `%Y` and `%T` (a `walltimestamp` as a date)."},
      {.name = "trace",
       .parameters = {{Takes::value, "", "value"}},
       .effect = Effect::records,
       .perform = trace,
       .doc = "Prints a number or a string, or a struct as a hexadecimal dump."},
      {.name = "tracemem",
       .parameters = {{Takes::address, "void *", "address"},
                      {Takes::byte_count, "size_t", "size"},
                      optional(typed("size_t", "shown"))},
       .effect = Effect::records,
       .perform = trace_memory,
       .doc = "Dumps `size` bytes, which is a constant, or only the first `shown` of them."},
      {.name = "print",
       .parameters = {{Takes::pointee, "T *", "pointer"}},
       .effect = Effect::records,
       .perform = print_object,
       .doc = "Prints what the pointer points to, with the name and type of each member that is "
              "not zero."},
      {.name = "freopen",
       .parameters = {format},
       .effect = Effect::destructive,
       .perform = reopen,
       .doc = "Sends further output to a file, which it empties. With `\"\"`, goes back."},
      {.name = "ftruncate",
       .effect = Effect::manages,
       .perform = truncate_output,
       .doc = "Empties the output, if that is a file."},
  };
}

}  // namespace dtq
