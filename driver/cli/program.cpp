#include "driver/cli/program.h"

#include <fmt/core.h>

#include <new>

#include "driver/cli/console_session.h"
#include "driver/cli/help.h"

namespace dtq {
namespace {

int carry_out(CommandLine line, Console& console) {
  if (line.task == CommandLine::Task::run) {
    return line.subcommand->run(console);
  }
  print("", console,
        line.task == CommandLine::Task::help ? help_text(line) : "dtq " DTQ_VERSION "\n");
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

}  // namespace dtq
