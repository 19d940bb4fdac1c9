#include "runtime/trace/live/relief.h"

#include <utility>

#include "runtime/trace/live/resources.h"

namespace dtq::live {

Relief::Relief(std::mutex& mutex, std::chrono::milliseconds period, std::function<void()> work)
    : thread_([this, &mutex, period, work = std::move(work)](const std::stop_token& stop) {
        make_thread_urgent();
        std::unique_lock lock(mutex);
        while (!bell_.wait_for(lock, stop, period, [&] { return stop.stop_requested(); })) {
          work();
        }
      }) {}

}  // namespace dtq::live
