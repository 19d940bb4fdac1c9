#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "runtime/engine/aggregations/report.h"

namespace dtq {

// The `for` statements that the running clause is inside, and the actions that it has queued.
class Loops {
 public:
  // It takes a copy of the keys, since the body may add others.
  void begin(const Report& report);
  // Null ends the innermost loop.
  const Word* next_key();

  // Throws Fault if the queue would take more than that many bytes.
  void gather(std::span<const Word> action, std::size_t most_bytes);
  std::vector<Word> take_queue() { return std::exchange(queue_, {}); }

  // After a fault.
  void abandon() { *this = {}; }

 private:
  struct Loop {
    std::size_t width;
    std::vector<Word> keys = {};
    std::size_t next = 0;
  };

  std::vector<Loop> loops_;
  std::vector<Word> queue_;
};

}  // namespace dtq
