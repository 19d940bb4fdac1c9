#pragma once

#include <string>
#include <vector>

#include "driver/check/share_table.h"
#include "driver/check/snapshot.h"
#include "driver/check/spread.h"

namespace dtq::check {

// One aggregation, or one column of a table, in two runs.
struct Difference {
  std::string name;
  Measure measure;
  // The greatest first; in a histogram, the buckets of each key together and from the lowest.
  std::vector<Change> changes;
};

// The runs are of one script. With `only_changed`, a histogram that has changed stays whole.
// Tables come first, and before all the shares that lead them.
std::vector<Difference> find_differences(const Snapshot& before, const Snapshot& after,
                                         const Spread& spread, bool only_changed);

// A table of shares stands in place of the differences of its columns.
std::string diff_text(const std::vector<ShareTable>& shares,
                      const std::vector<Difference>& differences);
std::string diff_markdown(const std::vector<ShareTable>& shares,
                          const std::vector<Difference>& differences);
// With at least that many columns for keys.
std::string diff_csv(const std::vector<Difference>& differences, std::size_t key_count,
                     bool with_intervals);

}  // namespace dtq::check
