// The kernel's tracepoints of devices, memory, interrupts and locks for which a provider has a use.
// No kernel has them all.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace dtq {

struct KnownTracepoint {
  std::string_view provider;
  std::string_view group;
  std::string name;
};

const std::vector<KnownTracepoint>& known_tracepoints();

}  // namespace dtq
