#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

#include "tests/support/read_trace.h"

namespace dtq::test {

// Reads every prefix of a trace, with all its probes and these fields. Each must be refused with an
// Error or be read in time order; `check` gets the size and the result of those that are read.
// Fails if the whole trace is refused.
void read_every_prefix(std::string_view content, const std::vector<Field>& fields,
                       const std::function<void(std::size_t, const ReadTrace&)>& check);

}  // namespace dtq::test
