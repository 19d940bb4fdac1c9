#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "runtime/base/file_descriptor.h"
#include "runtime/trace/symbols/function_table.h"
#include "runtime/trace/symbols/symbolizer.h"

namespace dtq::symbols {

// /tmp/perf-PID.map, where a just-in-time compiler lists its functions as "START SIZE NAME".
class JitMap {
 public:
  // `started` is when the process began, or 0 if that is not known.
  JitMap(std::int32_t pid, Time started, Processes processes);

  static bool is_of_runtime(const Mapping& mapping);
  // Takes a mapping of which that is true.
  void meet_runtime(const Mapping& mapping);

  // Whether the process is running, and will write the map when it ends.
  bool is_yet_to_come() const;
  std::optional<Symbol> find(Time time, std::uint64_t address);
  // How to get the map, if find() has found none and the runtime is a known one. It is given once.
  std::optional<Notice> take_advice();

 private:
  enum class Runtime : std::uint8_t { unknown, node, java, java_with_map_at_exit };

  static Runtime runtime_of(const Mapping& mapping);
  void look_in_own_root();
  bool is_of_this_process(const std::string& path) const;
  void read_more();
  void add(std::uint64_t start, Extent function);

  std::int32_t pid_;
  Time started_;
  Processes processes_;
  Runtime runtime_ = Runtime::unknown;
  // A container's /tmp cannot be reached by its path once the process has ended.
  FileDescriptor own_folder_;
  // Where the process has put the map, if its root folder is known.
  std::string own_path_;
  bool needs_advice_ = true;
  std::optional<Time> read_at_;
  // The last line that was read, and where it begins.
  std::string last_line_;
  std::uint64_t last_offset_ = 0;
  Extents functions_;
};

}  // namespace dtq::symbols
