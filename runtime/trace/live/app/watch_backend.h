// The back end for a run that needs nothing of the kernel, since its events come from the programs
// themselves. It only starts the command and sees when all has ended, so it works where ptrace is
// forbidden, or under a debugger, and never makes a program wait.
#pragma once

#include <memory>

#include "runtime/trace/live/backend.h"

namespace dtq::live {

// The target has a pid. For a command, dtq's process adopts orphans while this lives, and takes
// each child that it gains in that time for one of them.
std::unique_ptr<Backend> make_watch_backend(const Target& target);

}  // namespace dtq::live
