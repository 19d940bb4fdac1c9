#pragma once

#include <memory>
#include <vector>

#include "runtime/sources/source.h"

namespace dtq {

// Several traces as one, in time order; of events with the same time, those of the earlier trace
// come first. Each trace's threads keep their own `self->` variables. Throws Error unless all of
// the traces have timestamps or none has, in which case they follow one another.
std::unique_ptr<Source> merge_sources(std::vector<std::unique_ptr<Source>> sources,
                                      TraceReport& report);

}  // namespace dtq
