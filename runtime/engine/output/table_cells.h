// A table's numbers as people read them.
#pragma once

#include <dtq/results.h>

#include <string>

#include "runtime/abi/program.h"

namespace dtq {

// How many decimals a plain column needs for this value: two, or more to show three digits, but
// none that would only be a 0.
int decimals_for(const Value& value);

// "10.7ms", "1.50KiB", "12.3%" or "42". `decimals` is for a column that does not say how many.
std::string number_text(const Value& number, const ColumnSpec& column, int decimals);

}  // namespace dtq
