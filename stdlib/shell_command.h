#pragma once

#include <string>
#include <vector>

#include "runtime/abi/program.h"
#include "runtime/abi/string_pool.h"

namespace dtq {

// The words that run system()'s command. Text that is not the script's own never becomes part of
// the command: it is an argument of the shell, to which the command refers.
std::vector<std::string> shell_command(const Action& action, Arguments arguments,
                                       const StringPool& strings);

}  // namespace dtq
