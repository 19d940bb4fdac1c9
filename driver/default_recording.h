// What `dtq record` captures of running processes when it is given no script.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "driver/session.h"

namespace dtq {

struct RecordingExtras {
  bool stacks = false;
  // The N of profile-N.
  std::optional<std::string> sample_rate = {};
  // Descriptions of further probes.
  std::vector<std::string> probes = {};
};

// System calls with their paths, as much of proc and sched as the back end has, and a target's app
// probes. `request` has options and no script. Throws Error.
CapturePlan plan_default_recording(Session& session, CompileRequest request,
                                   const RecordingExtras& extras);

// The field's column, which is added if the plan lacks it. Throws Error if there is no room.
Column add_column(CapturePlan& plan, const Field& field);

// For RecordingOptions.
RecordingAdvice default_recording_advice();

}  // namespace dtq
