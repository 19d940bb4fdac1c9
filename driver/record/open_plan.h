#pragma once

#include <vector>

#include "runtime/abi/capture_plan.h"

namespace dtq {

// A plan for all that the probes which match any of `patterns` carry, with any field that a source
// adds later.
CapturePlan make_open_plan(const Catalogue& catalogue, const std::vector<ProbeName>& patterns);

}  // namespace dtq
