// What a recording's description says that it holds, in the pipeline's terms.
#pragma once

#include <string>

#include "runtime/abi/capture_plan.h"
#include "runtime/trace/formats/perf_data/description.h"
#include "runtime/trace/formats/perf_data/event_table.h"
#include "runtime/trace/formats/perf_data/prelude.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq::perf {

bool has_kernel_stack(const OpenedEvent& event);
bool has_user_chain(const OpenedEvent& event);
// Whether its samples have the registers and the stack's bytes, of a machine that dtq can unwind.
bool has_user_copy(const OpenedEvent& event, const Description& description);

// The types are in the order of the description's events.
Contents contents_of(const std::string& name, const Description& description,
                     const EventTable& table, const Prelude& prelude, TraceReport& report);

// Tells of the events that were not recorded whenever they happened, in all processes, for the
// whole run.
void explain_coverage(const Description& description, const Contents& contents,
                      const CapturePlan& plan, TraceReport& report);

}  // namespace dtq::perf
