#include "driver/cli/commands.h"

#include <fcntl.h>

#include <algorithm>

#include "driver/cli/help.h"
#include "driver/cli/signals.h"
#include "driver/open_plan.h"
#include "driver/probe_list.h"
#include "driver/query.h"
#include "driver/trace_summary.h"
#include "runtime/abi/spelling.h"

namespace dtq {
namespace {

using Subcommand = CommandLine::Subcommand;
using Task = CommandLine::Task;

bool records_to_standard_output(const CommandLine& line) {
  return line.origin.recording && line.origin.recording->path == "-";
}

OutputFile open_output(const CommandLine& line, Console& console) {
  OutputFile output =
      records_to_standard_output(line)
          ? OutputFile(FileDescriptor(fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0)), "standard error")
          : OutputFile(line.output_path);
  output.watch([&console](std::string_view text) { console.make_way_for(text); });
  return output;
}

int print(const CommandLine& line, Console& console, std::string_view text) {
  OutputFile output = open_output(line, console);
  output.text() = text;
  output.flush();
  return 0;
}

CompileRequest make_request(const CommandLine& line) {
  CompileRequest request = {
      .macro_arguments = line.macro_arguments,
      .target = line.target,
      .options = line.options,
      .skips_code = line.task == Task::list || line.subcommand == Subcommand::dump};
  for (const CommandLine::Script& script : line.scripts) {
    request.scripts.push_back(script.last_part
                                  ? ScriptText{"<command line>", script.argument, *script.last_part}
                                  : find_script(script.argument));
  }
  return request;
}

// A traced command, or the writer of a pipe, may be using the terminal itself.
bool has_terminal_to_itself(const CommandLine& line) {
  const std::vector<std::string>& traces = line.origin.traces;
  if (traces.empty()) {
    return line.origin.recording && !line.origin.live.command;
  }
  return std::ranges::count(traces, "-") == 0 && !records_to_standard_output(line);
}

void prepare_recording(CommandLine& line) {
  if (records_to_standard_output(line)) {
    line.origin.live.command_output = STDERR_FILENO;
  }
  if (!line.scripts.empty()) {
    line.origin.recording->advice = {
        {"", "it has only what its script needed; record again with a script that uses this"}};
  } else if (line.origin.traces.empty()) {
    line.origin.recording->advice = default_recording_advice();
  }
}

// Without those of the libraries' clauses.
std::vector<Enabling> own_enablings(const Query& query) {
  std::vector<Enabling> enablings = query.program().plan.enablings;
  std::erase_if(enablings, [](const Enabling& enabling) { return enabling.is_library; });
  return enablings;
}

int list(const CommandLine& line, Console& console, const Query& query) {
  const std::vector<ProbeId> probes = matching_probes(
      query.catalogue(), line.scripts.empty() ? std::vector<Enabling>(1) : own_enablings(query));
  return print(line, console, list_probes(query.catalogue(), probes, line.is_verbose));
}

int run(const CommandLine& line, Console& console, Query& query) {
  OutputFile output = open_output(line, console);
  if (!query.program().options.quiet) {
    // As in DTrace, a probe counts once for each description that matches it.
    std::size_t matches = 0;
    for (const Enabling& enabling : own_enablings(query)) {
      matches += enabling.matches_in(query.catalogue()).size();
    }
    console.tell(Severity::note, fmt::format("the script matched {}", counted(matches, "probe")));
  }
  return query.run(output);
}

int record(const CommandLine& line, Query& query, const CompileRequest& request) {
  Trace& trace = query.trace();
  if (trace.info().is_live) {
    trace.start(plan_default_recording(query, request, line.extras));
  } else {
    trace.discover_all(line.options);
    trace.start(make_open_plan(trace.catalogue(), {{}}));
  }
  trace.read([](const Batch& /*batch*/) {});
  trace.finish();
  return 0;
}

int dump(const CommandLine& line, Console& console, Query& query, const CompileRequest& request) {
  query.trace().discover_all();
  std::vector<ProbeName> patterns(line.scripts.empty() ? 1 : 0);
  if (!line.scripts.empty()) {
    for (const ScriptText& script : request.scripts) {
      if (script.text.find_first_of("{/") != std::string::npos) {
        throw UsageError("`dtq dump` takes probe descriptions only, with no predicate or action");
      }
    }
    query.compile(request);
    for (const Enabling& enabling : query.program().plan.enablings) {
      patterns.push_back(enabling.pattern);
    }
  }
  OutputFile output = open_output(line, console);
  dump_events(query.trace(), patterns, line.format, output);
  return 0;
}

int carry_out(const CommandLine& line, Console& console, Query& query,
              const CompileRequest& request) {
  if (line.subcommand == Subcommand::info) {
    return print(line, console, summarise_trace(query.trace()));
  }
  if (line.subcommand == Subcommand::dump) {
    return dump(line, console, query, request);
  }
  if (line.subcommand == Subcommand::record && line.scripts.empty()) {
    return record(line, query, request);
  }
  if (line.task == Task::list && !line.scripts.empty() && !query.trace().info().is_live) {
    query.trace().discover_all(line.options);  // a log looks no further than a script needs
  }
  query.compile(request);
  if (line.task == Task::list) {
    return list(line, console, query);
  }
  return line.task == Task::compile ? 0 : run(line, console, query);
}

}  // namespace

int carry_out(CommandLine line, Console& console) {
  if (line.task == Task::help || line.task == Task::version) {
    line.origin.recording.reset();
    return print(line, console, line.task == Task::help ? help_text() : "dtq " DTQ_VERSION "\n");
  }
  if (line.origin.recording) {
    prepare_recording(line);
  }
  const CompileRequest request = make_request(line);
  StopRequest stop;
  const StopOnSignal signals(stop);
  if (has_terminal_to_itself(line)) {
    console.start_progress();
  }
  Query query(line.origin, stop,
              [&](Severity severity, std::string_view text) { console.tell(severity, text); });
  if (console.shows_progress()) {
    query.trace().watch([&](std::uint64_t events) { console.set_events(events); });
  }
  return carry_out(line, console, query, request);
}

}  // namespace dtq
