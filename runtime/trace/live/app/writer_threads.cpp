#include "runtime/trace/live/app/writer_threads.h"

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>

#include "runtime/base/clock.h"
#include "runtime/trace/live/perf/process_tree.h"

namespace dtq::live::app {
namespace {

constexpr Time longest_wait = 1'000'000'000;
constexpr int most_generations = 256;

}  // namespace

WriterThreads::WriterThreads(const Target& target, bool tells_of_lives, EventQueue& queue)
    : target_(*target.pid),
      tells_of_lives_(tells_of_lives),
      queue_(&queue),
      start_(read_clock(CLOCK_MONOTONIC)),
      traced_processes_(target.other_pids.begin(), target.other_pids.end()) {
  traced_processes_.insert(target_);
}

WriterThreads::Thread& WriterThreads::find(const probe::BlockOwner& owner) {
  Thread& thread = threads_[owner.tid];
  if (thread.pid != owner.pid) {
    thread = {.pid = owner.pid};
  }
  return thread;
}

// A back end cannot name a thread at a time before it was attached.
void WriterThreads::introduce(const probe::BlockOwner& owner, Thread& thread, Time time) {
  thread.is_introduced = true;
  const std::array name = {Part{text_part, {owner.name, strnlen(owner.name, sizeof owner.name)}}};
  EventHeader header = {time, owner.pid, owner.tid, 0, unknown_cpu, task_found, 0, 0};
  if (tells_of_lives_ && owner.tid != target_) {
    queue_->add(header, std::array<Word, 1>{owner.parent}, name);
  } else if (tells_of_lives_ || time < start_) {
    header.kind = task_renamed;
    queue_->add(header, std::array<Word, 2>{owner.pid, owner.tid}, name);
  }
}

bool WriterThreads::is_traced(std::int32_t pid, std::int32_t parent) {
  std::int32_t ancestor = pid;
  for (int step = 0; step < most_generations && ancestor > 0; ++step) {
    if (traced_processes_.contains(ancestor)) {
      traced_processes_.insert(pid);
      return true;
    }
    ancestor = step == 0 && parent > 0 ? parent : read_parent(ancestor);
  }
  return false;
}

void WriterThreads::check(Time now, bool is_urgent) {
  for (auto& [tid, thread] : threads_) {
    if (is_urgent || now >= thread.next_check) {
      thread.has_ended = tgkill(thread.pid, tid, 0) != 0 && errno != EPERM;
      thread.next_check = now + std::min(now - thread.last_active, longest_wait);
    }
  }
}

void WriterThreads::forget_ended(Time now) {
  boost::unordered::erase_if(threads_, [&](const auto& entry) {
    const auto& [tid, thread] = entry;
    if (!thread.has_ended || tid == target_) {
      return thread.has_ended;
    }
    if (tells_of_lives_ && thread.is_introduced) {
      queue_->add({now, thread.pid, tid, 0, unknown_cpu, task_exited, 0, 0},
                  std::array<Word, 1>{0});
    }
    traced_processes_.erase(tid);
    return true;
  });
}

}  // namespace dtq::live::app
