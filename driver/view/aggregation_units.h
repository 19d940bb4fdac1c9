// An aggregation's values have no unit in D, but the script often shows what they are.
#pragma once

#include <dtq/results.h>

#include <map>
#include <string>

#include "compiler/check/tree.h"

namespace dtq::view {

// By name, without the `@`. For a histogram, it is the unit of the buckets.
using AggregationUnits = std::map<std::string, TableResult::Unit>;

// An aggregation has nanoseconds if it gets nothing but differences of clocks and other durations,
// and otherwise what the last word of its name says.
AggregationUnits find_units(const tree::Script& script);

inline TableResult::Unit unit_of(const AggregationUnits& units, const std::string& name) {
  return units.contains(name) ? units.at(name) : TableResult::Unit::none;
}

}  // namespace dtq::view
