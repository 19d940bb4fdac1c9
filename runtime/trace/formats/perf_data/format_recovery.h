// perf writes the formats of a file's tracepoints last, so a file that is cut short, or whose perf
// was killed, has samples with nothing to say what they are. Those of raw_syscalls can be told by
// their content.
#pragma once

#include <cstdint>

#include "runtime/base/input/input.h"
#include "runtime/trace/formats/perf_data/description.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq::perf {

// Adds the formats of raw_syscalls, with a notice, if they are missing and the first records, at
// `data_offset`, prove to be theirs.
void recover_formats(Input& input, std::uint64_t data_offset, Description& description,
                     TraceReport& report);

}  // namespace dtq::perf
