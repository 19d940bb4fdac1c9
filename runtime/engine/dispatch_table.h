#pragma once

#include <cstdint>
#include <set>
#include <vector>

#include "runtime/abi/program.h"
#include "runtime/abi/string_pool.h"

namespace dtq {

bool is_library_clause(const Program& program, std::size_t clause);

// For each probe, the clauses that it runs.
class DispatchTable {
 public:
  DispatchTable(const Program& program, const Catalogue& catalogue, StringPool& strings)
      : program_(program), catalogue_(catalogue), strings_(strings) {}

  // Takes in any probes that the catalogue has gained. Earlier results are then stale.
  const ProbeEntry* entries();

 private:
  ProbeEntry make_entry(ProbeId probe);

  const Program& program_;
  const Catalogue& catalogue_;
  StringPool& strings_;
  std::vector<ProbeEntry> entries_;
  // Hundreds of probes share a list, which keeps it in the cache.
  std::set<std::vector<std::uint32_t>> lists_;
};

}  // namespace dtq
