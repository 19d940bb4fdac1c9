#include "runtime/trace/live/ptrace/mailbox.h"

#include <sys/eventfd.h>

#include <cstring>
#include <utility>

#include "runtime/base/clock.h"
#include "runtime/trace/model/event.h"

namespace dtq::live {
namespace {

constexpr std::size_t max_bytes = std::size_t{8} << 20;
// Each stop also leaves two switches in a perf ring, which cannot make the thread wait.
constexpr std::size_t max_posts = 4096;

}  // namespace

Mailbox::Mailbox() : doorbell_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {}

bool Mailbox::is_filled_to(std::size_t percent) const {
  return events_.size() * 100 >= max_bytes * percent || posts_ * 100 >= max_posts * percent;
}

void Mailbox::post(std::string_view events, std::optional<Time> time) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return is_closed_ || !is_filled_to(100); });
  if (is_closed_) {
    return;
  }
  floor_ = time && *time >= floor_ ? *time : read_clock(CLOCK_MONOTONIC);
  // The sooner that a new program is seen to be Python, the fewer samples lack its frames.
  const bool is_exec = !events.empty() && Event(events.data()).header.kind == task_executed;
  while (!events.empty()) {
    const std::size_t start = events_.size();
    events_ += take_event(events).bytes();
    std::memcpy(&events_[start + offsetof(EventHeader, time)], &floor_, sizeof floor_);
  }
  ++posts_;
  if ((is_exec || is_filled_to(50)) && !std::exchange(has_rung_, true)) {
    eventfd_write(doorbell_.get(), 1);
  }
}

void Mailbox::post_notice(Notice notice) {
  const std::lock_guard lock(mutex_);
  notices_.push_back(std::move(notice));
}

void Mailbox::post_end(std::exception_ptr failure) {
  const std::lock_guard lock(mutex_);
  failure_ = std::move(failure);
  has_ended_ = true;
  has_rung_ = true;
  eventfd_write(doorbell_.get(), 1);
  changed_.notify_all();
}

Time Mailbox::drain(EventQueue& queue) {
  std::unique_lock lock(mutex_);
  if (failure_) {
    std::rethrow_exception(failure_);
  }
  if (std::exchange(has_rung_, false)) {
    eventfd_t ignored = 0;
    eventfd_read(doorbell_.get(), &ignored);
  }
  for (const Notice& notice : std::exchange(notices_, {})) {
    queue.report().add_notice(notice);
  }
  taken_.clear();
  taken_.swap(events_);
  posts_ = 0;
  const Time now = read_clock(CLOCK_MONOTONIC);
  floor_ = now;
  lock.unlock();
  changed_.notify_all();

  for (std::string_view rest = taken_; !rest.empty();) {
    queue.add(take_event(rest));
  }
  return now;
}

bool Mailbox::has_ended() const {
  const std::lock_guard lock(mutex_);
  return has_ended_;
}

void Mailbox::close() {
  const std::lock_guard lock(mutex_);
  is_closed_ = true;
  changed_.notify_all();
}

bool Mailbox::wait_for_end(std::chrono::milliseconds limit) {
  std::unique_lock lock(mutex_);
  return changed_.wait_for(lock, limit, [&] { return has_ended_; });
}

}  // namespace dtq::live
