#pragma once

#include <string>
#include <vector>

#include "driver/check/baseline_file.h"
#include "driver/check/tolerances.h"
#include "driver/check/verdict.h"
#include "runtime/abi/catalogue.h"

namespace dtq::check {

// A finding for each aggregation and column that has keys in either. `path` is the baseline's.
std::vector<Finding> compare_with_baseline(const std::string& path,
                                           std::span<const Snapshot> stored_runs,
                                           std::span<const Snapshot> runs,
                                           const Tolerances& tolerances);

// The file of --baseline. Each step throws Error if it cannot be done.
class Baseline {
 public:
  // Reads the file; or if it is to be updated, sees that nothing else would be overwritten.
  Baseline(std::string path, Tolerances tolerances, bool is_updated);

  // Before the run: `names` are those of the script's Snapshot.
  void require_fit(const std::vector<std::string>& names) const;
  bool ignores(const std::string& name) const { return tolerances_[name].is_any; }

  // Sources see different events, and take different times. Empty if the run's is the baseline's.
  std::string describe_other_source(const TraceInfo& run) const;

  // Adds to a verdict that has all other findings. An update is left undone if that tells against
  // the run.
  void apply(std::vector<Snapshot> runs, const TraceInfo& trace, Verdict& verdict) const;

 private:
  void compare(std::vector<Snapshot> runs, Verdict& verdict) const;

  std::string path_;
  Tolerances tolerances_;
  bool is_updated_;
  std::string text_;
  StoredBaseline stored_;
};

}  // namespace dtq::check
