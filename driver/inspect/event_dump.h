// `dtq dump`.
#pragma once

#include <cstdint>
#include <vector>

#include "driver/session/trace.h"
#include "runtime/base/output/output_file.h"

namespace dtq {

enum class DumpFormat : std::uint8_t { text, json };

// Reads the trace, and prints a line for each firing of a probe that matches one of the patterns.
void dump_events(Trace& trace, const std::vector<ProbeName>& patterns, DumpFormat format,
                 OutputFile& output);

}  // namespace dtq
