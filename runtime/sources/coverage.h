// Whether what a trace does not cover is something that the script asks about.
#pragma once

#include "runtime/sources/notice.h"
#include "runtime/sources/probe_filter.h"

namespace dtq {

// For when the whole trace has been read.
bool hides_events(Bearing bearing, const Catalogue& catalogue, ProbeFilter& filter);

}  // namespace dtq
