#include <sys/utsname.h>

#include <csignal>
#include <future>
#include <thread>

#include "runtime/base/error.h"
#include "runtime/trace/live/backend.h"
#include "runtime/trace/live/perf/perf_events.h"
#include "runtime/trace/live/ptrace/call_plan.h"
#include "runtime/trace/live/ptrace/tracer.h"

namespace dtq::live {
namespace {

using namespace std::chrono_literals;

// Only a signal can end a wait for children. This one is ignored by default, so it does not matter
// that its handler stays.
constexpr int wake_signal = SIGURG;

constexpr auto grace = 1000ms;

void set_up_signals() {
  struct sigaction action = {};
  action.sa_handler = [](int /*signal*/) {};
  sigaction(wake_signal, &action, nullptr);
  sigset_t blocked;
  sigfillset(&blocked);
  sigdelset(&blocked, wake_signal);
  // Each stop sends one. If it were blocked here it would not be dropped, but wake another thread.
  sigdelset(&blocked, SIGCHLD);
  pthread_sigmask(SIG_SETMASK, &blocked, nullptr);
}

// The thread that a Tracer lives in.
class TracerThread {
 public:
  // Returns once the tracer has attached. Throws Error.
  TracerThread(const Target& target, const CallPlan& plan, bool has_filter, Mailbox& mailbox);
  TracerThread(const TracerThread&) = delete;
  TracerThread& operator=(const TracerThread&) = delete;
  // As Backend's.
  ~TracerThread();

  // For a horizon_marker. The tracer may miss this until it is asked again.
  void ask_for_horizon();

 private:
  void wake() { pthread_kill(thread_.native_handle(), wake_signal); }
  bool wait_for_end(std::chrono::milliseconds limit);

  bool is_of_command_;
  Mailbox* mailbox_;
  Orders orders_;
  std::thread thread_;
};

TracerThread::TracerThread(const Target& target, const CallPlan& plan, bool has_filter,
                           Mailbox& mailbox)
    : is_of_command_(target.command != nullptr), mailbox_(&mailbox) {
  std::promise<std::exception_ptr> promise;
  std::future<std::exception_ptr> refusal = promise.get_future();
  thread_ = std::thread([&, has_filter, attached = std::move(promise)]() mutable {
    set_up_signals();
    std::optional<Tracer> tracer;
    try {
      tracer.emplace(target, plan, has_filter, mailbox);
      attached.set_value(nullptr);
      tracer->run(orders_);
      mailbox_->post_end(nullptr);
    } catch (...) {
      if (tracer) {
        mailbox_->post_end(std::current_exception());
      } else {
        attached.set_value(std::current_exception());
      }
    }
  });
  if (const std::exception_ptr error = refusal.get()) {
    thread_.join();
    std::rethrow_exception(error);
  }
}

TracerThread::~TracerThread() {
  mailbox_->close();
  if (is_of_command_) {
    for (const int signal : {SIGTERM, SIGKILL}) {
      orders_.send_signal = signal;
      wait_for_end(grace);
    }
  }
  orders_.quit = true;
  while (!wait_for_end(grace)) {
  }
  thread_.join();
}

void TracerThread::ask_for_horizon() {
  orders_.post_horizon = true;
  wake();
}

// A signal that comes just before the tracer begins to wait does not wake it, so it is repeated.
bool TracerThread::wait_for_end(std::chrono::milliseconds limit) {
  constexpr auto step = 10ms;
  for (auto waited = 0ms; waited < limit && !mailbox_->has_ended(); waited += step) {
    wake();
    mailbox_->wait_for_end(step);
  }
  return mailbox_->has_ended();
}

// An older kernel would stop at each call and tell nothing about it.
void require_call_info() {
  utsname system = {};
  uname(&system);
  if (strverscmp(system.release, "5.3") < 0) {
    throw Error("tracing system calls with ptrace needs Linux 5.3 or later");
  }
}

class PtraceBackend final : public Backend {
 public:
  PtraceBackend(const Target& target, const Request& request, EventQueue& queue);

  Time drain() override;
  void finish() override;
  bool has_ended() const override { return mailbox_.has_ended(); }

 private:
  EventQueue& inlet() { return hider_ ? hider_->input() : *queue_; }

  EventQueue* queue_;
  CallPlan plan_;
  Mailbox mailbox_;
  std::optional<StopHider> hider_;
  std::optional<PerfEvents> perf_events_;
  std::optional<TracerThread> tracer_;
};

PtraceBackend::PtraceBackend(const Target& target, const Request& request, EventQueue& queue)
    : queue_(&queue), plan_(request) {
  if (plan_.watches_calls()) {
    require_call_info();
  }
  if (request.signals_sent) {
    queue.report().add_notice(Notice::remark(
        "no-kernel-signals",
        "with ptrace, signal-send does not fire for the kernel's own signals, such as SIGCHLD"));
  }
  if (request.switches) {
    hider_.emplace(queue);
  }
  const bool has_filter =
      plan_.watches_calls() && target.command != nullptr && can_install_filter();
  tracer_.emplace(target, plan_, has_filter, mailbox_);
  doorbell.listen_to(mailbox_.doorbell());
  if (plan_.uses_perf_events()) {
    perf_events_.emplace(target, request, inlet(), doorbell, request.switches.has_value(), true);
  }
  // Not before all else has worked: without a tracer, the filter makes calls fail.
  if (has_filter) {
    target.command->set_filter(make_filter(plan_));
  }
}

Time PtraceBackend::drain() {
  // The rings first: draining the mailbox lets the threads go on filling them.
  Time time = perf_events_ ? perf_events_->drain() : std::numeric_limits<Time>::max();
  time = std::min(time, mailbox_.drain(inlet()));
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

std::unique_ptr<Backend> attach_ptrace(const Target& target, const Request& request,
                                       EventQueue& queue) {
  return std::make_unique<PtraceBackend>(target, request, queue);
}

}  // namespace dtq::live
