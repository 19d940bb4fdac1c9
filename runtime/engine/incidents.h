#pragma once

#include <dtq/results.h>

#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/abi/program.h"
#include "runtime/engine/state/fault.h"

namespace dtq {

// Takes a message for the user that is no part of the script's output.
using Messenger = std::function<void(Severity, std::string_view)>;

// Tells of faults and drops. A fault that strikes on every event is shown a few times and then
// counted, so that it buries neither the output nor the other faults.
class Incidents {
 public:
  Incidents(const Program& program, Messenger messenger)
      : program_(program), messenger_(std::move(messenger)) {}

  void add_fault(std::size_t site, const ProbeName& probe, const Fault& fault);
  // An action that could not be carried out.
  void add_failure(std::size_t site, const ProbeName& probe, std::string_view cause);
  // For doubt(). Only the first few that differ are kept.
  void add_doubt(std::string_view reason);
  void add_drop(std::size_t site) { ++drops_[site]; }
  void add_drops_of(const Incidents& other) {
    for (const auto& [site, count] : other.drops_) {
      drops_[site] += count;
    }
  }

  // Tells of all that was only counted.
  void summarise() const;
  std::vector<Doubt> doubts(bool has_trace) const;

 private:
  static constexpr std::uint64_t shown_per_site = 3;

  std::string place(std::size_t site) const;
  std::string describe(const Fault& fault) const;
  std::string describe_drops(std::size_t site, std::uint64_t count) const;

  const Program& program_;
  Messenger messenger_;
  std::map<std::size_t, std::uint64_t> faults_;
  std::map<std::size_t, std::string> first_faults_;
  // The sites at which a number or the scratch memory has overflowed.
  std::set<std::size_t> overflows_;
  std::map<std::size_t, std::uint64_t> drops_;
  std::set<std::string> reasons_to_doubt_;
};

}  // namespace dtq
