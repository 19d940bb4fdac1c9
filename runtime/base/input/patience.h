#pragma once

#include <chrono>

#include "runtime/base/input/input.h"

namespace dtq {

// Tells a pipe that carries a finished file from one that is written as things happen, by how long
// its reader has had to wait in all. Time spent on anything else does not count.
class Patience {
 public:
  explicit Patience(std::chrono::nanoseconds allowance) : allowance_(allowance), left_(allowance) {}

  // Waits until the input has more. False if the allowance ran out first; it then starts afresh.
  bool wait(const Input& input) {
    const auto start = std::chrono::steady_clock::now();
    const bool has_more = left_.count() > 0 && input.wait(left_);
    left_ = has_more ? left_ - (std::chrono::steady_clock::now() - start) : allowance_;
    return has_more;
  }

 private:
  std::chrono::nanoseconds allowance_;
  std::chrono::nanoseconds left_;
};

}  // namespace dtq
