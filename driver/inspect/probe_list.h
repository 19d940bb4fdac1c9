#pragma once

#include <span>
#include <string>
#include <vector>

#include "runtime/abi/capture_plan.h"

namespace dtq {

// The probes that any of the descriptions matches.
std::vector<ProbeId> matching_probes(const Catalogue& catalogue,
                                     std::span<const Enabling> enablings);

// What `-l` prints, and with `is_verbose` what `-lv` does.
std::string list_probes(const Catalogue& catalogue, std::span<const ProbeId> probes,
                        bool is_verbose);

}  // namespace dtq
