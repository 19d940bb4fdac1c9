// Every flag, and what it does to a CommandLine.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "driver/cli/command_line.h"

namespace dtq {

struct Flag {
  // Either may be missing: 0 or null.
  char letter;
  const char* name;
  bool takes_value;
  std::vector<CommandLine::Subcommand> subcommands;
  // Throws Error, saying what is wrong with the value.
  std::function<void(CommandLine&, const std::string&)> apply;

  std::string spelling() const;
};

std::vector<Flag> all_flags();

}  // namespace dtq
