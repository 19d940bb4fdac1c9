// The files that describe the program to man(1) and to the shells.
#pragma once

#include <string>
#include <vector>

#include "driver/cli/command_line.h"

namespace dtq {

struct CommandPage {
  SubcommandEntry entry;
  // Only to be read: what they would set is gone.
  std::vector<FlagGroup> groups;
};

// The plain query comes first in each list.
std::string man_page(const std::vector<CommandPage>& pages);
std::string bash_completion(const std::vector<CommandPage>& pages);
std::string zsh_completion(const std::vector<CommandPage>& pages);

}  // namespace dtq
