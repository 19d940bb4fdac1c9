// Finds the begin event that belongs to each end event, so that a span's length is known at its
// start.
#pragma once

#include "runtime/base/ordering/spilling_sorter.h"

namespace dtq::chrome {

// Moves the Steps of B, E, b and e events from one sorter to the other. Their rank is their place
// in the file.
void pair_events(SpillingSorter& unpaired, SpillingSorter& paired);

}  // namespace dtq::chrome
