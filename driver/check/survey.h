// What a check must know of its scripts, and their one Program no longer tells.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "compiler/check/tree.h"

namespace dtq::check {

struct Survey {
  struct Script {
    std::string name;
    // Without BEGIN, END, ERROR and ticks.
    std::vector<Enabling> descriptions = {};
    // Those of them whose clause has no predicate.
    std::vector<Enabling> unfiltered = {};
  };

  // All that -n gives counts as one.
  std::vector<Script> scripts;
  // A message for each variable and aggregation that several scripts assign to.
  std::vector<std::string> clashes;
  // The aggregations that are cleared or truncated, without the `@`, and whether before END.
  std::map<std::string, bool> resets;
};

Survey survey_scripts(const tree::Script& tree, const Catalogue& catalogue);

}  // namespace dtq::check
