#pragma once

#include <dtq/results.h>

#include <cstddef>
#include <string>
#include <vector>

#include "runtime/base/output/json.h"

namespace dtq::view {

// As the page shows them. A stack has a line for each frame.
std::string value_text(const Value& value);
// On one line, for a legend.
std::string key_text(const std::vector<Value>& keys);

// The members of `Table` in page/data.d.ts that tell of the aggregation itself. If its rows do not
// fit in the budget, those with the least values are left out.
void add_table_members(Json& json, const AggregationResult& aggregation, std::size_t budget);

}  // namespace dtq::view
