// Running processes, as a source.
#pragma once

#include <unistd.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runtime/trace/model/source.h"

namespace dtq {

// At most one of a command, a pid and a cgroup. With none, the whole system.
struct LiveTarget {
  std::optional<std::string> command = {};
  std::optional<std::int32_t> pid = {};
  // Processes that are traced beside `pid`, which is `$target`.
  std::vector<std::int32_t> other_pids = {};
  // A folder of the cgroup2 file system, or a path within that as /proc/PID/cgroup gives it.
  std::optional<std::string> cgroup = {};
  // The run ends this long after it began, as it would at a request to stop.
  std::optional<Time> duration = {};
  // The command's standard output.
  int command_output = STDOUT_FILENO;
};

// It has no probes until a description asks for them; see Discovery. So a script that needs only
// the clock needs no privilege. Throws Error.
std::unique_ptr<Source> open_live(const LiveTarget& target, const SourceContext& context);

}  // namespace dtq
