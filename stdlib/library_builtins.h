// The hidden built-in functions behind the bundled libraries. Their names begin with `__`.
#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include "runtime/engine/machine.h"
#include "stdlib/builtins.h"
#include "stdlib/process_table.h"

namespace dtq {

// A part of process_builtins().
std::vector<Builtin> file_builtins();

ProcessTable& processes_of(Machine& machine);
// The process in which the probe fires. For BEGIN, END and tick-N that is dtq's own.
Process& current_process(Machine& machine);

inline Builtin hidden(std::string_view name, std::string_view result,
                      std::vector<Parameter> parameters, Word (*evaluate)(Machine&, Arguments)) {
  return {.name = name,
          .result = result,
          .parameters = std::move(parameters),
          .evaluate = evaluate,
          .is_addition = true};
}

}  // namespace dtq
