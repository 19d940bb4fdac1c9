// The engine's words as the values of <dtq/results.h>.
#pragma once

#include <dtq/results.h>

#include <string>

#include "runtime/abi/string_pool.h"
#include "runtime/engine/aggregations/aggregation.h"

namespace dtq {

Value plain_value(Type type, Word word, const StringPool& strings);

// Sorted as the options say.
AggregationResult plain_aggregation(const Aggregation& aggregation, const Options& options,
                                    const StringPool& strings);

// For a message: a number, a quoted string, or a stack's frames on one line.
std::string describe(const Value& value);

}  // namespace dtq
