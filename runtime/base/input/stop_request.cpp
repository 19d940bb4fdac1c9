#include "runtime/base/input/stop_request.h"

#include <poll.h>
#include <sys/eventfd.h>

#include <array>
#include <cerrno>

namespace dtq {

StopRequest::StopRequest() : event_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {}

void StopRequest::raise() {
  const int saved_errno = errno;
  is_raised_.store(true, std::memory_order_relaxed);
  eventfd_write(event_.get(), 1);
  errno = saved_errno;
}

bool StopRequest::wait_for(int fd, std::optional<std::chrono::nanoseconds> limit) const {
  std::array<pollfd, 2> watched = {{{fd, POLLIN, 0}, {event_.get(), POLLIN, 0}}};
  timespec timeout = {};
  if (limit) {
    timeout = {limit->count() / 1'000'000'000, limit->count() % 1'000'000'000};
  }
  int ready = 0;
  do {
    ready = ppoll(watched.data(), watched.size(), limit ? &timeout : nullptr, nullptr);
  } while (ready < 0 && errno == EINTR);
  return watched[0].revents != 0;
}

}  // namespace dtq
