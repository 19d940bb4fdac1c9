// Tells a change from the noise between runs of one program.
#pragma once

#include <span>
#include <string>

#include "driver/check/snapshot.h"

namespace dtq::check {

// With two runs a side, hardly any change would stand out.
constexpr std::size_t fewest_runs = 3;
constexpr std::size_t most_runs = 1000;

// Throws UsageError unless the count is 1 or between those.
void require_runs(std::size_t count);

// One snapshot that stands for all. Where a key that is absent is not 0, it needs a majority.
Snapshot medians(std::span<const Snapshot> runs);

// Welch's t-test, on logarithms if all the numbers are positive. The intervals are widened by
// Bonferroni's rule, so that all of them hold together with this confidence.
constexpr int confidence_percent = 99;

// It refers to the runs.
class Spread {
 public:
  Spread(std::span<const Snapshot> before, std::span<const Snapshot> after);

  // Gives an interval to each change whose number varies between the runs of one side.
  void weigh(const std::string& name, std::span<Change> changes) const;

 private:
  std::span<const Snapshot> before_;
  std::span<const Snapshot> after_;
  std::size_t varying_numbers_ = 0;
};

}  // namespace dtq::check
