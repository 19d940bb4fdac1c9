#pragma once

#include <dtq/results.h>

namespace dtq::python {

// An aggregation as a table, with the columns that CSV has: key1, key2 and so on, a histogram's
// low and high, and value.
TableResult flatten(AggregationResult aggregation);

}  // namespace dtq::python
