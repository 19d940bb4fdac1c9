#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "runtime/trace/symbols/mapping.h"

namespace dtq::symbols {

// The executable mappings in /proc/PID/maps. None if the process is gone, or is not ours to see.
std::vector<Mapping> read_process_maps(std::int32_t pid);
std::vector<Mapping> parse_process_maps(std::string_view text);

}  // namespace dtq::symbols
