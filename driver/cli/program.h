#pragma once

#include <functional>

#include "driver/cli/command_line.h"

namespace dtq {

// Does what the command line asks, tells of any error, and returns the exit status.
int run_program(const std::function<CommandLine()>& read_command_line);

}  // namespace dtq
