#pragma once

#include <memory>
#include <vector>

#include "runtime/sources/source.h"

namespace dtq {

// Several traces as one, in time order; of events with the same time, those of the earlier trace
// come first, so traces without timestamps follow one another. Each trace's threads keep their own
// `self->` variables. Throws Error if the traces' clocks cannot be compared.
std::unique_ptr<Source> merge_sources(std::vector<std::unique_ptr<Source>> sources);

}  // namespace dtq
