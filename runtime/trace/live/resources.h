// What the back ends hold of the kernel's, besides plain descriptors.
#pragma once

#include <fmt/format.h>
#include <sched.h>
#include <sys/epoll.h>
#include <sys/mman.h>

#include <csignal>
#include <cstring>
#include <memory>

#include "runtime/base/error.h"
#include "runtime/base/file_descriptor.h"

namespace dtq::live {

[[noreturn]] inline void fail(std::string_view what) {
  throw Error(fmt::format("cannot {}: {}", what, std::strerror(errno)));
}

// For a helper thread that must not wait: it takes no signals, and if that is allowed, it goes
// before all ordinary threads.
inline void make_thread_urgent() {
  sigset_t blocked;
  sigfillset(&blocked);
  pthread_sigmask(SIG_SETMASK, &blocked, nullptr);
  const sched_param lowest = {.sched_priority = 1};
  sched_setscheduler(0, SCHED_FIFO, &lowest);
}

struct Unmapper {
  std::size_t size = 0;

  void operator()(void* start) const { munmap(start, size); }
};

template <typename Object>
using SharedMemory = std::unique_ptr<Object, Unmapper>;

// With -1 for `fd`, fresh memory that is shared with children. Null, with errno set, on failure.
template <typename Object>
SharedMemory<Object> map_shared(int fd, std::size_t size = sizeof(Object), off_t offset = 0,
                                int access = PROT_READ | PROT_WRITE) {
  void* start = mmap(nullptr, size, access, MAP_SHARED | (fd < 0 ? MAP_ANONYMOUS : 0), fd, offset);
  return {start == MAP_FAILED ? nullptr : static_cast<Object*>(start), {size}};
}

// One descriptor that is readable whenever any of several is.
class Doorbell {
 public:
  int descriptor() const { return poller_.get(); }

  void listen_to(int fd) const {
    epoll_event interest = {EPOLLIN, {}};
    if (fd >= 0 && epoll_ctl(descriptor(), EPOLL_CTL_ADD, fd, &interest) != 0) {
      fail("wait for events");
    }
  }

 private:
  FileDescriptor poller_{epoll_create1(EPOLL_CLOEXEC)};
};

}  // namespace dtq::live
