#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "driver/cli/subcommand.h"

namespace dtq {

struct CommandLine {
  enum class Task : std::uint8_t { run, help, version };

  // Named by the first argument, and by no later one, since those may be macro arguments.
  SubcommandEntry entry;
  std::unique_ptr<Subcommand> subcommand;
  Task task = Task::run;

  // The subcommand's, and those that all have.
  std::vector<FlagGroup> flags();
};

// `arguments` are without the program's name. Throws UsageError.
CommandLine parse_command_line(std::vector<std::string> arguments);

// The same for a program that does only one thing.
CommandLine parse_command_line(SubcommandEntry entry, std::vector<std::string> arguments);

// Does what the command line asks, tells of any error, and returns the exit status.
int run_program(const std::function<CommandLine()>& read_command_line);

// For the line's subcommand. A plain query's also lists the others.
std::string help_text(CommandLine& line);

// "dtq record", or "dtq".
std::string command_name(const SubcommandEntry& entry);

// What each exit status means, from 0.
inline constexpr std::array exit_statuses = {
    "it ran to the end; a script can give another with exit(n)",
    "the script does not compile, or the input cannot be read",
    "the command line is wrong",
    "an assertion or a comparison with a baseline failed",
    "dtq check: the answer cannot be trusted",
    "dtq check: the traced command failed"};

}  // namespace dtq
