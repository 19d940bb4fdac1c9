#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/abi/capture_plan.h"
#include "runtime/abi/catalogue.h"
#include "runtime/abi/probe.h"

namespace dtq {

// Whether the description matches the probe, and its clause can do anything there.
bool may_act(const Enabling& enabling, const Probe& probe);

// The capture plan, probe by probe, including probes added to the catalogue after it was made. It
// also counts every event of the trace, wanted or not, which is how dtq can say "open never fired,
// but openat did".
class ProbeFilter {
 public:
  struct Wanted {
    std::uint64_t occurrences = 0;
    ColumnMask columns = 0;
    ColumnMask numeric_columns = 0;
    bool is_enabled = false;
    bool memory = false;
    // Whether a bundled library is among those that want it.
    bool is_followed = false;
  };

  ProbeFilter(const Catalogue& catalogue, const CapturePlan& plan)
      : catalogue_(&catalogue), plan_(&plan) {}

  const CapturePlan& plan() const { return *plan_; }

  // The probe need not be in the catalogue.
  Wanted wanted_of(const Probe& probe) const;

  // The reference lasts until the next call.
  const Wanted& operator[](ProbeId probe) { return entry(probe); }

  // Counts an event, and says whether the script wants a row for it.
  bool occurs(ProbeId probe, std::uint64_t times = 1) {
    Wanted& wanted = entry(probe);
    wanted.occurrences += times;
    return wanted.is_enabled;
  }

  // By probe, as far as they have been asked for.
  std::span<Wanted> all() { return probes_; }

 private:
  Wanted& entry(ProbeId probe) {
    if (probe >= known_) [[unlikely]] {
      catch_up();
    }
    return probes_[probe];
  }

  void catch_up();

  const Catalogue* catalogue_;
  const CapturePlan* plan_;
  std::vector<Wanted> probes_;
  ProbeId known_ = 0;
};

}  // namespace dtq
