// Tracing with privileges: BPF programs filter events in the kernel and copy them into rings.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "runtime/trace/live/backend.h"

namespace dtq::live {

// Nothing if this back end can run. Otherwise a phrase that follows "needs".
std::optional<std::string> bpf_obstacle();

std::unique_ptr<Backend> make_bpf_backend(const Target& target);

}  // namespace dtq::live
