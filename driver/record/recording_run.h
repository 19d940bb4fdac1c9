// The steps of a run that makes a recording, with a script or without one.
#pragma once

#include "driver/record/default_recording.h"

namespace dtq {

// `origin`, with the recording attached.
EventOrigin recorded(EventOrigin origin, RecordingOptions recording, bool has_script);

// A description without a clause stands for its probes with all that they carry.
void compile_for_recording(Session& session, CompileRequest request);

// All of a trace, or the default recording of running processes. `request` has only options.
void record_without_script(Session& session, const CompileRequest& request,
                           const RecordingExtras& extras);

}  // namespace dtq
