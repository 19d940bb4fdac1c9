// The back end that needs no privilege.
#pragma once

#include <memory>

#include "runtime/trace/live/backend.h"

namespace dtq::live {

// The target has a pid: ptrace cannot watch the whole system.
std::unique_ptr<Backend> make_ptrace_backend(const Target& target);

}  // namespace dtq::live
