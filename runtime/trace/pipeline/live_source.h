// Running processes, as a source.
#pragma once

#include <unistd.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "runtime/trace/model/source.h"

namespace dtq {

// With neither a command nor a pid, the whole system.
struct LiveTarget {
  std::optional<std::string> command = {};
  std::optional<std::int32_t> pid = {};
  // The command's standard output.
  int command_output = STDOUT_FILENO;
};

// It has no probes until a description asks for them; see Discovery. So a script that needs only
// the clock needs no privilege. Throws Error.
std::unique_ptr<Source> open_live(const LiveTarget& target, const SourceContext& context);

}  // namespace dtq
