#pragma once

#include <cstddef>

namespace dtq {

// How many threads a run may keep busy: what -j has requested, or for 0 one for each processor that
// dtq is allowed to run on.
std::size_t job_count(std::size_t requested);

}  // namespace dtq
