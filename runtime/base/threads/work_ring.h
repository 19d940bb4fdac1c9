#pragma once

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace dtq {

// The threads and the turn-taking behind OrderedWork, which knows what the numbered slots hold.
// Only the thread that owns the ring calls its members.
class WorkRing {
 public:
  using Work = std::function<void(std::size_t slot, std::size_t worker)>;

  WorkRing(std::size_t jobs, std::size_t slots, Work work);
  WorkRing(const WorkRing&) = delete;
  WorkRing& operator=(const WorkRing&) = delete;
  // Waits for the work that has begun, and drops the rest.
  ~WorkRing();

  std::size_t size() const { return submitted_ - popped_; }
  std::size_t vacant_slot() const { return submitted_ % slots_.size(); }

  void submit();
  // Gives the oldest slot once its work is done.
  std::size_t finish_oldest();
  void pop() { ++popped_; }

 private:
  struct Slot {
    bool is_done = false;
    std::exception_ptr failure;
  };

  void add_thread();
  void serve(std::size_t worker);
  void work_on_next(std::size_t worker, std::unique_lock<std::mutex>& lock);

  std::size_t jobs_;
  Work work_;
  std::vector<std::thread> threads_;
  std::uint64_t popped_ = 0;

  // Guards all that follows. The owner alone changes `submitted_`, and so may read it freely.
  std::mutex mutex_;
  std::condition_variable has_work_;
  std::condition_variable has_result_;
  std::vector<Slot> slots_;
  std::uint64_t submitted_ = 0;
  std::uint64_t begun_ = 0;
  bool is_closing_ = false;
};

}  // namespace dtq
