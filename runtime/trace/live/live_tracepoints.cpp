#include "runtime/trace/live/live_tracepoints.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/base/error.h"
#include "runtime/base/spelling.h"

namespace dtq::live {
namespace {

// argN is the Nth field.
Locate locate_in(const TracepointFormat& format, const CapturePlan& plan) {
  return [&](EventValue::Base base, std::size_t index) -> std::optional<EventValue> {
    if (base == EventValue::Base::field) {
      const auto is_it = [&](const PayloadField& field) {
        return "args->" + field.name == plan.columns[index].name;
      };
      index = std::ranges::find_if(format.fields, is_it) - format.fields.begin();
    }
    if (index >= format.fields.size() || format.fields[index].is_text()) {
      return std::nullopt;
    }
    return EventValue{EventValue::Base::argument, index};
  };
}

}  // namespace

bool LiveTracepoints::discover(const ProbeName& pattern) {
  const bool names_events = pattern.provider == "sdt" || (glob_matches(pattern.provider, "event") &&
                                                          glob_matches(pattern.function, ""));
  const bool names_providers =
      std::ranges::any_of(SystemTracepoints::candidates(), [&](const TracepointName& candidate) {
        return glob_matches(pattern.provider, std::string(candidate.provider));
      });
  if (!names_events && !names_providers) {
    return false;
  }
  try {
    if (!tracefs_) {
      tracefs_.emplace();
    }
  } catch (const Error&) {
    // `read:entry` may well mean no tracepoint, and vminfo's faults need none.
    if (pattern.provider.empty() || pattern.provider == "vminfo") {
      return false;
    }
    throw;
  }
  if (names_events) {
    offer_events(pattern);
  }
  if (names_providers && !system_) {
    offer_providers();
  }
  return system_ && !pattern.provider.empty() && system_->may_yet_offer(pattern);
}

void LiveTracepoints::offer_events(const ProbeName& pattern) {
  const Enabling enabling = {pattern};
  for (const Tracefs::Name& name : tracefs_->names()) {
    const Probe probe = {{"event", name.first, "", name.second}};
    const TracepointFormat* format =
        enabling.matches(probe) && !catalogue_->find(probe.name) ? tracefs_->format(name) : nullptr;
    if (format != nullptr) {
      events_[offer_event(*catalogue_, name.first, name.second, all_fields(*format), *context_)] =
          format;
    }
  }
}

void LiveTracepoints::offer_providers() {
  std::vector<const TracepointFormat*> formats;
  for (const TracepointName& candidate : SystemTracepoints::candidates()) {
    const TracepointFormat* format =
        tracefs_->format({std::string(candidate.group), std::string(candidate.name)});
    if (format != nullptr && std::ranges::count(formats, format) == 0) {
      formats.push_back(format);
    }
  }
  system_.emplace(*catalogue_, formats, facts_, *context_);
}

LiveTracepoints::Route& LiveTracepoints::route_for(const TracepointFormat& format,
                                                   Request& request) {
  const std::size_t index =
      std::ranges::find(request.tracepoints, &format, &TracepointRequest::format) -
      request.tracepoints.begin();
  if (index == routes_.size()) {
    request.tracepoints.push_back({&format});
    routes_.emplace_back();
  }
  return routes_[index];
}

void LiveTracepoints::start(ProbeFilter& filter, const Captures& captures, Request& request) {
  writer_.emplace(filter);
  const auto add_wish = [&](const Route& route, const Wish& more, bool in_any_task) {
    TracepointRequest& tracepoint = request.tracepoints[&route - routes_.data()];
    Wish wish = tracepoint.capture;
    merge(wish, more);
    tracepoint.capture = *wish;
    tracepoint.in_any_task |= in_any_task;
  };
  for (const auto& [probe, format] : events_) {
    if (filter[probe].is_enabled) {
      Route& route = route_for(*format, request);
      route.event_probe = probe;
      route.columns.bind_names(all_fields(*format), filter, probe);
      route.columns.bind_positions(format->fields, filter, probe);
      add_wish(route, captures.wish_for({&probe, 1}, locate_in(*format, filter.plan())), false);
    }
  }
  if (!system_) {
    return;
  }
  system_->start(filter);
  for (const SystemTracepoints::Tracepoint& tracepoint : system_->chosen()) {
    if (tracepoint.is_needed) {
      Route& route = route_for(*tracepoint.format, request);
      route.system = &tracepoint;
      add_wish(route, captures.wish_for(tracepoint.probes), tracepoint.in_any_task);
    }
  }
}

void LiveTracepoints::finish(TraceReport& report) const {
  if (const std::size_t count = system_ ? system_->unfinished_io() : 0; count > 0) {
    report.add_notice(Notice::remark(
        "io-unfinished", "the kernel did not show the end of {}, which may still be under way",
        counted(count, "I/O")));
  }
}

void LiveTracepoints::fire(const Event& event, const Moment& moment, Batch& batch) {
  const Route& route = routes_[event.header.number];
  const std::string_view payload = event.part(payload_part).value_or("");
  const bool is_traced = event.header.pid >= 0;
  if (route.event_probe && is_traced && writer_->fire(*route.event_probe, moment, batch)) {
    route.columns.set(payload, batch);
  }
  if (route.system != nullptr) {
    SystemTracepoints::fire(*route.system, payload, moment, batch);
  }
}

}  // namespace dtq::live
