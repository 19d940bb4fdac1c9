// Events with stacks can fill the kernel's buffers in less time than it takes to read one program's
// symbols. So a thread stands by, to move them into memory while the usual reader is busy.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>
#include <thread>

namespace dtq::live {

class Relief {
 public:
  // The most that one should keep.
  static constexpr std::size_t most_bytes = std::size_t{128} << 20;

  // `work` is called once in each period, with the mutex held.
  Relief(std::mutex& mutex, std::chrono::milliseconds period, std::function<void()> work);

 private:
  std::condition_variable_any bell_;
  std::jthread thread_;
};

}  // namespace dtq::live
