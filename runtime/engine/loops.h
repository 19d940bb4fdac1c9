#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "runtime/engine/aggregations/report.h"

namespace dtq {

// The `for` statements that the running clause is inside, and the actions that it has queued.
class Loops {
 public:
  // It takes a copy of the keys, since the body may add others. They are those that the last
  // trunc() will leave, although that waits for the clause's end.
  void begin(const Aggregation& aggregation, const Options& options, const StringPool& strings);
  void note_truncation(const Aggregation& aggregation, Word count) {
    truncations_[&aggregation] = count;
  }
  // Null ends the innermost loop.
  const Word* next_key();

  // Throws Fault if the queue would take more than that many bytes.
  void gather(std::span<const Word> action, std::size_t most_bytes);
  std::vector<Word> take_queue() {
    truncations_.clear();
    return std::exchange(queue_, {});
  }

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
  std::map<const Aggregation*, Word> truncations_;
};

}  // namespace dtq
