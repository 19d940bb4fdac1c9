// The `report` section: all that the recorder had to say of its source, up to that point.
#pragma once

#include <string>
#include <string_view>

#include "runtime/trace/model/trace_report.h"

namespace dtq::recording {

std::string encode(const TraceReport& report);
// Throws Malformed.
TraceReport decode_report(std::string_view head);

// Adds to `report` what `later` says and `earlier` did not.
void add_news(TraceReport& report, const TraceReport& earlier, const TraceReport& later);

}  // namespace dtq::recording
