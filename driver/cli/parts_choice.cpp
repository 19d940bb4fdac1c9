#include "driver/cli/parts_choice.h"

#include <fcntl.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "compiler/parameters.h"
#include "driver/cli/console_session.h"
#include "driver/cli/subcommand.h"
#include "driver/parts/conclude.h"
#include "driver/parts/partial_file.h"
#include "runtime/base/input/input.h"
#include "runtime/base/spelling.h"

namespace dtq {
namespace {

bool has_bare_inputs(const PartsChoice& parts, const EventChoice& events) {
  return parts.takes_each && parts.list_path.empty() && events.origin.traces.empty();
}

// A file may well be called day=3.dtq.
bool is_input(const std::string& word) {
  std::error_code ignored;
  return !assigned_name(word) || std::filesystem::exists(word, ignored);
}

std::vector<std::string> read_list(const std::string& path) {
  const StopRequest never;
  Input input(path, never);
  while (input.read_more()) {
  }
  std::vector<std::string> lines;
  for (std::string_view rest = input.window(); !rest.empty();) {
    std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    line.remove_prefix(line.starts_with("\ufeff") ? 3 : 0);
    if (line.find_first_not_of(" \t") != std::string_view::npos) {
      lines.emplace_back(line);
    }
  }
  if (lines.empty()) {
    throw Error(fmt::format("{} names no input", input.name()));
  }
  return lines;
}

// On different machines, one path may well stand for different traces.
void tell_of_repeats(std::vector<std::string> inputs, parts::JoinedOutput& output) {
  std::erase(inputs, "");
  std::ranges::sort(inputs);
  if (const auto first = std::ranges::adjacent_find(inputs); first != inputs.end()) {
    const std::size_t repeats = inputs.size() - std::set(inputs.begin(), inputs.end()).size();
    output.tell(
        Severity::warning,
        fmt::format("{} is among the inputs more than once, and counts each time ({} in all)",
                    *first, counted(repeats, "repeat")));
  }
}

}  // namespace

Flag PartsChoice::partial_flag() {
  return {"--partial", "FILE", "save the aggregations for `dtq merge`, in place of running END",
          sets(partial_path)};
}

FlagGroup PartsChoice::flags() {
  return {"Many traces",
          {{"--each", "",
            "run on each trace by itself, and merge the aggregations. A folder stands for what is "
            "in it, and without -r the arguments are the traces",
            sets(takes_each)},
           {"--inputs", "FILE", "with --each: more traces, one to a line", sets(list_path)},
           partial_flag()}};
}

void PartsChoice::validate(const ScriptChoice& scripts, const EventChoice& events) const {
  if (!takes_each) {
    if (!list_path.empty()) {
      throw UsageError("--inputs goes with --each");
    }
    return;
  }
  if (events.has_live_target()) {
    throw UsageError("--each is for recorded traces, and cannot go with -c, -p or --all");
  }
  if (!events.origin.clock_offsets.empty() || events.origin.pids == Pids::shared) {
    throw UsageError(
        "--each keeps the traces apart, so it takes no --clock-offset or --shared-pids");
  }
  if (has_bare_inputs(*this, events) && std::ranges::none_of(scripts.macro_arguments, is_input)) {
    throw UsageError("--each needs traces: after the flags, with -r, or with --inputs FILE");
  }
}

parts::GatherRequest PartsChoice::request(const ScriptChoice& scripts, const EventChoice& events,
                                          const OutputChoice& output) const {
  parts::GatherRequest request = {scripts.request(), output.shield(events.origin), output.format};
  if (has_bare_inputs(*this, events)) {
    std::erase_if(request.script.macro_arguments, is_input);
  }
  if (partial_path == "-") {
    request.origin.live.command_output = STDERR_FILENO;
  }
  if (takes_each) {
    request.origin.traces.clear();
  }
  return request;
}

std::vector<std::string> PartsChoice::inputs(const ScriptChoice& scripts,
                                             const EventChoice& events) const {
  std::vector<std::string> paths = events.origin.traces;
  if (has_bare_inputs(*this, events)) {
    std::ranges::copy_if(scripts.macro_arguments, std::back_inserter(paths), is_input);
  } else if (!list_path.empty()) {
    std::ranges::move(read_list(list_path), std::back_inserter(paths));
  }
  return parts::expand_folders(paths);
}

OutputFile PartsChoice::open_output(const OutputChoice& output, Console& console) const {
  if (!partial_path.empty()) {
    parts::require_replaceable(partial_path);
  }
  if (partial_path == "-" && output.path.empty()) {
    return {FileDescriptor(fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0)), "standard error"};
  }
  return dtq::open_output(output.path, console, output.format);
}

int PartsChoice::finish(const parts::PartialState& state, const CompileRequest& script,
                        parts::JoinedOutput& output) const {
  if (state.inputs.empty()) {
    throw Error("no input could be used");
  }
  tell_of_repeats(state.inputs, output);
  Result result;
  if (partial_path.empty()) {
    result = parts::conclude(state, script, output);
  } else {
    parts::write_partial(partial_path, state);
    result.assertions = state.assertions;
    result.exit_status = state.exit_status;
    if (result.has_failures()) {
      output.tell(Severity::failure, "an assertion has failed; `dtq merge` will show how");
    }
  }
  if (state.left_out.empty()) {
    return status_of(result);
  }
  output.tell(Severity::error,
              fmt::format("the answer lacks {} of {}", state.left_out.size(),
                          counted(state.inputs.size() + state.left_out.size(), "input")));
  return result.has_failures() ? status::failed_check : status::error;
}

int PartsChoice::run(const ScriptChoice& scripts, const EventChoice& events,
                     const OutputChoice& output, Console& console) const {
  const parts::GatherRequest job = request(scripts, events, output);
  const std::vector<std::string> traces =
      takes_each ? inputs(scripts, events) : events.origin.traces;
  for (const std::string& path : {output.path, partial_path}) {
    scripts.protect(traces, path);
    scripts.protect({list_path}, path);
  }
  OutputFile file = open_output(output, console);
  parts::JoinedOutput joined(file, output.format, messenger_of(console));
  StopRequest stop;
  const StopOnSignal signals(stop);
  const auto state =
      takes_each
          ? parts::gather_each(job, traces, stop,
                               [&](const parts::Transcript& transcript) { joined.add(transcript); })
          : parts::gather_one(job, stop, file, messenger_of(console));
  const bool is_stopped = stop.is_raised() && !traces.empty();
  if (is_stopped && !partial_path.empty() &&
      (EventOrigin{traces}.is_stored() || std::filesystem::is_regular_file(partial_path))) {
    throw Error(fmt::format("stopped, so {} was not written", partial_path));
  }
  const int status = finish(*state, job.script, joined);
  const bool is_document = !output.path.empty() && output.format != ResultFormat::text;
  const bool is_unfinished = is_stopped && (is_document || !partial_path.empty());
  end_conversion(file, is_unfinished, {traces}, console);
  return is_unfinished ? std::max(status, status::untrusted) : status;
}

}  // namespace dtq
