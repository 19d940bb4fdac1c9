#include "runtime/trace/live/bpf/probed_processes.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sched.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "runtime/trace/live/perf/process_tree.h"

namespace dtq::live::bpf {
namespace {

// To go before a thread that spins on the same CPU until this one is done.
class RealTimePriority {
 public:
  RealTimePriority() : policy_(sched_getscheduler(0)) {
    const sched_param lowest = {.sched_priority = 1};
    sched_getparam(0, &parameters_);
    sched_setscheduler(0, SCHED_FIFO | SCHED_RESET_ON_FORK, &lowest);
  }
  RealTimePriority(const RealTimePriority&) = delete;
  RealTimePriority& operator=(const RealTimePriority&) = delete;
  ~RealTimePriority() { sched_setscheduler(0, policy_, &parameters_); }

 private:
  int policy_;
  sched_param parameters_ = {};
};

// By the time that the site is detached, the kernel finds the right one, and counts it down once.
void raise_semaphore(std::int32_t pid, std::uint64_t address) {
  const FileDescriptor memory(open(fmt::format("/proc/{}/mem", pid).c_str(), O_RDWR | O_CLOEXEC));
  const auto place = static_cast<off_t>(address);
  std::uint16_t count = 0;
  const std::uint16_t one = 1;
  const bool is_raised = pread(memory.get(), &count, sizeof count, place) > 0 &&
                         (count != 0 || pwrite(memory.get(), &one, sizeof one, place) > 0);
  // A process that has ended has no memory, and no more probes to fire.
  if (!is_raised && access(fmt::format("/proc/{}/exe", pid).c_str(), F_OK) == 0) {
    fail(fmt::format("raise the semaphore of a USDT marker in process {}", pid));
  }
}

}  // namespace

ProbedProcesses::ProbedProcesses(Programs& programs, RecipeBook& recipes, const Request& request,
                                 EventQueue& queue)
    : programs_(&programs), recipes_(&recipes), source_(request.site_source), queue_(&queue) {
  if (!request.first_stops.empty()) {
    attach_sites(request.first_stops[0].pid, request.first_stops);
  }
  for (const std::int32_t pid : request.probed_processes) {
    attach(pid);
  }
  escorts_.emplace(programs, request.follows_children);
}

ProbedProcesses::~ProbedProcesses() {
  escorts_.reset();
  for (auto& entry : links_) {
    for (std::vector<FileDescriptor>& links : entry.second) {
      for (FileDescriptor& link : links) {
        programs_->keep(std::move(link));
      }
    }
  }
}

void ProbedProcesses::attach_sites(std::int32_t pid, std::span<const UserSite> sites) {
  const RealTimePriority priority;
  attach_user_sites(*programs_, sites, *recipes_, queue_->report(), links_[pid]);
}

bool ProbedProcesses::attach(std::int32_t pid) {
  const NewSites found = source_->find_new_sites(pid);
  if (found.replaces_returns) {
    links_[pid][return_links].clear();
  }
  if (!found.sites.empty()) {
    attach_sites(pid, found.sites);
  }
  for (const std::uint64_t address : found.mistaken_semaphores) {
    raise_semaphore(pid, address);
  }
  if (found.sites.empty()) {
    return found.has_ended;
  }
  const bool has_probes = std::ranges::count(found.sites, Stop::none, &UserSite::stop) != 0;
  // The kernel tells which process a probe is for by the memory of its first thread.
  if (const TaskStatus status(pid);
      has_probes && status.is_zombie() && status.is_process_running()) {
    queue_->report_lost(0, "Linux puts no probes in a process whose first thread has ended");
  }
  return has_probes;
}

void ProbedProcesses::forget(std::int32_t pid) {
  source_->forget(pid);
  closers_.remove_if([](const std::future<void>& closer) {
    return closer.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  });
  if (auto node = links_.extract(pid)) {
    closers_.push_back(std::async([links = std::move(node.mapped())]() mutable { links = {}; }));
  }
}

void ProbedProcesses::serve() {
  for (Errand& errand : escorts_->take_errands()) {
    ++std::atomic_ref(programs_->shared().attach_progress);
    if (errand.kind == Errand::Kind::forget) {
      forget(errand.pid);
    } else if (errand.kind == Errand::Kind::attach) {
      attach(errand.pid);
      errand.done.set_value();
    } else if (const bool was_bare = attach(errand.pid); attach(errand.pid) || was_bare) {
      // The second look is for what it has mapped while its linker had no stop yet.
      queue_->report_lost(0,
                          "a process ran for a moment without its probes: it has joined the "
                          "cgroup, is under a debugger, or forks without the C library");
    }
  }
  if (std::atomic_ref(programs_->shared().stop_timeouts).exchange(0) > 0) {
    queue_->report_lost(
        0, "a library or a process came while dtq was too busy to put probes in it at once");
  }
}

}  // namespace dtq::live::bpf
