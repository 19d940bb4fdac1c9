// event:::, and the providers that are made from tracepoints: io, vminfo, sysinfo, intr and
// lockstat.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "runtime/trace/live/captures.h"
#include "runtime/trace/live/event_queue.h"
#include "runtime/trace/live/tracefs.h"
#include "runtime/trace/providers/event_provider.h"
#include "runtime/trace/providers/system_tracepoints.h"

namespace dtq::live {

class LiveTracepoints {
 public:
  LiveTracepoints(Catalogue& catalogue, const Signature& context, const SystemFacts& facts)
      : catalogue_(&catalogue), context_(&context), facts_(facts) {}

  // As Discovery::discover. Only a description that names one of these providers needs tracefs.
  bool discover(const ProbeName& pattern);
  void start(ProbeFilter& filter, const Captures& captures, Request& request);
  void fire(const Event& event, const Moment& moment, Batch& batch);
  void finish(TraceReport& report) const;

 private:
  struct Route {
    std::optional<ProbeId> event_probe;
    PayloadColumns columns;
    const SystemTracepoints::Tracepoint* system = nullptr;
  };

  void offer_events(const ProbeName& pattern);
  void offer_providers();
  Route& route_for(const TracepointFormat& format, Request& request);

  Catalogue* catalogue_;
  const Signature* context_;
  SystemFacts facts_;
  std::optional<Tracefs> tracefs_;
  std::map<ProbeId, const TracepointFormat*> events_;
  std::optional<SystemTracepoints> system_;
  std::optional<RowWriter> writer_;
  // As the request's tracepoints.
  std::vector<Route> routes_;
};

}  // namespace dtq::live
