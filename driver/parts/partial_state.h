#pragma once

#include <dtq/results.h>

#include <optional>
#include <string>
#include <vector>

#include "compiler/compile.h"
#include "driver/parts/gathered.h"
#include "driver/parts/seen_probes.h"
#include "driver/session/number_types.h"

namespace dtq::parts {

// What a script has gathered from some inputs, short of its END. Merging is associative, so inputs
// can be grouped in any way that keeps their order.
struct PartialState {
  // Its scripts, arguments and options. It has none until an input has been read.
  CompileRequest request;
  SeenProbes probes;
  GatheredAggregations aggregations;
  // Of the inputs whose share would differ if a field of theirs were a double.
  IntegerUses integer_uses;
  // A file of version 1 does not hold them; see restore_integer_uses().
  bool lacks_integer_uses = false;
  std::vector<Assertion> assertions;
  std::vector<Doubt> doubts;
  // The paths of those that were read. One that has no path is "".
  std::vector<std::string> inputs;
  // Each is "name: reason".
  std::vector<std::string> left_out;
  bool has_events = false;
  // The first status other than 0 that the script gave to exit().
  std::optional<int> exit_status;

  // Throws Error, and changes nothing, if the two do not fit.
  void merge(const PartialState& other);
};

// By their text, since a file may have another name on each machine.
bool has_same_scripts(const CompileRequest& left, const CompileRequest& right);

}  // namespace dtq::parts
