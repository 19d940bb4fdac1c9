#pragma once

#include <cstdint>
#include <map>
#include <unordered_map>

#include "runtime/base/word.h"

namespace dtq::perf {

// Which processes of a 64-bit machine run 32-bit programs, and when. raw_syscalls does not mark
// their calls, which have other numbers. Changes may be told in any order.
class NarrowProcesses {
 public:
  void executed(std::int32_t pid, Time time, bool is_narrow);
  void forked(std::int32_t parent, std::int32_t child, Time time);

  bool has_any() const { return has_any_; }
  bool includes(std::int32_t pid, Time time) const;

 private:
  struct Change {
    bool is_narrow = false;
    // If set, the process is as this one was.
    std::int32_t parent = 0;
  };

  bool has_any_ = false;
  std::unordered_map<std::int32_t, std::map<Time, Change>> changes_;
};

}  // namespace dtq::perf
