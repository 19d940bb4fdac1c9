// All the probes of running processes: offers them, says what they need, and fires those that no
// recording has.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runtime/abi/probe.h"
#include "runtime/base/word.h"
#include "runtime/trace/live/abilities.h"
#include "runtime/trace/live/app/app_probes.h"
#include "runtime/trace/live/backend.h"
#include "runtime/trace/live/fbt/function_probes.h"
#include "runtime/trace/live/live_samples.h"
#include "runtime/trace/live/live_tracepoints.h"
#include "runtime/trace/live/preload/preloaded_probes.h"
#include "runtime/trace/live/request.h"
#include "runtime/trace/live/switch_audit.h"
#include "runtime/trace/live/user/user_probes.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/model/event_kinds.h"
#include "runtime/trace/providers/router.h"
#include "runtime/trace/providers/snapshot_provider.h"

namespace dtq::live {

// What a live trace holds, apart from what descriptions ask for.
void describe_live_trace(const Abilities& abilities, const Target& target, Contents& contents);

class LiveProbes {
 public:
  LiveProbes(Router& router, Contents& contents, Abilities abilities, const Target& target,
             const Options& options);

  const Abilities& abilities() const { return abilities_; }
  AppProbes& app_probes() { return app_probes_; }

  // As in Source.
  std::string advice(std::string_view missing) const;

  // As in Discovery.
  bool discover(const ProbeName& pattern);
  void discover_field(std::string_view path);

  // After the router has started.
  void start(Request& request);

  // As in Router.
  [[gnu::always_inline]] void fire(const Event& event, Time time) {
    if ((event.header.kind == call_entry || event.header.kind == call_return) && !audit_)
        [[likely]] {
      router_->fire(event, time);
    } else {
      fire_other(event, time);
    }
  }

  void finish();

 private:
  void fire_other(const Event& event, Time time);
  void fire_found(const Event& event, Time time);

  Router* router_;
  Contents* contents_;
  Abilities abilities_;
  Target target_;
  SnapshotProvider snapshots_;
  LiveSamples samples_;
  LiveTracepoints tracepoints_;
  FunctionProbes functions_;
  UserProbes user_probes_;
  AppProbes app_probes_;
  PreloadedProbes preloaded_;
  std::optional<SwitchAudit> audit_;
};

}  // namespace dtq::live
