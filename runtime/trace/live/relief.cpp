#include "runtime/trace/live/relief.h"

#include <sched.h>

#include <csignal>
#include <utility>

namespace dtq::live {

Relief::Relief(std::mutex& mutex, std::chrono::milliseconds period, std::function<void()> work)
    : thread_([this, &mutex, period, work = std::move(work)](const std::stop_token& stop) {
        sigset_t blocked;
        sigfillset(&blocked);
        pthread_sigmask(SIG_SETMASK, &blocked, nullptr);
        const sched_param lowest = {.sched_priority = 1};
        sched_setscheduler(0, SCHED_FIFO, &lowest);  // if that is allowed
        std::unique_lock lock(mutex);
        while (!bell_.wait_for(lock, stop, period, [&] { return stop.stop_requested(); })) {
          work();
        }
      }) {}

}  // namespace dtq::live
