// For output whose pids and times differ from run to run.
#pragma once

#include <fnmatch.h>

#include <sstream>
#include <string>

namespace dtq::test {

// How many lines match the glob, once their words are joined by single spaces.
inline int matching_lines(const std::string& text, const std::string& glob) {
  int count = 0;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    std::string joined;
    for (std::string word; words >> word;) {
      joined += joined.empty() ? word : ' ' + word;
    }
    count += fnmatch(glob.c_str(), joined.c_str(), 0) == 0 ? 1 : 0;
  }
  return count;
}

}  // namespace dtq::test
