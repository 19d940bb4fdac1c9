#include "runtime/trace/live/ptrace/tracer_thread.h"

#include <future>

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

}  // namespace

TracerThread::TracerThread(const Target& target, const CallPlan& plan, bool has_filter,
                           Mailbox& mailbox)
    : is_of_command_(target.command != nullptr), mailbox_(&mailbox) {
  std::promise<bool> promise;
  std::future<bool> has_attached = promise.get_future();
  std::exception_ptr refusal;
  thread_ = std::thread([&, has_filter, attached = std::move(promise)]() mutable {
    set_up_signals();
    std::optional<Tracer> tracer;
    try {
      tracer.emplace(target, plan, has_filter, mailbox);
      attached.set_value(true);
      tracer->run(orders_);
      mailbox_->post_end(nullptr);
    } catch (...) {
      if (tracer) {
        mailbox_->post_end(std::current_exception());
      } else {
        refusal = std::current_exception();
        attached.set_value(false);
      }
    }
  });
  if (!has_attached.get()) {
    thread_.join();
    std::rethrow_exception(refusal);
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

void TracerThread::wake() {
  pthread_kill(thread_.native_handle(), wake_signal);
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

}  // namespace dtq::live
