#pragma once

#include <dtq/dtq.h>

#include <exception>
#include <functional>
#include <memory>
#include <semaphore>
#include <thread>
#include <vector>

#include "runtime/trace/model/source.h"

namespace dtq {

// The engine pulls events, and the caller pushes them. So the run has a thread of its own, which
// takes turns with the caller's: one of the two always waits.
class PushedEvents {
 public:
  // Throws Error if the probes are not well formed.
  PushedEvents(std::vector<PushedProbe> probes, std::function<Result()> run);
  PushedEvents(const PushedEvents&) = delete;
  PushedEvents& operator=(const PushedEvents&) = delete;
  ~PushedEvents();

  std::unique_ptr<Source> open(const SourceContext& context);

  // Both throw what the run has thrown. An event that is refused changes nothing.
  void push(PushedEvent event);
  Result finish();

 private:
  class Reader;
  // Unwinds a run that nobody will finish.
  struct Abandoned {};

  void check(const PushedEvent& event) const;
  void give_turn();

  std::vector<PushedProbe> probes_;
  std::function<Result()> run_;
  std::vector<PushedEvent> waiting_;
  Time last_time_ = 0;
  bool has_ended_ = false;
  bool is_abandoned_ = false;
  bool is_done_ = false;
  Result result_;
  std::exception_ptr failure_;
  std::binary_semaphore callers_turn_{0};
  std::binary_semaphore runs_turn_{0};
  std::thread thread_;
};

}  // namespace dtq
