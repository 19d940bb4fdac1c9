#include <fmt/core.h>

#include <csignal>
#include <new>

#include "compiler/source/diagnostic.h"
#include "driver/cli/command_line.h"
#include "runtime/base/output/output_file.h"

namespace dtq {
namespace {

// A closed pipe and a file size limit then show as errors of write(). Unlike ignoring the signals,
// this does not carry over to the commands that dtq runs.
void survive_failed_writes() {
  for (const int signal : {SIGPIPE, SIGXFSZ}) {
    struct sigaction action = {};
    action.sa_handler = [](int) {};
    sigaction(signal, &action, nullptr);
  }
}

int carry_out(CommandLine line, Console& console) {
  if (line.task == CommandLine::Task::run) {
    return line.subcommand->run(console);
  }
  print(line.task == CommandLine::Task::help ? help_text(line) : "dtq " DTQ_VERSION "\n");
  return 0;
}

}  // namespace

int run_program(const std::function<CommandLine()>& read_command_line) {
  survive_failed_writes();
  Console console;
  try {
    return carry_out(read_command_line(), console);
  } catch (const OutputClosed&) {
    return 0;
  } catch (const UsageError& error) {
    console.tell(Severity::error, error.what());
    console.tell(Severity::note, "`dtq --help` lists the flags");
    return status::usage;
  } catch (const CompileError& error) {
    console.tell(Severity::diagnostic, error.what());
  } catch (const Error& error) {
    console.tell(Severity::error, error.what());
  } catch (const std::bad_alloc&) {
    console.tell(Severity::error, "out of memory");
  } catch (const std::exception& error) {
    console.tell(Severity::error, fmt::format("a bug in dtq: {}", error.what()));
  }
  return status::error;
}

// Each is in the file of its name.
SubcommandEntry query_command();
SubcommandEntry scripts_command();
SubcommandEntry record_command();
SubcommandEntry check_command();
SubcommandEntry diff_command();
SubcommandEntry info_command();
SubcommandEntry dump_command();
SubcommandEntry view_command();
SubcommandEntry merge_command();
SubcommandEntry probes_command();

std::vector<SubcommandEntry> subcommands() {
  return {
      query_command(), scripts_command(), record_command(), check_command(), diff_command(),
      info_command(),  dump_command(),    view_command(),   merge_command(), probes_command(),
  };
}

}  // namespace dtq
