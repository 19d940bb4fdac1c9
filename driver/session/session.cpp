#include "driver/session/session.h"

#include <sys/wait.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "driver/session/screen.h"
#include "driver/session/sightings.h"
#include "driver/session/silent_probes.h"
#include "runtime/base/spelling.h"
#include "runtime/engine/run.h"
#include "runtime/engine/services.h"
#include "stdlib/builtins.h"
#include "stdlib/bundled.h"

namespace dtq {

Session::Session(EventOrigin origin, const StopRequest& stop, Messenger messenger)
    : trace_(std::move(origin), stop, std::move(messenger)) {}

Program Session::translate(CompileRequest request, bool is_in_parts, Warnings& warnings) {
  request.bundled_libraries.push_back(
      {"<parts.d>",
       fmt::format("/*\n * Provides: in_parts\n */\ninline int in_parts = {:d};", is_in_parts)});
  for (const BundledFile& library : bundled_libraries()) {
    request.bundled_libraries.push_back(
        {fmt::format("<{}.d>", library.name), std::string(library.text)});
  }
  Source& source = trace_.source();
  const auto advice = [&](std::string_view missing) { return source.advice(missing); };
  const Environment environment = {trace_.catalogue(), source.info(), advice,      builtins(),
                                   engine_services(),  &source,       input_name()};
  request.target = request.target ? request.target : source.info().target_pid;
  if (request.scripts.empty()) {
    trace_.discover_all(request.options);
  }
  return dtq::compile(request, environment, warnings);
}

IntegerUses Session::rehearse(CompileRequest request, bool is_in_parts) {
  IntegerUses uses;
  request.skips_code = true;
  request.review = [&](const tree::Script& tree, CapturePlan& /*plan*/) {
    uses = find_number_uses(tree).integers;
  };
  try {
    Warnings unheard;
    translate(std::move(request), is_in_parts, unheard);
  } catch (const Error&) {
    return {integer_fields(catalogue()), {""}};
  }
  return uses;
}

void Session::compile(CompileRequest request, bool is_in_parts) {
  std::ranges::transform(request.scripts, std::back_inserter(script_names_), &ScriptText::name);
  Warnings warnings;
  const auto tell_warnings = [&] {
    for (const std::string& message : warnings.messages()) {
      trace_.messenger()(Severity::diagnostic, message);
    }
  };
  try {
    program_ = translate(std::move(request), is_in_parts, warnings);
  } catch (const Error&) {
    trace_.tell_losses();  // damage may be why a probe is missing
    tell_warnings();
    throw;
  }
  tell_warnings();
  if (program_.options.redraw && program_.ticks.empty()) {
    throw Error("--redraw shows what each tick prints, and the script has no tick-N probe");
  }
  if (!program_.options.ignored.empty()) {
    // It is about the script, whatever the input, but has no place in it.
    trace_.messenger()(Severity::diagnostic,
                       "dtq: warning: " + describe_ignored(program_.options.ignored));
  }
}

Result Session::run(const RunRequest& request) {
  request.output.set_literals(program_.literals);
  std::vector<std::string> inputs = script_names_;
  std::ranges::copy(trace_.origin().inputs(), std::back_inserter(inputs));
  request.output.protect(std::move(inputs));
  Screen screen(program_, trace_, request.output);
  Machine machine(program_, trace_.catalogue(), trace_.strings(), screen.output(),
                  trace_.messenger());
  const RunHooks hooks = {.see_rows = {},
                          .has_news = {},
                          .tell = [&] { screen.refresh(); },
                          .tick = std::bind_front(&Screen::tick, &screen, std::ref(machine))};
  machine.set_listener(request.listener);
  machine.set_part(request.part);
  machine.print_at_end(request.prints_at_end);
  KeptTables tables(program_);
  const bool wants_tables = request.wants_aggregations && request.wants_tables;
  if (wants_tables) {
    machine.keep_rows_in(tables);
  }
  if (trace_.origin().is_stored()) {
    machine.expect_no_pauses();
  }
  Result result;
  if (needs_only_clock()) {
    run_on_clock(machine, program_, trace_.stop(), trace_.origin().live.duration, hooks);
  } else {
    const bool has_events = run_trace(machine, request, hooks);
    result.doubts =
        request.part.stage == RunPart::Stage::end ? request.doubts : doubts_about_trace(has_events);
  }
  screen.finish();
  std::ranges::move(machine.doubts(), std::back_inserter(result.doubts));
  result.assertions = machine.assertions().all();
  if (request.wants_aggregations) {
    result.aggregations = machine.plain_aggregations();
  }
  if (wants_tables) {
    result.tables = tables.take();
  }
  if (machine.exit()) {
    result.exit_status = machine.exit()->status;
  }
  result.command = command_end();
  return result;
}

std::optional<CommandEnd> Session::command_end() const {
  const std::optional<int> status = trace_.report().command_status();
  if (!status) {
    return std::nullopt;
  }
  return WIFSIGNALED(*status) ? CommandEnd{.signal = WTERMSIG(*status)}
                              : CommandEnd{.exit_status = WEXITSTATUS(*status)};
}

std::vector<Doubt> Session::doubts_about_trace(bool has_events) {
  using enum Doubt::Kind;
  std::vector<Doubt> doubts;
  for (const TraceReport::Entry& loss : trace_.report().losses()) {
    doubts.push_back(
        {loss.kind == Loss::events_lost ? lost_events : damaged_input, describe(loss)});
  }
  if (has_events) {
    std::ranges::move(find_gaps(trace_), std::back_inserter(doubts));
  } else {
    doubts.push_back({no_events, "no event matched the script's probes"});
  }
  if (trace_.stop().is_raised()) {
    doubts.push_back({stopped, "the run was stopped before the end of the trace"});
  }
  return doubts;
}

std::vector<Enabling> Session::own_enablings() const {
  std::vector<Enabling> enablings = program_.plan.enablings;
  std::erase_if(enablings, [](const Enabling& enabling) { return enabling.is_library; });
  return enablings;
}

std::optional<std::string> Session::input_name() const {
  const EventOrigin& origin = trace_.origin();
  return origin.traces.size() == 1 ? origin.traces[0] : origin.live.command;
}

bool Session::needs_only_clock() const {
  const auto is_traced = [&](const Enabling& enabling) {
    const std::vector<ProbeId> probes = enabling.matches_in(catalogue());
    if (probes.empty()) {
      // Its probes may appear during the run. -Z can mean that only for those of a process.
      const bool names_process =
          enabling.pattern.provider.find_first_of("0123456789") != std::string::npos;
      return !enabling.is_library && (names_process || !program_.options.allow_unmatched_probes);
    }
    return std::ranges::any_of(probes, [&](ProbeId probe) {
      return catalogue()[probe].signature != catalogue().own_signature();
    });
  };
  return trace_.info().is_live && !trace_.info().target_pid && !trace_.is_recorded() &&
         std::ranges::none_of(program_.plan.enablings, is_traced);
}

bool Session::run_trace(Machine& machine, const RunRequest& request, RunHooks hooks) {
  // Otherwise the script gets all that the source has counted, and perhaps on other threads.
  const bool may_miss_events = program_.plan.order == EventOrder::serial ||
                               trace_.origin().window.from || trace_.origin().window.to;
  Sightings sightings(catalogue());
  hooks.has_news = [&] { return trace_.has_news(); };
  hooks.tell = [&, tell_more = hooks.tell] {
    trace_.after_batch();
    tell_more();
  };
  hooks.see_rows = [&](const Batch& batch) {
    const auto exit_time = machine.exit() ? std::optional(machine.exit()->time) : std::nullopt;
    if (may_miss_events) {
      sightings.add(batch, exit_time);
    }
    if (request.after_batch) {
      request.after_batch(batch, exit_time);
    }
  };
  trace_.start(program_.plan);
  try {
    run_on_trace(machine, program_, trace_.source(), trace_.stop(), hooks);
  } catch (const Error&) {
    machine.end_table();
    request.output.flush();
    throw;
  } catch (const OutputClosed&) {
    if (trace_.is_recorded() && !trace_.origin().is_stored()) {
      trace_.finish();
      trace_.messenger()(Severity::note, "the output was closed, so the recording ends here too");
    }
    throw;
  }
  trace_.finish();
  if (request.part.stage != RunPart::Stage::end && !machine.exit() &&
      (!trace_.stop().is_raised() || trace_.info().is_live)) {
    const bool tells_of_absent = !trace_.info().is_live && !program_.options.allow_unmatched_probes;
    for (const std::string& message : explain_silence(trace_, tells_of_absent)) {
      trace_.messenger()(Severity::note, message);
    }
  }
  return may_miss_events ? sightings.include(own_enablings()) : has_any_fired(trace_);
}

ScriptText find_script(const std::string& name) {
  std::error_code ignored;
  const bool is_file =
      std::filesystem::exists(name, ignored) && !std::filesystem::is_directory(name, ignored);
  if (is_file || name == "-" || name.find('/') != std::string::npos) {
    return read_script(name);
  }
  std::vector<std::string> known;
  for (const BundledFile& script : bundled_scripts()) {
    known.emplace_back(script.name);
    if (name == known.back() || name == known.back() + ".d") {
      return {known.back(), std::string(script.text)};
    }
  }
  std::string hint = did_you_mean(name, known);
  if (name.find_first_of("{:") != std::string::npos) {
    hint = "give a script's text with -n";
  }
  throw Error(
      fmt::format("`{}` is neither a file nor a bundled script; {}", name,
                  hint.empty() ? fmt::format("those are: {}", fmt::join(known, ", ")) : hint));
}

}  // namespace dtq
