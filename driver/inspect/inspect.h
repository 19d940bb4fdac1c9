// The work that runs no script.
#pragma once

#include <dtq/dtq.h>

#include <span>

#include "driver/session/trace.h"
#include "runtime/base/output/output_file.h"

namespace dtq {

// Reads the trace, and tells its format, time span, processes, probes and losses.
std::string summarise_trace(Trace& trace);

// The probes that any of the descriptions matches, as `-l` prints them.
std::string probe_list(const Catalogue& catalogue, std::span<const Enabling> enablings,
                       bool with_fields);

// Reads the trace, and prints a line for each firing of a probe that matches one of the patterns.
void dump_events(Trace& trace, const std::vector<ProbeName>& patterns, DumpFormat format,
                 OutputFile& output);

}  // namespace dtq
