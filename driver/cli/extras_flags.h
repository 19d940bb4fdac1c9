#pragma once

#include "driver/cli/flag.h"
#include "driver/record/default_recording.h"

namespace dtq {

// --stacks, --samples and --probes. `extras` outlives the flags.
FlagGroup extras_flags(RecordingExtras& extras);

bool has_any(const RecordingExtras& extras);

}  // namespace dtq
