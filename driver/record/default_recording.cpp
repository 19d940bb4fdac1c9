// The plan comes from a script that is compiled and never run, since the compiler knows what memory
// must be copied for a copyinstr(), and what the bundled libraries need.
#include "driver/record/default_recording.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "compiler/check/tree.h"
#include "driver/record/open_plan.h"
#include "runtime/base/error.h"
#include "runtime/trace/arch/call_arguments.h"
#include "runtime/trace/arch/syscall_table.h"

namespace dtq {
namespace {

// Each pointer that is followed to the return takes one of a thread's few slots.
constexpr std::size_t strings_kept_until_return = 2;

// The calls that have a string in a register, by which of their strings it is and by the register.
std::map<std::pair<std::size_t, std::size_t>, std::set<std::string>> calls_with_strings() {
  std::map<std::pair<std::size_t, std::size_t>, std::set<std::string>> calls;
  for (const std::string& call : SyscallTable::usual_names()) {
    std::size_t count = 0;
    for (const CallParameter& one : parameters_of(call).value_or(std::vector<CallParameter>())) {
      if (!one.type->is_string()) {
        continue;
      }
      calls[{count++, one.position}].insert(call);
      const auto narrow = find_named_argument(call, one.name, {CallConvention::Kind::narrow});
      if (narrow && narrow->position != one.position) {
        calls[{strings_kept_until_return, narrow->position}].insert(call);
      }
    }
  }
  return calls;
}

// Scripts read a path at the entry, or keep the pointer and read it at the return.
std::string path_clauses() {
  std::string text;
  for (const auto& [place, calls] : calls_with_strings()) {
    const auto [which, position] = place;
    text +=
        fmt::format("syscall::{0}:entry {{ self->path{1} = arg{2}; trace(copyinstr(arg{2})); }}\n",
                    fmt::join(calls, ":entry, syscall::"), which, position);
    if (which < strings_kept_until_return) {
      text += fmt::format("syscall::{}:return {{ trace(copyinstr(self->path{})); }}\n",
                          fmt::join(calls, ":return, syscall::"), which);
    }
  }
  return text;
}

// Where the size of an address lies in memory, as much is kept as IPv6 takes. More could be data.
constexpr std::string_view address_clauses = R"(
    syscall::connect:entry, syscall::bind:entry { trace(copyinsockaddr(arg1, arg2)); }
    syscall::sendto:entry { trace(copyinsockaddr(arg4, arg5)); }
    syscall::sendmsg:entry, syscall::sendmmsg:entry {
      trace(copyinsockaddr(*(uintptr_t *)copyin(arg1, 12), 28));
    }
    syscall::sendmmsg:entry /arg2 > 1/ { trace(copyinsockaddr(*(uintptr_t *)copyin(arg1 + 64, 12), 28)); }
    syscall::sendmmsg:entry /arg2 > 2/ { trace(copyinsockaddr(*(uintptr_t *)copyin(arg1 + 128, 12), 28)); }
    syscall::sendmmsg:entry /arg2 > 3/ { trace(copyinsockaddr(*(uintptr_t *)copyin(arg1 + 192, 12), 28)); }
    syscall::sendmmsg:entry { self->messages = arg1; }
    syscall::sendmmsg:return { trace(*(uint32_t *)copyin(self->messages + 56, 4)); }
    syscall::sendmsg:entry { trace(passed_fds()); }
    syscall::accept:entry, syscall::accept4:entry {
      self->peer = arg1;
      self->peer_size = arg2;
      trace(*(int *)copyin(arg2, 4));
    }
    syscall::accept:return, syscall::accept4:return {
      trace(*(int *)copyin(self->peer_size, 4));
      trace(copyinsockaddr(self->peer, 28));
      trace(fds[arg0].fi_peer);
    }
    syscall::getsockopt:entry { self->peer_size = arg3; }
    syscall::getsockopt:return { trace(*(int *)copyin(self->peer_size, 4)); }
)";

bool is_available(Source& source, const ProbeName& pattern) {
  try {
    source.discover(pattern);
    return true;
  } catch (const Error&) {
    return false;
  }
}

std::string default_script(Source& source, const RecordingExtras& extras) {
  std::string text = R"(
    syscall:::entry { trace(arg0 + arg1 + arg2 + arg3 + arg4 + arg5); }
    syscall:::return { trace(arg0 + arg1 + errno); }
    
    proc::: { trace(arg0 + arg1 + arg2); }
    proc:::exec { trace(copyinstr(arg0)); }
    proc:::exit { trace(curpsinfo->pr_psargs); trace(fds[0].fi_offset); trace(progenyof(1)); }
  )";
  text += path_clauses();
  text += address_clauses;
  if (is_available(source, {"sched", "", "", ""})) {
    text += "sched::: { trace(0); }\n";
  }
  if (extras.sample_rate) {
    text += fmt::format("profile-{} {{ trace(arg0 + arg1); }}\n", *extras.sample_rate);
  }
  for (const std::string& description : extras.probes) {
    text += fmt::format(
        "BEGIN {{ require(\"{0}\"); }}\n{0} {{ trace(arg0 + arg1 + arg2 + arg3 + arg4 + arg5 + "
        "errno); }}\n",
        description);
  }
  return text;
}

