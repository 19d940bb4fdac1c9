// The text of a baseline. Each line tells all about one number, so that it can be read in a diff:
//
//   dtq baseline 2
//   source "strace log"
//
//   @calls: count
//   @calls["cat", "read"] = 12
//
//   @sizes: quantize
//   @sizes["write"] 64..127 = 3
//
// It is of version 3 if the script has tables:
//
//   calls.TOTAL: column
//   calls.TOTAL["read"] = 1250
//
// It is of version 4 if it is of several runs. A number that varies is there for each, with a dash
// where a run lacks the key:
//
//   runs 3
//   calls.TOTAL["read"] = 1250 1310 -
#pragma once

#include <string>
#include <string_view>

#include "driver/check/snapshot.h"

namespace dtq::check {

struct StoredBaseline {
  // How the run was traced. Empty in version 1.
  std::string source;
  std::vector<Snapshot> runs;
  // Once it is read: whether its script had tables, if only empty ones.
  bool has_tables = false;
};

// Empty aggregations and columns are left out.
std::string baseline_text(const StoredBaseline& baseline);

// Whether the text begins as a baseline of any version does.
bool looks_like_baseline(std::string_view text);

// `name` is for messages. Throws Error.
StoredBaseline parse_baseline(std::string_view name, std::string_view text);

}  // namespace dtq::check
