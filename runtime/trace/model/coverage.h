// Whether what a trace does not cover is something that the script asks about.
#pragma once

#include "runtime/trace/model/notice.h"
#include "runtime/trace/model/probe_filter.h"

namespace dtq {

// For when the whole trace has been read.
bool hides_events(Bearing bearing, const Catalogue& catalogue, ProbeFilter& filter);

}  // namespace dtq
