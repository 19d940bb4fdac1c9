#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "runtime/trace/symbols/function_table.h"
#include "runtime/trace/symbols/symbolizer.h"

namespace dtq::symbols {

// /tmp/perf-PID.map, where a just-in-time compiler lists its functions as "START SIZE NAME".
class JitMap {
 public:
  JitMap(std::int32_t pid, Processes processes);

  std::optional<Symbol> find(Time time, std::uint64_t address);

 private:
  void read_more();
  void add(std::uint64_t start, Extent function);

  Processes processes_;
  // Through the process's own root folder, and from here.
  std::string inner_path_;
  std::string outer_path_;
  std::optional<Time> read_at_;
  std::uint64_t bytes_read_ = 0;
  Extents functions_;
};

}  // namespace dtq::symbols
