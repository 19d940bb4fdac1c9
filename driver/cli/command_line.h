#pragma once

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

}  // namespace dtq
