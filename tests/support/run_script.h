#pragma once

#include <string>
#include <vector>

namespace dtq::test {

struct ScriptRun {
  std::string output;
  std::vector<std::string> messages;
};

// Runs a script quietly, in this process, over an strace log.
ScriptRun run_script(const std::string& script, const std::string& log);

}  // namespace dtq::test
