#pragma once

#include <dtq/results.h>

#include <cstddef>
#include <string>
#include <vector>

#include "driver/view/call_tree.h"
#include "runtime/base/output/json.h"

namespace dtq::view {

// Of any table on the page.
inline constexpr std::size_t most_rows = 10'000;

// As the page shows them. A stack has a line for each frame.
std::string value_text(const Value& value);
// On one line, for a legend.
std::string key_text(const std::vector<Value>& keys);

// Only amounts that add up make a flame graph.
bool has_flame(const AggregationResult& aggregation);
// The keys that are no stacks are its outermost frames. It takes about `budget` bytes as JSON.
CallTree flame_of(const AggregationResult& aggregation, std::size_t budget);

// The members of `Table` in page/charts.d.ts that tell of the aggregation itself. If its rows do
// not fit in the budget, those with the least values are left out.
void add_table_members(Json& json, const AggregationResult& aggregation, std::size_t budget);

}  // namespace dtq::view
