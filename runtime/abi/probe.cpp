#include "runtime/abi/probe.h"

#include <fnmatch.h>

namespace dtq {

std::string ProbeName::text() const {
  return provider + ':' + module + ':' + function + ':' + name;
}

bool glob_matches(const std::string& glob, const std::string& text) {
  if (glob.empty() || glob == text) {
    return true;
  }
  return glob.find_first_of("*?[\\") != std::string::npos &&
         fnmatch(glob.c_str(), text.c_str(), 0) == 0;
}

bool pattern_matches(const ProbeName& pattern, const ProbeName& probe) {
  return glob_matches(pattern.provider, probe.provider) && glob_matches(pattern.name, probe.name) &&
         glob_matches(pattern.function, probe.function) &&
         glob_matches(pattern.module, probe.module);
}

}  // namespace dtq
