// Attaching to threads, which run on.
#pragma once

#include <vector>

#include "runtime/trace/live/backend.h"
#include "runtime/trace/live/perf/process_tree.h"
#include "runtime/trace/live/ptrace/mailbox.h"

namespace dtq::live {

// Makes the calling thread the tracer of the target, and returns the threads that it has attached
// to. The kernel attaches those that they create. Throws Error.
std::vector<TaskId> seize(const Target& target, bool has_filter, Mailbox& mailbox);

}  // namespace dtq::live
