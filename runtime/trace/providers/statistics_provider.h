// Those probes of vminfo::: and sysinfo::: that have tracepoints of their own. As in DTrace, arg0
// is the amount by which the statistic grows. Those that count the firings of other probes, as
// readch does, are in derived_probes.h.
#pragma once

#include "runtime/trace/providers/row_writer.h"
#include "runtime/trace/providers/sample_provider.h"
#include "runtime/trace/providers/tracepoint_choice.h"

namespace dtq {

void choose_statistics(TracepointChoice& choice, RowWriter& rows, SampleProvider& samples);

}  // namespace dtq
