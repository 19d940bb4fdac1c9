#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "driver/cli/command_line.h"

namespace dtq {

// For the line's subcommand. A plain query's also lists the others.
std::string help_text(CommandLine& line);

// "dtq record", or "dtq".
std::string command_name(const SubcommandEntry& entry);

// Each exit status, and what it means.
std::span<const std::pair<std::string_view, std::string_view>> exit_statuses();

}  // namespace dtq
