// The built-in functions behind the bundled libraries. The names of hidden ones begin with `__`.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/engine/machine.h"
#include "runtime/trace/arch/argument_types.h"
#include "stdlib/builtins.h"
#include "stdlib/process_table.h"

namespace dtq {

// Parts of process_builtins().
std::vector<Builtin> file_builtins();
std::vector<Builtin> link_builtins();
std::vector<Builtin> passing_builtins();
std::vector<Builtin> socket_end_builtins();
// A part of memory_builtins().
Builtin socket_address_builtin();

// Text that does not fit in a string ends in "...".
Word make_marked_string(Machine& machine, std::string text);

ProcessTable& processes_of(Machine& machine);
// The process in which the probe fires. For BEGIN, END and tick-N that is dtq's own.
Process& current_process(Machine& machine);
// Null if that process's descriptor is free or unknown.
OpenFile* find_file(Machine& machine, Word number);

inline Builtin hidden(std::string_view name, std::string_view result,
                      std::vector<Parameter> parameters, Word (*evaluate)(Machine&, Arguments)) {
  return {.name = name,
          .result = result,
          .parameters = std::move(parameters),
          .evaluate = evaluate,
          .is_addition = true};
}

}  // namespace dtq
