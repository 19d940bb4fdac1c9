#pragma once

#include <string_view>
#include <vector>

#include "runtime/abi/capture_plan.h"

namespace dtq {

// A plan for all that the probes which match any of `patterns` carry, with any field that a source
// adds later.
CapturePlan make_open_plan(const Catalogue& catalogue, const std::vector<ProbeName>& patterns);

// The field's column, which is added if the plan lacks it. Throws Error if there is no room.
Column add_column(CapturePlan& plan, const Field& field);

// Gives extra columns to the fields whose names begin so, once the plan has all its own. The prefix
// must be a literal.
void open_plan_to(CapturePlan& plan, std::string_view prefix);

// Adds all that `more` wants, without moving the plan's own columns. Throws Error.
void widen_plan(CapturePlan& plan, const CapturePlan& more);

}  // namespace dtq
