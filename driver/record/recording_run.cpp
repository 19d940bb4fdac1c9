#include "driver/record/recording_run.h"

#include <algorithm>

#include "compiler/check/tree.h"
#include "driver/record/open_plan.h"

namespace dtq {

EventOrigin recorded(EventOrigin origin, RecordingOptions recording, bool has_script) {
  if (recording.path == "-") {
    origin.live.command_output = STDERR_FILENO;
  }
  if (has_script) {
    recording.advice = {
        {"", "it has only what its script needed; record again with a script that uses this"}};
  } else if (origin.traces.empty() && !origin.open_source) {
    recording.advice = default_recording_advice();
  }
  origin.recording = std::move(recording);
  return origin;
}

void compile_for_recording(Session& session, CompileRequest request) {
  std::vector<ProbeName> bare;
  request.silences_bare_clauses = true;
  request.review = [&](const tree::Script& script, CapturePlan& /*plan*/) {
    for (const tree::Clause& clause : script.clauses) {
      if (clause.is_bare) {
        std::ranges::transform(clause.descriptions, std::back_inserter(bare),
                               &tree::Description::pattern);
      }
    }
  };
  session.compile(request);
  if (!bare.empty()) {
    request.review = [widen = plan_whole_probes(session, request.options, bare)](
                         const tree::Script& /*script*/, CapturePlan& plan) { widen(plan); };
    session.compile(request);
  }
}

void record_without_script(Session& session, const CompileRequest& request,
                           const RecordingExtras& extras) {
  Trace& trace = session.trace();
  if (trace.info().is_live) {
    trace.start(plan_default_recording(session, request, extras));
  } else {
    trace.discover_all(request.options);
    trace.start(make_open_plan(trace.catalogue(), {{}}));
  }
  trace.read([](const Batch& /*batch*/) {});
  trace.finish();
}

}  // namespace dtq
