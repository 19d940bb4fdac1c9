// What `dtq record` captures of running processes when it is given no script.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "driver/session/session.h"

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

using PlanWidener = std::function<void(CapturePlan&)>;

// Gives what adds to a plan all that those probes carry. The session's script must be compiled
// again afterwards. Throws Error.
PlanWidener plan_whole_probes(Session& session, const std::vector<std::string>& options,
                              const std::vector<ProbeName>& patterns);

// For RecordingOptions.
RecordingAdvice default_recording_advice();

}  // namespace dtq
