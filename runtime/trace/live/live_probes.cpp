#include "runtime/trace/live/live_probes.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <utility>

#include "runtime/abi/capture_plan.h"
#include "runtime/abi/catalogue.h"
#include "runtime/base/input/scanning.h"
#include "runtime/base/spelling.h"
#include "runtime/trace/live/captures.h"
#include "runtime/trace/live/event_queue.h"
#include "runtime/trace/live/perf/process_tree.h"
#include "runtime/trace/live/user/site_finder.h"
#include "runtime/trace/model/notice.h"
#include "runtime/trace/model/trace_report.h"
#include "runtime/trace/providers/row_writer.h"

namespace dtq::live {
namespace {

// END reads it too whenever it prints, which must not make every event cost more.
bool reads_cpus(RowWriter& rows) {
  const Catalogue& catalogue = rows.source().catalogue;
  const ColumnMask columns =
      rows.column("cpu").mask() | rows.column("chip").mask() | rows.column("lgrp").mask();
  for (ProbeId probe = 0; probe < catalogue.size(); ++probe) {
    if (catalogue[probe].signature != catalogue.own_signature() &&
        (rows.filter()[probe].columns & columns) != 0) {
      return true;
    }
  }
  return false;
}

// `*:::*_start` would take in hundreds of tracepoints, and each app probe again as a USDT probe.
bool gives_only_an_ending(const ProbeName& pattern) {
  return pattern.provider == "*" && pattern.name.starts_with("*_");
}

// A kernel without NUMA has no nodes, which is to say one.
Contents::CpuPlace place_of(std::int32_t cpu) {
  Contents::CpuPlace place = {0, std::nullopt};
  const std::filesystem::path folder = fmt::format("/sys/devices/system/cpu/cpu{}", cpu);
  if (Word chip = 0; std::ifstream(folder / "topology/physical_package_id") >> chip) {
    place.chip = chip;
  }
  std::error_code ignored;
  for (const auto& item : std::filesystem::directory_iterator(folder, ignored)) {
    if (const std::string name = item.path().filename(); name.starts_with("node")) {
      place.node = parse_word(name.substr(std::strlen("node")));
    }
  }
  return place;
}

}  // namespace

void describe_live_trace(const Abilities& abilities, const Target& target, Contents& contents) {
  contents.name = EventQueue::input_name;
  contents.info.backend = abilities.has_bpf() ? "BPF" : "ptrace";
  contents.arrival = Arrival::promised;
  contents.window = std::size_t{512} << 20;
  contents.late_cause = EventQueue::late_cause;
  contents.calls.numbered = {true, true};
  contents.tasks = {.forks = true,
                    .names = true,
                    .exec_paths = true,
                    .execs = true,
                    .exec_failures = true,
                    .exits = true,
                    .signals_sent = true,
                    .signals_handled = true,
                    .switches_out = abilities.has_switches(),
                    .switches_in = abilities.has_switches(),
                    .wakeups = abilities.has_bpf(),
                    .is_system_wide = target.is_whole_system() && is_in_first_pid_namespace(),
                    .sees_last_switch = abilities.has_bpf()};
  contents.has_cpu = contents.has_nodes = contents.has_chips = contents.has_user_stacks = true;
  contents.has_stacks = abilities.has_bpf();
  contents.place_of = place_of;
}

LiveProbes::LiveProbes(Router& router, Contents& contents, Abilities abilities,
                       const Target& target, const Options& options)
    : router_(&router),
      contents_(&contents),
      abilities_(std::move(abilities)),
      target_(target),
      snapshots_(router.rows()),
      samples_(contents, router.samples(), abilities_),
      tracepoints_(contents),
      functions_(router.rows(), options),
      user_probes_(router.rows(), target),
      app_probes_(router.rows(), target, options),
      preloaded_(router.rows(), target, router.symbolizer()) {}

std::string LiveProbes::advice(std::string_view missing) const {
  if (const std::optional<std::string> hint = user_probes_.advice(missing)) {
    return *hint;
  }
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
  tracepoints_.discover(pattern);
  functions_.discover(pattern);
  const bool awaits_interrupts = router_->discover(pattern) && !pattern.provider.empty();
  return user_probes_.discover(pattern) || awaits_interrupts;
}

void LiveProbes::discover_field(std::string_view path) {
  if (path == every_call) {
    return;
  }
  functions_.discover_field(path);
  if (path != every_field) {
    app_probes_.discover_field(path);
  }
}

void LiveProbes::start(Request& request) {
  RowWriter& rows = router_->rows();
  const Captures captures(rows.source().catalogue, rows.plan());
  request.credentials = router_->details().wants_credentials();
  request.cgroups = router_->details().wants_cgroups();
  request.mappings = router_->details().wants_user_stacks() || rows.plan().reads_symbols;
  request.source_lines = rows.plan().reads_lines;
  request.cpus = reads_cpus(rows);
  request.sockets = snapshots_.wants_sockets() || router_->tcp().is_wanted();
  preloaded_.start(app_probes_, request);
  contents_->wants_code = request.mappings;
  request_calls(*router_, captures, request);
  request_tasks(rows, captures, request);
  request.may_tally_calls = rows.plan().order == EventOrder::any && !rows.plan().reads_timestamp &&
                            !request.cpus && !request.credentials && !request.cgroups;
  if (abilities_.has_bpf() && request.switches) {
    audit_.emplace(request.wakeups.has_value());
  }
  samples_.start(captures, request);
  tracepoints_.start(*router_, captures, request);
  functions_.start(captures, request);
  user_probes_.start(captures, request);
  // A script that has probes in the processes' own code may use those instead.
  if (request.site_source == nullptr) {
    preloaded_.tell_of_obstacles();
  }
  app_probes_.start();
}

void LiveProbes::finish() {
  TraceReport& report = router_->rows().source().report;
  if (const std::size_t count = router_->io().unfinished(); count > 0) {
    report.add_notice(Notice::remark(
        "io-unfinished", "the kernel did not show the end of {}, which may still be under way",
        counted(count, "I/O")));
  }
  if (audit_) {
    audit_->finish(report);
  }
  user_probes_.finish();
  app_probes_.finish();
  preloaded_.finish();
}

void LiveProbes::fire_other(const Event& event, Time time) {
  if (audit_ && audit_->lacks_switch_in(event)) [[unlikely]] {
    // Late, but on-cpu and off-cpu then still alternate.
    router_->tracker().switched_in(router_->enter(event, time), std::nullopt);
  }
  if (event.header.kind == user_probe_hit) {
    const Moment moment = router_->enter(event, time);
    if (const user::Site& site = user_probes_.site_of(event);
        site.is_return && router_->details().wants_user_stacks()) {
      router_->details().set_returning_function(site.probe);
    }
    user_probes_.fire(event, moment);
  } else if (event.header.kind == app_probe_hit) {
    app_probes_.fire(event, router_->enter(event, time));
  } else if (event.header.kind == function_hit) {
    functions_.fire(event, router_->enter(event, time));
  } else if (event.header.kind == socket_seen) {
    const Moment moment = router_->enter(event, time);
    snapshots_.fire_socket(event, moment);
    router_->tcp().on_socket(event, moment);
  } else if (event.header.kind == task_found) {
    fire_found(event, time);
  } else if (event.header.kind != tally_closed) {
    if (event.header.kind == task_forked && event.id(0) == event.id(1)) {
      user_probes_.note_child_of(event.header.pid);
    }
    preloaded_.follow(event);
    router_->fire(event, time);
  }
}

// What a process has already is in /proc.
void LiveProbes::fire_found(const Event& event, Time time) {
  const std::size_t known = router_->tracker().process_count();
  router_->fire(event, time);
  const std::int32_t pid = event.header.pid;
  user_probes_.note_child_of(event.id(0));
  if (router_->tracker().process_count() > known) {
    snapshots_.found(router_->enter(event, time),
                     pid == getpid() || (target_.command != nullptr && pid == target_.pid));
    if (contents_->wants_code) {
      router_->symbolizer().read_mappings(pid);
    }
  }
}

}  // namespace dtq::live
