// What a check must know of its scripts, and their one Program no longer tells.
#pragma once

#include <map>
#include <set>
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
    // Aggregations, without the `@`, that an event is sure to feed once it is past a predicate.
    std::set<std::string> tallies = {};
    // Whether an event can get past a predicate to some purpose, and feed none of those.
    bool has_untallied_clause = false;
    // Whether a tick or END asserts something.
    bool concludes = false;
    // Those of their assertions that are there to be reached.
    std::vector<Site> conclusions = {};
  };

  // All that -n gives counts as one.
  std::vector<Script> scripts;
  // A message for each variable and aggregation that several scripts assign to.
  std::vector<std::string> clashes;
  // The aggregations that are cleared or truncated, without the `@`, and whether before END.
  std::map<std::string, bool> resets;
  // Those of them of which a trunc() keeps some keys.
  std::set<std::string> shortened;
  // Whether anything asserts or calls exit().
  bool can_fail = false;
};

Survey survey_scripts(const tree::Script& tree, const Catalogue& catalogue);

}  // namespace dtq::check
