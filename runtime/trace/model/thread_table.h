#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "runtime/abi/batch.h"
#include "runtime/abi/frame.h"
#include "runtime/base/word.h"
#include "runtime/trace/model/cpu_clock.h"

namespace dtq {

struct Thread : ThreadIdentity {
  std::optional<std::int32_t> ppid;
  // Reading it brings it up to date.
  mutable CpuClock cpu_clock = {};
};

// The threads that exist at the point that a trace has reached.
// A reference stays valid until that thread is retired.
class ThreadTable {
 public:
  Thread* find(std::int32_t tid) {
    Thread* recent = recent_[static_cast<std::uint32_t>(tid) % recent_.size()];
    return recent != nullptr && recent->tid == tid ? recent : find_slowly(tid);
  }

  // If the tid is in use, its earlier owner is retired first.
  Thread& add(std::int32_t tid, std::int32_t pid, StringId execname, Batch& batch, Time time);

  // Every CPU's idle thread has tid 0, but each has `self->` variables of its own.
  Thread& idle(std::int32_t cpu, StringId execname);

  // For `self->` variables that are no task's.
  std::uint32_t reserve_slot() { return next_slot_++; }

  // Forgets the thread, and tells the engine to forget its `self->` variables.
  void retire(std::int32_t tid, Batch& batch, Time time);

  // Gives a thread another tid, as execve does to one that is not its process's first. The earlier
  // owner of that tid is retired.
  void renumber(Thread& thread, std::int32_t tid, Batch& batch, Time time);

 private:
  Thread* find_slowly(std::int32_t tid);
  std::unique_ptr<Thread> make(std::int32_t tid, std::int32_t pid, StringId execname);
  std::unique_ptr<Thread> extract(std::int32_t tid);

  std::array<Thread*, 256> recent_{};
  boost::unordered_flat_map<std::int32_t, std::unique_ptr<Thread>> threads_;
  boost::unordered_flat_map<std::int32_t, std::unique_ptr<Thread>> idle_threads_;
  std::vector<std::uint32_t> free_slots_;
  std::uint32_t next_slot_ = 1;
};

}  // namespace dtq
