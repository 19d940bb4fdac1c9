// perf names the module of code that was compiled at run time after its process: `perf-4711.map`.
// No such frame would be in two runs, so for a comparison the module becomes `perf-PID.map`.
#pragma once

#include "driver/check/snapshot.h"
#include "driver/formats/weighed_stacks.h"

namespace dtq::check {

// A key stays as it is if another has taken its new name.
void rename_jit_frames(Figures& figures);
void rename_jit_frames(WeighedStacks& stacks);

}  // namespace dtq::check