bool is_kept(const Field& field, const ProbeName& probe, const RecordingExtras& extras) {
  if (field.name == "stack" || field.name == "ustack") {
    return extras.stacks &&
           (probe.provider == "profile" || probe.name == "off-cpu" || probe.name == "sleep" ||
            probe.name == "preempt" || probe.name == "on-cpu" ||
            (probe.name == "entry" && field.name == "ustack"));
  }
  // These can be the names of processes that are not traced.
  return !field.name.ends_with("pr_fname") ||
         (probe.provider != "sched" && probe.name != "signal-send");
}

// A script cannot ask for whatever fields a probe has.
void add_fields(CapturePlan& plan, const Catalogue& catalogue, const RecordingExtras& extras) {
  ProbeFilter filter(catalogue, plan);
  std::vector<Enabling> more;
  for (ProbeId id = error_probe + 1; id < catalogue.size(); ++id) {
    const Probe& probe = catalogue[id];
    if (!filter[id].is_enabled) {
      continue;
    }
    // One for all calls, since each description is tried on each probe.
    const ProbeName pattern = {probe.name.provider, "",
                               probe.name.provider == "syscall" ? "" : probe.name.function,
                               probe.name.name};
    if (std::ranges::count(more, pattern, &Enabling::pattern) == 0) {
      Enabling& enabling = more.emplace_back(Enabling{pattern});
      for (const Field& field : probe.signature->fields) {
        enabling.columns |= is_kept(field, probe.name, extras) ? add_column(plan, field).mask() : 0;
      }
    }
  }
  plan.enablings.insert(plan.enablings.end(), more.begin(), more.end());
}

// Their arguments are known only once a program reaches them, and may be more than a plan has
// columns. So the plan is open to those, and to no others.
void add_app_probes(CapturePlan& plan) {
  for (int i = 0; i < 8; ++i) {
    add_column(plan, {fmt::format("arg{}", i)});
  }
  const ColumnMask stacks =
      plan.string_column("stack").mask() | plan.string_column("ustack").mask();
  plan.enablings.push_back({.pattern = {"app", "", "", ""}, .columns = ~stacks, .memory = true});

  open_plan_to(plan, "args->");
}

// The part of what one description wants that concerns the probes of another.
void add_overlap(CapturePlan& plan, const Enabling& wanted, const ProbeName& pattern,
                 const Catalogue& catalogue) {
  const Enabling chosen = {pattern};
  const std::vector<ProbeId> all = wanted.matches_in(catalogue);
  std::vector<ProbeName> names;
  for (const ProbeId probe : all) {
    if (chosen.matches(catalogue[probe])) {
      names.push_back(catalogue[probe].name);
    }
  }
  // These two may match probes that are yet to appear.
  if (wanted.pattern == pattern ||
      (wanted.pattern.provider == "app" && pattern.provider == "app") ||
      (!names.empty() && names.size() == chosen.matches_in(catalogue).size())) {
    names = {pattern};
  } else if (!names.empty() && names.size() == all.size()) {
    names = {wanted.pattern};
  }
  for (ProbeName& name : names) {
    plan.enablings.emplace_back(wanted).pattern = std::move(name);
  }
}

