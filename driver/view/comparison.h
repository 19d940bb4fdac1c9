// What the page of `dtq view OLD NEW` has beside the new trace.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "driver/check/difference.h"
#include "driver/view/aggregation_units.h"
#include "driver/view/trace_digest.h"

namespace dtq::view {

// The page draws none of the old trace's slices.
inline constexpr std::size_t old_slice_budget = 10'000;

struct Comparison {
  TraceDigest& old_trace;
  // What the script finds, if there is one.
  std::vector<check::Difference> differences = {};
  AggregationUnits units = {};

  // As `ComparisonData` in page/charts.d.ts.
  void write_json(Json& json, std::size_t budget) const;
};

}  // namespace dtq::view
