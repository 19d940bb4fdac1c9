// All the probes of running processes: offers them, says what they need, and fires them.
#pragma once

#include <optional>

#include "runtime/trace/live/app/app_probes.h"
#include "runtime/trace/live/event_details.h"
#include "runtime/trace/live/live_calls.h"
#include "runtime/trace/live/live_samples.h"
#include "runtime/trace/live/live_tasks.h"
#include "runtime/trace/live/live_tracepoints.h"
#include "runtime/trace/live/preload/preloaded_probes.h"
#include "runtime/trace/live/switch_audit.h"
#include "runtime/trace/live/user/user_probes.h"
#include "runtime/trace/model/source.h"

namespace dtq::live {

class LiveProbes {
 public:
  // Adds syscall, proc and sched to the catalogue. The others wait for discover().
  LiveProbes(const SourceContext& context, Abilities abilities, const Target& target);

  const Abilities& abilities() const { return abilities_; }
  const LiveTasks& tasks() const { return tasks_; }
  symbols::Symbolizer& symbolizer() { return symbolizer_; }

  AppProbes& app_probes() { return app_probes_; }

  // As in Source.
  std::string advice(std::string_view missing) const;
  // As in Discovery.
  bool discover(const ProbeName& pattern);
  void start(ProbeFilter& filter, Request& request);

  // Fires the queue's events that are due, until the batch is full. Those that came while
  // the back end was attaching count as of `origin`.
  void fire_due(EventQueue& queue, Batch& batch, Time origin);
  void finish();

 private:
  void fire(const Event& event, Batch& batch);

  Catalogue* catalogue_;
  TraceReport* report_;
  Abilities abilities_;
  Signature context_;
  symbols::Symbolizer symbolizer_;
  TaskTracker tracker_;
  LiveCalls calls_;
  SnapshotProvider snapshots_;
  LiveTasks tasks_;
  LiveSamples samples_;
  LiveTracepoints tracepoints_;
  UserProbes user_probes_;
  AppProbes app_probes_;
  PreloadedProbes preloaded_;
  std::optional<EventDetails> details_;
  std::optional<SwitchAudit> audit_;
};

}  // namespace dtq::live