// Gives what adds to a plan all that those probes carry. The session's script must be compiled
// again afterwards.
std::function<void(CapturePlan&)> plan_whole_probes(Session& session,
                                                    const std::vector<std::string>& options,
                                                    const std::vector<ProbeName>& patterns) {
  if (!session.trace().info().is_live) {
    session.trace().discover_all(options);
    return [patterns](CapturePlan& plan) {
      for (const ProbeName& pattern : patterns) {
        plan.enablings.push_back(
            {.pattern = pattern, .columns = ~ColumnMask{0}, .memory = true, .is_library = true});
      }
      add_column(plan, {"errno"});
      for (int i = 0; i < 10; ++i) {
        add_column(plan, {fmt::format("arg{}", i)});
      }
      plan.reads_ids = plan.reads_execname = plan.reads_timestamp = plan.reads_symbols = true;
      open_plan_to(plan, "");
    };
  }
  RecordingExtras extras;
  for (const ProbeName& pattern : patterns) {
    if (pattern.provider != "app") {
      extras.probes.push_back(pattern.text());
    }
  }
  CapturePlan more = plan_default_recording(session, {.options = options}, extras);
  for (const Enabling& wanted : std::exchange(more.enablings, {})) {
    for (const ProbeName& pattern : patterns) {
      add_overlap(more, wanted, pattern, session.catalogue());
    }
  }
  more.reads_symbols = std::ranges::any_of(patterns, [](const ProbeName& pattern) {
    return pattern.name.starts_with("profile-") || pattern.provider == "cpc";
  });
  return [more](CapturePlan& plan) { widen_plan(plan, more); };
}

RecordingAdvice default_recording_advice() {
  const std::string stacks =
      "`dtq record --stacks` keeps the stacks of samples and off-cpu, and ustack at calls' entries";
  return {{"", "`dtq record -n SCRIPT` records whatever that script needs"},
          {"stack", stacks},
          {"ustack", stacks},
          {"profile", "record with `dtq record --samples 997`"},
          {"plockstat", "record with `dtq record --probes plockstat:::`"},
          {"libc", "record with `dtq record --probes libc:::`"},
          {"mpi", "record with `dtq record --probes mpi:::`"}};
}

}  // namespace

CapturePlan plan_default_recording(Session& session, CompileRequest request,
                                   const RecordingExtras& extras) {
  request.options.insert(request.options.begin(), {"zdefs", "quiet"});
  session.trace().configure(request.options);
  request.scripts = {{"<dtq record>", default_script(session.trace().source(), extras)}};
  request.skips_code = true;
  session.compile(std::move(request));

  CapturePlan plan = session.program().plan;
  add_fields(plan, session.catalogue(), extras);
  if (session.trace().info().target_pid) {
    add_app_probes(plan);
  }
  plan.reads_ids = true;
  plan.reads_execname = true;
  plan.reads_timestamp = true;
  plan.reads_symbols = extras.stacks || extras.sample_rate;
  plan.acts_midway = false;  // the script is never run
  return plan;
}

void require_valid(const RecordingExtras& extras) {
  if (extras.sample_rate && !parse_interval(*extras.sample_rate)) {
    throw UsageError(
        fmt::format("--samples takes a rate such as 997, or a period such as 10ms, not `{}`",
                    *extras.sample_rate));
  }
  for (const std::string& description : extras.probes) {
    if (std::ranges::count(description, ':') != 3 ||
        description.find_first_of(" \t\n,\"\\/{};") != std::string::npos) {
      throw UsageError(
          fmt::format("--probes takes one description with all its colons, such as plockstat::: or "
                      "libc::malloc:entry, not `{}`",
                      description));
    }
  }
}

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
    Options options;
    for (const std::string& assignment : request.options) {
      set_option(options, assignment);
    }
    CapturePlan plan = make_open_plan(trace.catalogue(), {{}});
    plan.reads_lines = options.source_lines;
    trace.start(std::move(plan));
  }
  trace.read([](const Batch& /*batch*/) {});
  trace.finish();
}

}  // namespace dtq
