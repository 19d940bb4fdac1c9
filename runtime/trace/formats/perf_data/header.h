#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "runtime/base/input/input.h"
#include "runtime/trace/formats/perf_data/description.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq::perf {

// Whether this is the start of a recording, including one of a kind that read_header() refuses.
bool has_magic(std::string_view head);

// Reads the header and, in a file, the sections that it points to. Leaves `input` at the first
// record, and returns the offset at which the records end, if that is known. Throws Error.
std::optional<std::uint64_t> read_header(Input& input, Description& description,
                                         TraceReport& report);

}  // namespace dtq::perf
