#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <set>
#include <thread>

#include "runtime/base/clock.h"
#include "runtime/trace/live/backend.h"
#include "runtime/trace/live/perf/process_tree.h"

namespace dtq::live {
namespace {

constexpr Time search_period = 500'000'000;

std::set<std::int32_t> own_children() {
  std::set<std::int32_t> children;
  for (const std::int32_t pid : list_numbers("/proc")) {
    if (read_parent(pid) == getpid()) {
      children.insert(pid);
    }
  }
  return children;
}

class WatchBackend final : public Backend {
 public:
  WatchBackend(const Target& target, EventQueue& queue);
  ~WatchBackend() override;

  Time drain() override;
  void finish() override;
  bool has_ended() const override { return living_.empty(); }

 private:
  void update();
  bool has_just_ended(std::int32_t pid);
  void find_more();
  void signal_living(int signal) const;
  EventHeader header(EventKind kind) const;

  Target target_;
  EventQueue* queue_;
  // Rings the doorbell when the target ends.
  FileDescriptor handle_;
  // For a command these are dtq's children, whose ids cannot pass to others before it reaps them.
  std::set<std::int32_t> living_;
  std::set<std::int32_t> former_children_;
  int was_reaper_ = 0;
  std::optional<int> status_;
  std::optional<Time> target_end_;
  Time next_search_ = 0;
};

WatchBackend::~WatchBackend() {
  if (target_.command == nullptr) {
    return;
  }
  using namespace std::chrono_literals;
  find_more();
  signal_living(SIGTERM);
  // A process may fork as it is killed, hence the repeats.
  for (int turn = 0; turn < 220 && !has_ended(); ++turn) {
    std::this_thread::sleep_for(5ms);
    if (turn >= 200) {
      signal_living(SIGKILL);
    }
    update();
  }
  prctl(PR_SET_CHILD_SUBREAPER, was_reaper_);
}

void WatchBackend::signal_living(int signal) const {
  for (const std::int32_t child : living_) {
    for (const std::int32_t pid : list_family(child)) {
      kill(pid, signal);
    }
  }
}

EventHeader WatchBackend::header(EventKind kind) const {
  const std::int32_t pid = *target_.pid;
  return EventHeader{read_clock(CLOCK_MONOTONIC), pid, pid}.as(kind);
}

WatchBackend::WatchBackend(const Target& target, EventQueue& queue)
    : target_(target), queue_(&queue), living_{*target.pid} {
  const std::int32_t pid = *target.pid;
  living_.insert(target.other_pids.begin(), target.other_pids.end());
  handle_ = FileDescriptor(static_cast<int>(syscall(SYS_pidfd_open, pid, 0)));
  doorbell.listen_to(handle_.get());
  if (target_.command != nullptr) {
    former_children_ = own_children();
    prctl(PR_GET_CHILD_SUBREAPER, &was_reaper_);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
  }
  const std::string name = read_task_name(pid);
  queue.add(header(task_found), std::array<Word, 1>{read_parent(pid)},
            std::array{Part{text_part, name}});
}

Time WatchBackend::drain() {
  const Time now = read_clock(CLOCK_MONOTONIC);
  update();
  if (status_ && !has_ended() && target_.other_pids.empty()) {
    target_end_ = target_end_.value_or(now);
    if (now - *target_end_ > 2 * search_period) {
      queue_->report().add_notice(descendants_notice(*target_.pid));
    }
  }
  return now;
}

void WatchBackend::update() {
  const std::size_t ended =
      std::erase_if(living_, [&](std::int32_t pid) { return has_just_ended(pid); });
  if (const Time now = read_clock(CLOCK_MONOTONIC);
      (ended > 0 && living_.empty()) || now >= next_search_) {
    next_search_ = now + search_period;
    find_more();
  }
}

// Only a parent learns the status.
bool WatchBackend::has_just_ended(std::int32_t pid) {
  int status = 0;
  if (target_.command != nullptr ? waitpid(pid, &status, WNOHANG) == 0
                                 : TaskStatus(pid).is_process_running()) {
    return false;
  }
  if (pid == target_.pid && !status_) {
    status_ = status;
    handle_ = FileDescriptor();
  }
  return true;
}

void WatchBackend::find_more() {
  if (target_.command != nullptr) {
    for (const std::int32_t child : own_children()) {
      if (!former_children_.contains(child)) {
        living_.insert(child);
      }
    }
    return;
  }
  std::set<std::int32_t> found;
  for (const std::int32_t pid : living_) {
    if (!found.contains(pid)) {
      std::ranges::copy(list_family(pid), std::inserter(found, found.end()));
    }
  }
  living_.merge(found);
}

// The target's end comes last, since the status that counts is that of its last thread.
void WatchBackend::finish() {
  if (status_) {
    queue_->add(header(task_exited), std::array<Word, 1>{*status_});
  }
}

}  // namespace

std::unique_ptr<Backend> attach_watch(const Target& target, EventQueue& queue) {
  return std::make_unique<WatchBackend>(target, queue);
}

}  // namespace dtq::live
