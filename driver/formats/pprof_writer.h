#pragma once

#include "driver/formats/weighed_stacks.h"

namespace dtq {

// A gzipped profile.proto, with a sample type for each of `all`. Throws Error if a weight does not
// fit in 64 bits.
void write_pprof(std::vector<WeighedStacks>&& all, OutputFile& output, const Messenger& messenger);

}  // namespace dtq
