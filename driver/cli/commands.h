#pragma once

#include "driver/cli/command_line.h"
#include "driver/cli/console.h"

namespace dtq {

// Does what the command line asks, and returns the exit status. Throws Error or OutputClosed.
int carry_out(CommandLine line, Console& console);

}  // namespace dtq
