#include <fmt/core.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <new>

#include "driver/cli/command_line.h"
#include "driver/probe_list.h"
#include "driver/query.h"
#include "runtime/abi/spelling.h"

namespace dtq {
namespace {

using Task = CommandLine::Task;

constexpr int failure_status = 1;
constexpr int usage_status = 2;

void tell(Severity severity, std::string_view text) {
  constexpr std::array prefixes = {"dtq: ", "dtq: warning: ", "dtq: error: ", ""};
  std::fputs(fmt::format("{}{}\n", prefixes[static_cast<std::size_t>(severity)], text).c_str(),
             stderr);
}

// While it exists, Ctrl-C or SIGTERM ends the run in good order. A second one ends it at once.
class StopOnSignal {
 public:
  explicit StopOnSignal(StopRequest& stop) {
    target() = &stop;
    struct sigaction action = {};
    action.sa_flags = SA_RESETHAND | SA_RESTART;
    action.sa_handler = [](int) {
      if (StopRequest* request = target()) {
        request->raise();
      }
    };
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
  }
  StopOnSignal(const StopOnSignal&) = delete;
  StopOnSignal& operator=(const StopOnSignal&) = delete;
  ~StopOnSignal() { target() = nullptr; }

 private:
  static std::atomic<StopRequest*>& target() {
    static std::atomic<StopRequest*> request = nullptr;
    return request;
  }
};

// A closed pipe and a file size limit then show as errors of write(). Unlike ignoring the signals,
// this does not carry over to the commands that system() runs.
void survive_failed_writes() {
  for (const int signal : {SIGPIPE, SIGXFSZ}) {
    struct sigaction action = {};
    action.sa_handler = [](int) {};
    sigaction(signal, &action, nullptr);
  }
}

CompileRequest make_request(const CommandLine& line) {
  CompileRequest request = {.macro_arguments = line.macro_arguments,
                            .target = line.target,
                            .options = line.options,
                            .skips_code = line.task == Task::list};
  for (const CommandLine::Script& script : line.scripts) {
    request.scripts.push_back(script.last_part
                                  ? ScriptText{"<command line>", script.argument, *script.last_part}
                                  : find_script(script.argument));
  }
  return request;
}

int print(const CommandLine& line, std::string_view text) {
  OutputFile output(line.output_path);
  output.text() = text;
  output.flush();
  return 0;
}

int carry_out(const CommandLine& line) {
  if (line.task == Task::help || line.task == Task::version) {
    return print(line, line.task == Task::help ? help_text() : "dtq " DTQ_VERSION "\n");
  }
  const CompileRequest request = make_request(line);
  StopRequest stop;
  const StopOnSignal signals(stop);
  Query query(line.origin, stop, tell);
  query.compile(request);

  const std::vector<Enabling>& enablings = query.program().plan.enablings;
  if (line.task == Task::list) {
    const std::vector<ProbeId> probes = matching_probes(
        query.catalogue(), line.scripts.empty() ? std::vector<Enabling>(1) : enablings);
    return print(line, list_probes(query.catalogue(), probes, line.is_verbose));
  }
  if (line.task == Task::compile) {
    return 0;
  }
  OutputFile output(line.output_path);
  if (!query.program().options.quiet) {
    // As in DTrace, a probe counts once for each description that matches it.
    std::size_t matches = 0;
    for (const Enabling& enabling : enablings) {
      matches += enabling.matches_in(query.catalogue()).size();
    }
    tell(Severity::note, fmt::format("the script matched {}", counted(matches, "probe")));
  }
  return query.run(output);
}

int run_program(const std::vector<std::string>& arguments) {
  survive_failed_writes();
  try {
    return carry_out(parse_command_line(arguments));
  } catch (const OutputClosed&) {
    return 0;
  } catch (const UsageError& error) {
    tell(Severity::error, error.what());
    tell(Severity::note, "`dtq --help` lists the flags");
    return usage_status;
  } catch (const CompileError& error) {
    tell(Severity::diagnostic, error.what());
  } catch (const Error& error) {
    tell(Severity::error, error.what());
  } catch (const std::bad_alloc&) {
    tell(Severity::error, "out of memory");
  } catch (const std::exception& error) {
    tell(Severity::error, fmt::format("a bug in dtq: {}", error.what()));
  }
  return failure_status;
}

}  // namespace
}  // namespace dtq

int main(int argc, char** argv) {
  return dtq::run_program({argv + 1, argv + argc});
}
