// A table whose first amount is a percentage is compared row by row, by that share, since the runs
// may differ in length.
#pragma once

#include <string>
#include <vector>

#include "driver/check/snapshot.h"

namespace dtq::check {

struct ShareTable {
  std::string name;
  // The share is the first.
  std::vector<Measure> columns;
  // A change for each column. The greatest change of share comes first.
  std::vector<std::vector<Change>> rows = {};
};

std::vector<ShareTable> find_share_tables(const Snapshot& before, const Snapshot& after,
                                          bool only_changed);

// Each begins with an empty line. Of a long table, both leave out the rows that are small in both
// runs, and say so.
std::string share_text(const ShareTable& table);
std::string share_markdown(const ShareTable& table);

}  // namespace dtq::check
