#include "runtime/trace/live/ptrace/ptrace_backend.h"

#include <sys/epoll.h>
#include <sys/ptrace.h>
#include <sys/utsname.h>

#include "runtime/base/error.h"
#include "runtime/trace/live/perf/perf_events.h"
#include "runtime/trace/live/ptrace/seccomp_filter.h"
#include "runtime/trace/live/ptrace/tracer_thread.h"

namespace dtq::live {
namespace {

// An older kernel would stop at each call and tell nothing about it.
void require_call_info() {
  utsname system = {};
  uname(&system);
  if (strverscmp(system.release, "5.3") < 0) {
    throw Error("tracing system calls with ptrace needs Linux 5.3 or later");
  }
}

class PtraceBackend : public Backend {
 public:
  explicit PtraceBackend(const Target& target) : target_(target) {}

  void attach(const Request& request, EventQueue& queue) override;
  void release_command() override;
  Time drain() override;
  void finish() override;
  int doorbell() const override { return doorbell_.get(); }
  bool has_ended() const override { return mailbox_.has_ended(); }

 private:
  EventQueue& inlet() { return hider_ ? hider_->input() : *queue_; }
  void listen_to(int fd) const;

  Target target_;
  EventQueue* queue_ = nullptr;
  std::optional<CallPlan> plan_;
  std::vector<sock_filter> filter_;
  FileDescriptor doorbell_{epoll_create1(EPOLL_CLOEXEC)};
  Mailbox mailbox_;
  std::optional<StopHider> hider_;
  std::optional<PerfEvents> perf_events_;
  std::optional<TracerThread> tracer_;
};

void PtraceBackend::attach(const Request& request, EventQueue& queue) {
  queue_ = &queue;
  plan_.emplace(request);
  if (plan_->watches_calls()) {
    require_call_info();
    if (target_.command != nullptr && can_install_filter()) {
      filter_ = make_filter(*plan_);
    }
  }
  if (request.signals_sent) {
    queue.report().add_notice(Notice::remark(
        "no-kernel-signals",
        "with ptrace, signal-send does not fire for the kernel's own signals, such as SIGCHLD"));
  }
  if (request.switches) {
    hider_.emplace(queue);
  }
  tracer_.emplace(target_, *plan_, !filter_.empty(), mailbox_);
  listen_to(mailbox_.doorbell());
  if (plan_->uses_perf_events()) {
    perf_events_.emplace(target_, request, inlet(), request.switches.has_value(), true);
    listen_to(perf_events_->doorbell());
  }
}

void PtraceBackend::listen_to(int fd) const {
  epoll_event interest = {EPOLLIN, {}};
  epoll_ctl(doorbell_.get(), EPOLL_CTL_ADD, fd, &interest);
}

void PtraceBackend::release_command() {
  if (target_.command != nullptr) {
    target_.command->release(filter_);
  }
}

Time PtraceBackend::drain() {
  // The rings first: draining the mailbox lets the threads go on filling them.
  Time time = perf_events_ ? perf_events_->drain() : std::numeric_limits<Time>::max();
  time = std::min(time, mailbox_.drain(inlet(), queue_->report()));
  if (!hider_) {
    return time;
  }
  time = hider_->advance(time);
  if (hider_->awaits_horizon()) {
    tracer_->ask_for_horizon();
  }
  return time;
}

void PtraceBackend::finish() {
  if (hider_) {
    hider_->finish();
  }
}

}  // namespace

std::unique_ptr<Backend> make_ptrace_backend(const Target& target) {
  return std::make_unique<PtraceBackend>(target);
}

}  // namespace dtq::live
