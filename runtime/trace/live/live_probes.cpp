#include "runtime/trace/live/live_probes.h"

#include "runtime/trace/live/perf/process_tree.h"

namespace dtq::live {
namespace {

// END reads it too whenever it prints, which must not make every event cost more.
bool reads_cpus(const Catalogue& catalogue, ProbeFilter& filter) {
  const CapturePlan& plan = filter.plan();
  const ColumnMask columns = plan.integer_column("cpu").mask() |
                             plan.integer_column("chip").mask() |
                             plan.integer_column("lgrp").mask();
  for (ProbeId probe = 0; probe < catalogue.size(); ++probe) {
    if (catalogue[probe].signature != catalogue.own_signature() &&
        (filter[probe].columns & columns) != 0) {
      return true;
    }
  }
  return false;
}

// `*:::*_start` would take in hundreds of tracepoints, and each app probe again as a USDT probe.
bool gives_only_an_ending(const ProbeName& pattern) {
  return pattern.provider == "*" && pattern.name.starts_with("*_");
}

}  // namespace

LiveProbes::LiveProbes(const SourceContext& context, Abilities abilities, const Target& target)
    : catalogue_(&context.catalogue),
      report_(&context.report),
      abilities_(std::move(abilities)),
      context_(EventDetails::context(abilities_)),
      symbolizer_(symbols::Processes::live, context.report),
      tracker_(context.catalogue, context.strings, context_),
      calls_(context.catalogue, context_, tracker_),
      snapshots_(context.catalogue, context_),
      tasks_(snapshots_, tracker_, symbolizer_, abilities_, target),
      samples_(context.catalogue, context_, abilities_),
      tracepoints_(context.catalogue, context_,
                   {.is_system_wide = !target.pid && is_in_first_pid_namespace(),
                    .is_live = true,
                    .faults = !abilities_.lacks_perf_events}),
      user_probes_(context.catalogue, context_, target, context.report),
      app_probes_(context, context_, target),
      preloaded_(context.catalogue, context_, target, symbolizer_, context.report) {}

std::string LiveProbes::advice(std::string_view missing) const {
  return preloaded_.advice(missing).value_or(abilities_.advice(missing));
}

bool LiveProbes::discover(const ProbeName& pattern) {
  if (const bool may_appear = app_probes_.discover(pattern); pattern.provider == "app") {
    return may_appear;
  }
  preloaded_.discover(pattern);
  samples_.discover(pattern);
  if (!abilities_.has_bpf() || gives_only_an_ending(pattern)) {
    return false;
  }
  const bool awaits_interrupts = tracepoints_.discover(pattern);
  return user_probes_.discover(pattern) || awaits_interrupts;
}

void LiveProbes::start(ProbeFilter& filter, Request& request) {
  const Captures captures(*catalogue_, filter.plan());
  details_.emplace(symbolizer_, filter.plan(), request);
  if (details_->is_needed()) {
    tracker_.set_circumstances(&*details_);
  }
  request.cpus = reads_cpus(*catalogue_, filter);
  preloaded_.start(filter, app_probes_, request);
  calls_.start(filter, captures, request);
  tasks_.start(filter, captures, request);
  if (abilities_.has_bpf() && request.switches) {
    audit_.emplace(request.wakeups.has_value());
  }
  samples_.start(filter, captures, request);
  tracepoints_.start(filter, captures, request);
  user_probes_.start(filter, captures, request);
  app_probes_.start(filter);
}

void LiveProbes::finish() {
  tracepoints_.finish(*report_);
  if (audit_) {
    audit_->finish(*report_);
  }
  user_probes_.finish();
  app_probes_.finish();
  preloaded_.finish();
}

void LiveProbes::fire_due(EventQueue& queue, Batch& batch, Time origin) {
  // The handlers are done with the last batch.
  symbolizer_.forget_before(queue.sorter().watermark());
  queue.sorter().release([&](Time time, std::string_view bytes) {
    Event event(bytes);
    event.header.time = std::max(time, origin);
    if (details_->is_needed()) {
      details_->set_event(event, bytes, calls_.argument_vector_of(event));
    }
    if (audit_ && audit_->lacks_switch_in(event)) [[unlikely]] {
      // Late, but on-cpu and off-cpu then still alternate.
      tracker_.switched_in(tasks_.moment_of(event, batch), std::nullopt, batch);
    }
    fire(event, batch);
    return !batch.is_full();
  });
}

void LiveProbes::fire(const Event& event, Batch& batch) {
  switch (event.header.kind) {
    case call_entry:
      return calls_.enter(event, tasks_.moment_of(event, batch), batch);
    case call_return:
      return calls_.leave(event, tasks_.moment_of(event, batch), batch);
    case counter_sampled:
      return samples_.fire(event, tasks_.moment_of(event, batch), batch);
    case tracepoint_hit:
      return tracepoints_.fire(event, tasks_.moment_of(event, batch), batch);
    case user_probe_hit:
      if (const user::Site& site = user_probes_.site_of(event);
          site.is_return && details_->wants_user_stacks()) {
        details_->set_returning_function(site.probe);
      }
      return user_probes_.fire(event, tasks_.moment_of(event, batch), batch);
    case app_probe_hit:
      return app_probes_.fire(event, tasks_.moment_of(event, batch), batch);
    default:
      preloaded_.follow(event);
      return tasks_.fire(event, batch);
  }
}

}  // namespace dtq::live
