#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/abi/batch.h"

namespace dtq {

// The probes that a script was handed. A source's own counts would include what lies outside the
// time window, and what follows an exit().
class Sightings {
 public:
  explicit Sightings(const Catalogue& catalogue) : catalogue_(&catalogue) {}

  // As RunRequest::after_batch.
  void add(const Batch& batch, std::optional<Time> exit_time) {
    has_exited_ = exit_time.has_value();
    has_fired_.resize(catalogue_->size());
    for (const Row& row : batch.rows()) {
      has_fired_[row.probe] |= row.time <= exit_time.value_or(row.time) ? 1 : 0;
    }
  }

  // Whether a probe has fired that one of these matches.
  bool include(const std::vector<Enabling>& descriptions) const {
    for (ProbeId probe = error_probe + 1; probe < has_fired_.size(); ++probe) {
      const auto matches = [&](const Enabling& one) { return one.matches((*catalogue_)[probe]); };
      if (has_fired_[probe] != 0 && std::ranges::any_of(descriptions, matches)) {
        return true;
      }
    }
    return false;
  }

  // At an event or a tick, and so before END.
  bool has_exited() const { return has_exited_; }

 private:
  const Catalogue* catalogue_;
  // By probe.
  std::vector<std::uint8_t> has_fired_;
  bool has_exited_ = false;
};

}  // namespace dtq
