#include "runtime/base/threads/work_ring.h"

#include <algorithm>
#include <system_error>
#include <utility>

namespace dtq {

WorkRing::WorkRing(std::size_t jobs, std::size_t slots, Work work)
    : jobs_(jobs), work_(std::move(work)), slots_(slots) {}

WorkRing::~WorkRing() {
  {
    const std::lock_guard lock(mutex_);
    is_closing_ = true;
  }
  has_work_.notify_all();
  for (std::thread& thread : threads_) {
    thread.join();
  }
}

void WorkRing::submit() {
  {
    const std::lock_guard lock(mutex_);
    slots_[vacant_slot()] = {};
    ++submitted_;
  }
  has_work_.notify_one();
  // A thread is started only when there is work for it, so a small input costs none.
  if (threads_.size() + 1 < std::min(jobs_, size())) {
    add_thread();
  }
}

void WorkRing::add_thread() {
  try {
    threads_.emplace_back(&WorkRing::serve, this, threads_.size() + 1);
  } catch (const std::system_error&) {
    // The system allows no more, and those that there are can do it all.
    jobs_ = threads_.size() + 1;
  }
}

std::size_t WorkRing::finish_oldest() {
  const std::size_t oldest = popped_ % slots_.size();
  std::unique_lock lock(mutex_);
  while (!slots_[oldest].is_done) {
    if (begun_ < submitted_) {
      work_on_next(0, lock);
    } else {
      has_result_.wait(lock);
    }
  }
  if (slots_[oldest].failure) {
    std::rethrow_exception(slots_[oldest].failure);
  }
  return oldest;
}

void WorkRing::serve(std::size_t worker) {
  std::unique_lock lock(mutex_);
  while (true) {
    has_work_.wait(lock, [this] { return is_closing_ || begun_ < submitted_; });
    if (is_closing_) {
      return;
    }
    work_on_next(worker, lock);
    has_result_.notify_one();
  }
}

void WorkRing::work_on_next(std::size_t worker, std::unique_lock<std::mutex>& lock) {
  const std::size_t slot = begun_++ % slots_.size();
  std::exception_ptr failure;
  lock.unlock();
  try {
    work_(slot, worker);
  } catch (...) {
    failure = std::current_exception();
  }
  lock.lock();
  slots_[slot] = {true, std::move(failure)};
}

}  // namespace dtq
