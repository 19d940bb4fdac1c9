// Which probes open an interval and which close one, going by their names.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "runtime/abi/catalogue.h"
#include "runtime/trace/model/probe_filter.h"

namespace dtq {

enum class SliceFamily : std::uint8_t {
  syscall,
  span,        // span:::entry and return
  async_span,  // span:::begin and end
  pair,        // x_start or x_begin, and x_end
  function,    // any other entry and return
  interrupt,
  io,
  running,  // sched:::on-cpu and off-cpu
  flow,
  counter,
  event,
};

// What the slices that are compared with one another have in common: `read` calls, say.
struct SliceKind {
  // Counts from 0.
  std::uint32_t id;
  SliceFamily family;
  std::string category;
  std::string name;
  // Whether the trace offers each end, so far.
  bool has_opener = false;
  bool has_closer = false;
  // Whether an end lacks the field by which pairs are to be matched.
  bool lacks_pair_field = false;
};

struct ProbeRole {
  enum class Edge : std::uint8_t {
    none,
    opens,
    closes,
    raw_call,
    unwanted,
  };

  Edge edge = Edge::none;
  // If it opens or closes, and is no flow's.
  const SliceKind* interval = nullptr;
  // Its kind as a point in time, which it is if the trace has nothing to pair it with.
  const SliceKind* point = nullptr;
};

// The raw form of a system call, which tells nothing more than the `syscall` provider.
bool is_raw_call(const ProbeName& probe);

class ProbeRoles {
 public:
  // Only the probes that the filter enables count as an interval's ends.
  ProbeRoles(const Catalogue& catalogue, ProbeFilter& filter, std::string pair_field)
      : catalogue_(catalogue), filter_(filter), pair_field_(std::move(pair_field)) {}

  // Takes in the probes that have been added to the catalogue.
  void catch_up();
  const ProbeRole& operator[](ProbeId probe) const { return roles_[probe]; }
  bool has_syscalls() const { return has_syscalls_; }

 private:
  ProbeRole role_of(const ProbeName& probe, const Signature& signature);
  SliceKind& kind(SliceFamily family, const std::string& category, const std::string& name);

  const Catalogue& catalogue_;
  ProbeFilter& filter_;
  std::string pair_field_;
  std::vector<ProbeRole> roles_;
  bool has_syscalls_ = false;
  std::map<std::tuple<SliceFamily, std::string, std::string>, SliceKind> kinds_;
};

}  // namespace dtq
