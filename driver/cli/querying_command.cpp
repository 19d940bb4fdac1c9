#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "compiler/parameters.h"
#include "driver/cli/choices.h"
#include "runtime/trace/live/command.h"

namespace dtq {
namespace {

class StopOnSignal {
 public:
  explicit StopOnSignal(Query& query) {
    target() = &query;
    struct sigaction action = {};
    action.sa_flags = SA_RESTART;
    action.sa_handler = handle;
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
  }
  StopOnSignal(const StopOnSignal&) = delete;
  StopOnSignal& operator=(const StopOnSignal&) = delete;
  ~StopOnSignal() { target() = nullptr; }

 private:
  // A signal handler has no other way to it.
  static std::atomic<Query*>& target() {
    static std::atomic<Query*> query = nullptr;
    return query;
  }

  static void handle(int signal) {
    static std::atomic<int> last_signal = 0;
    Query* query = target();
    if (last_signal.exchange(signal) == signal && (query == nullptr || query->is_stopping())) {
      std::signal(signal, SIG_DFL);
      std::raise(signal);
    } else if (query != nullptr) {
      query->stop();
    }
  }
};

// A regular file is not where the progress is shown.
bool may_be_on_screen(const std::string& path) {
  struct stat status = {};
  const int failure = path.empty() ? fstat(STDOUT_FILENO, &status) : stat(path.c_str(), &status);
  return failure == 0 && !S_ISREG(status.st_mode);
}

}  // namespace

// `--` also shields a macro argument that begins with a dash.
void QueryingCommand::add_last_words(const std::vector<std::string>& words) {
  if (!may_run_command() || words[0].starts_with('-') || assigned_name(words[0]) ||
      parse_real(words[0]) || scripts_.lacks_arguments()) {
    Subcommand::add_last_words(words);
  } else {
    events_.command = live::join_command(words);
    events_.live = Events::command_line(events_.command);
  }
}

void QueryingCommand::validate() const {
  if (scripts_.list.empty() && !scripts_.arguments.empty() && !runs_default_script()) {
    throw UsageError(fmt::format(
        "`{}` belongs to no flag; a trace is read with -r, and a command goes last, after `--`",
        scripts_.arguments[0]));
  }
  if (events_.live && !events_.traces.empty()) {
    throw UsageError("-r reads a recording, and cannot go with -c, -p, --cgroup or --all");
  }
  const auto piped_scripts = std::ranges::count(scripts_.list, "-", &Script::text);
  if (piped_scripts + std::ranges::count(events_.traces, "-") > 1) {
    throw UsageError("standard input can be read only once");
  }
  const Window& start = events_.start;
  const Window& end = events_.end;
  if (end.to && start.is_on_trace_clock == end.is_on_trace_clock && end.to <= start.from) {
    throw UsageError("--to must be later than --from");
  }
}

int QueryingCommand::run(Console& console) {
  Query query(events(), reporting(console));
  std::optional<StopOnSignal> signals;
  if (can_stop_early()) {
    signals.emplace(query);
  }
  ask(query);
  return query.status();
}

Reporting QueryingCommand::reporting(Console& console) const {
  Reporting reporting = {.format = format_,
                         .on_message = std::bind_front(&Console::tell, &console),
                         .wants_aggregations = false,
                         .path = output_path_};
  if (Console::can_show_progress()) {
    reporting.on_progress = std::bind_front(&Console::show_progress, &console);
    if (may_be_on_screen(output_path_)) {
      reporting.on_output = std::bind_front(&Console::make_way_for, &console);
    }
  }
  return reporting;
}

FlagGroup QueryingCommand::output_flags() {
  return {
      "Output",
      {choice_flag(
           "--format", {"text", "json", "csv", "folded", "markdown", "svg", "pprof"},
           "text, JSON Lines, a table, folded stacks, Markdown, a flame graph, or a profile",
           format_),
       {"-o", "FILE", "append text to a file; any other format replaces it", sets(output_path_)}}};
}

Flag QueryingCommand::pairing_flag() {
  return {"--pair-by", "FIELD",
          "match x_start or x_begin with x_end by this argument, across threads", sets(pair_by_)};
}

Flag QueryingCommand::partial_flag() {
  return {"--partial", "FILE", "save the aggregations for `dtq merge`, in place of running END",
          sets(partial_path_)};
}

FlagGroup QueryingCommand::extras_flags() {
  return {
      "Additions to the default recording",
      {{"--stacks", "", "add stacks to system calls, switches and samples", sets(extras_.stacks)},
       {"--samples", "RATE", "add profile-RATE, such as 997", sets(extras_.sample_rate)},
       {"--probes", "DESCRIPTION",
        "add these probes, such as plockstat:::", adds(extras_.probes)}}};
}

}  // namespace dtq
