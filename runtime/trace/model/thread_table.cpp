#include "runtime/trace/model/thread_table.h"

#include <utility>

namespace dtq {

Thread* ThreadTable::find_slowly(std::int32_t tid) {
  const auto found = threads_.find(tid);
  if (found == threads_.end()) {
    return nullptr;
  }
  recent_[static_cast<std::uint32_t>(tid) % recent_.size()] = found->second.get();
  return found->second.get();
}

std::unique_ptr<Thread> ThreadTable::make(std::int32_t tid, std::int32_t pid, StringId execname) {
  if (free_slots_.empty()) {
    free_slots_.push_back(next_slot_++);
  }
  auto thread = std::make_unique<Thread>();
  thread->slot = free_slots_.back();
  thread->pid = pid;
  thread->tid = tid;
  thread->execname = execname;
  free_slots_.pop_back();
  return thread;
}

std::unique_ptr<Thread> ThreadTable::extract(std::int32_t tid) {
  const auto found = threads_.find(tid);
  if (found == threads_.end()) {
    return nullptr;
  }
  std::unique_ptr<Thread> thread = std::move(found->second);
  threads_.erase(found);
  recent_[static_cast<std::uint32_t>(tid) % recent_.size()] = nullptr;
  return thread;
}

Thread& ThreadTable::add(std::int32_t tid, std::int32_t pid, StringId execname, Batch& batch,
                         Time time) {
  retire(tid, batch, time);
  return *(threads_[tid] = make(tid, pid, execname));
}

Thread& ThreadTable::idle(std::int32_t cpu, StringId execname) {
  std::unique_ptr<Thread>& thread = idle_threads_[cpu];
  if (!thread) {
    thread = make(0, 0, execname);
    thread->ppid = 0;
  }
  return *thread;
}

void ThreadTable::retire(std::int32_t tid, Batch& batch, Time time) {
  if (const std::unique_ptr<Thread> thread = extract(tid)) {
    batch.append(thread_gone_probe, time, *thread);
    free_slots_.push_back(thread->slot);
  }
}

void ThreadTable::renumber(Thread& thread, std::int32_t tid, Batch& batch, Time time) {
  std::unique_ptr<Thread> moved = extract(thread.tid);
  retire(tid, batch, time);
  moved->tid = tid;
  threads_[tid] = std::move(moved);
}

}  // namespace dtq
