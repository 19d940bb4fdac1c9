#pragma once

#include <cstdint>
#include <vector>

#include "runtime/symbols/mapping.h"

namespace dtq::symbols {

// The executable mappings in /proc/PID/maps. None if the process is gone, or is not ours to see.
std::vector<Mapping> read_process_maps(std::int32_t pid);

}  // namespace dtq::symbols
