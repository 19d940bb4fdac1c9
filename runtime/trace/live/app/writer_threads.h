// The threads that have written to a run's areas. A thread does nothing when it ends, so that a
// crash is no special case: dtq finds out by asking the kernel.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstdint>
#include <set>

#include "runtime/inprocess/probe/area.h"
#include "runtime/trace/live/event_queue.h"
#include "runtime/trace/live/target.h"

namespace dtq::live::app {

class WriterThreads {
 public:
  struct Thread {
    std::int32_t pid = 0;
    Time last_active = 0;
    Time next_check = 0;
    bool has_ended = false;
    bool is_introduced = false;
  };

  // With `tells_of_lives`, the back end sees no thread but the target's first, so their beginnings
  // and ends go into the queue from here.
  WriterThreads(const Target& target, bool tells_of_lives, EventQueue& queue);

  // The reference lasts until the next call.
  Thread& find(const probe::BlockOwner& owner);
  // Before the first of a thread's events goes into the queue.
  void introduce(const probe::BlockOwner& owner, Thread& thread, Time time);

  // Whether the process is the target or a descendant. `parent` helps if it has ended.
  bool is_traced(std::int32_t pid, std::int32_t parent = 0);

  // Before a read: notes which have ended. One that has long been idle is asked about less often.
  void check(Time now, bool is_urgent);
  // After it.
  void forget_ended(Time now);

 private:
  std::int32_t target_;
  bool tells_of_lives_;
  EventQueue* queue_;
  Time start_;
  boost::unordered_flat_map<std::int32_t, Thread> threads_;
  std::set<std::int32_t> traced_processes_;
};

}  // namespace dtq::live::app
