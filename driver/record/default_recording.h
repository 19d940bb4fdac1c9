// The steps of a run that makes a recording, with a script or without one. Each throws Error.
#pragma once

#include <dtq/dtq.h>

#include "driver/session/session.h"

namespace dtq {

// They become part of a script's text.
void require_valid(const RecordingExtras& extras);

// System calls with their paths, as much of proc and sched as the back end has, and a target's app
// probes. `request` has options and no script.
CapturePlan plan_default_recording(Session& session, CompileRequest request,
                                   const RecordingExtras& extras);

// `origin`, with the recording attached.
EventOrigin recorded(EventOrigin origin, RecordingOptions recording, bool has_script);

// A description without a clause stands for its probes with all that they carry.
void compile_for_recording(Session& session, CompileRequest request);

// All of a trace, or the default recording of running processes. `request` has only options.
void record_without_script(Session& session, const CompileRequest& request,
                           const RecordingExtras& extras);

}  // namespace dtq
