#include "runtime/trace/live/bpf/escorts.h"

#include <linux/capability.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

#include <array>
#include <chrono>
#include <csignal>
#include <optional>
#include <system_error>
#include <utility>

#include "runtime/base/clock.h"
#include "runtime/base/input/cursor.h"
#include "runtime/trace/live/perf/process_tree.h"
#include "runtime/trace/live/ptrace/tracee.h"

namespace dtq::live::bpf {
namespace {

using namespace std::chrono_literals;

constexpr int call_stop = SIGTRAP | 0x80;

// Without it, a set-user-ID program that is run under a tracer does not get its privileges.
bool may_trace_anything() {
  static const bool may = ((TaskStatus(getpid()).mask("CapEff") >> CAP_SYS_PTRACE) & 1) != 0;
  return may;
}

// A thread that has given up waiting may be in a call by now, which this would interrupt.
bool seize(const Summons& summons) {
  constexpr long options =
      PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACEEXEC;
  return read_clock(CLOCK_MONOTONIC) < summons.time + (patience / 2) && may_trace_anything() &&
         ptrace(PTRACE_SEIZE, summons.tid, nullptr, options) == 0 &&
         ptrace(PTRACE_INTERRUPT, summons.tid, nullptr, nullptr) == 0;
}

// Gives the signal, with the event in the second byte, or nothing if the thread ends or does not
// stop. Nothing is taken from the kernel: so the status is left for the parent, and a signal is
// still delivered if dtq is killed. An exec gives a thread the id `pid`.
std::optional<int> wait_for_stop(std::int32_t& tid, std::int32_t pid) {
  constexpr int flags = WSTOPPED | WNOHANG | __WALL | __WNOTHREAD;
  const Time deadline = read_clock(CLOCK_MONOTONIC) + patience;
  for (auto pause = 10us; read_clock(CLOCK_MONOTONIC) < deadline;
       pause = std::min<std::chrono::microseconds>(pause * 2, 1ms)) {
    siginfo_t info = {};
    if (waitid(P_PID, tid, &info, flags | WEXITED | WNOWAIT) != 0) {
      if (std::exchange(tid, pid) == pid) {
        break;
      }
    } else if (info.si_pid != 0) {
      const int status = info.si_status;
      if (info.si_code != CLD_TRAPPED) {
        break;
      }
      if (status >> 8 == PTRACE_EVENT_EXEC) {
        waitid(P_PID, tid, &info, flags);  // or the kernel refuses requests under the new id
      }
      return status;
    }
    std::this_thread::sleep_for(pause);
  }
  return std::nullopt;
}

long signal_of(int status) {
  return status >> 8 == 0 && status != call_stop ? status : 0;
}

// A call that is to be restarted has -512 or less, and after ENOSYS the C library tries another.
bool has_call_failed(std::int32_t tid) {
  const Word error = -Tracee{.id = {tid, tid}}.call_stop().result;
  return error > 0 && error < 512 && error != ENOSYS;
}

}  // namespace

Escorts::Escorts(Programs& programs, bool follows_children)
    : shared_(&programs.shared()),
      follows_children_(follows_children),
      summons_map_(programs.map("summonses")),
      summonses_(summons_map_, summons_ring_size),
      doorbell_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)),
      closing_bell_(eventfd(0, EFD_CLOEXEC)) {
  if (!doorbell_ || !closing_bell_) {
    fail("wait for new processes");
  }
  dispatcher_ = std::thread([this] { dispatch(); });
}

Escorts::~Escorts() {
  std::atomic_ref(shared_->is_closing) = 1;
  eventfd_write(closing_bell_.get(), 1);
  dispatcher_.join();
  take_errands();
  escorts_.clear();
}

std::vector<Errand> Escorts::take_errands() {
  const std::scoped_lock lock(mutex_);
  if (eventfd_t count = 0; !errands_.empty()) {
    eventfd_read(doorbell_.get(), &count);
  }
  return std::exchange(errands_, {});
}

std::future<void> Escorts::post(Errand::Kind kind, std::int32_t pid) {
  const std::scoped_lock lock(mutex_);
  eventfd_write(doorbell_.get(), 1);
  return errands_.emplace_back(kind, pid).done.get_future();
}

// The escorts inherit this thread's mask, and its priority over threads that spin.
void Escorts::dispatch() {
  make_thread_urgent();

  std::array<pollfd, 2> bells = {{{summons_map_, POLLIN, 0}, {closing_bell_.get(), POLLIN, 0}}};
  while (!is_closing()) {
    poll(bells.data(), bells.size(), -1);
    escorts_.remove_if([](const std::future<void>& escort) {
      return escort.wait_for(0s) == std::future_status::ready;
    });
    const bool is_complete = summonses_.read([&](std::string_view record) {
      const auto summons = load<Summons>(record);
      if (summons.kind == has_ended || summons.kind == has_run_on) {
        post(summons.kind == has_ended ? Errand::Kind::forget : Errand::Kind::attach_late,
             summons.pid);
        return;
      }
      try {
        escorts_.push_back(std::async(std::launch::async, &Escorts::escort, this, summons));
      } catch (const std::system_error&) {
        post(Errand::Kind::attach_late, summons.pid);
      }
    });
    if (!is_complete) {
      std::this_thread::sleep_for(50us);  // for a writer that this thread has preempted
    }
  }
}

// Whatever the thread still traces when it ends, the kernel lets go.
void Escorts::escort(const Summons& summons) {
  const bool is_seized = follows_children_ && seize(summons);
  if (!is_seized && summons.kind == waits_after_mapping) {
    have_sites_attached(summons.pid);
  }
  std::atomic_ref(shared_->released[summons.ticket % ticket_slots]) = summons.ticket;
  if (is_seized && summons.kind == waits_before_birth) {
    see_through_call(summons);
  } else if (std::int32_t tid = summons.tid; is_seized) {
    if (const std::optional<int> status = wait_for_stop(tid, tid)) {
      have_sites_attached(summons.pid);
      ptrace(PTRACE_DETACH, tid, nullptr, signal_of(*status));
    }
  }
}

// Steps from call to call, since the fork or the exec may fail, or may never come.
void Escorts::see_through_call(const Summons& summons) {
  constexpr int most_stops = 64;
  std::int32_t tid = summons.tid;
  for (int stops = 1; const std::optional<int> status = wait_for_stop(tid, summons.pid); ++stops) {
    const int event = *status >> 8;
    if (event == PTRACE_EVENT_FORK || event == PTRACE_EVENT_VFORK) {
      // The parent waits too, since it may want to trace the child itself.
      unsigned long message = 0;
      ptrace(PTRACE_GETEVENTMSG, tid, nullptr, &message);
      auto child = static_cast<std::int32_t>(message);
      if (const std::optional<int> first = wait_for_stop(child, child)) {
        have_sites_attached(child);
        ptrace(PTRACE_DETACH, child, nullptr, signal_of(*first));
      }
    } else if (event == PTRACE_EVENT_EXEC) {
      if (tid != summons.tid) {
        post(Errand::Kind::forget, tid);  // they were attached to the former first thread
      }
      have_sites_attached(tid);
    } else if (const bool is_group_stop = event == PTRACE_EVENT_STOP && (*status & 0xff) != SIGTRAP;
               !is_group_stop && stops < most_stops &&
               (*status != call_stop || !has_call_failed(tid))) {
      ptrace(PTRACE_SYSCALL, tid, nullptr, signal_of(*status));
      continue;
    }
    ptrace(PTRACE_DETACH, tid, nullptr, signal_of(*status));
    return;
  }
}

// The thread that attaches may be stuck, as on a full pipe. The process is not held for that.
void Escorts::have_sites_attached(std::int32_t pid) {
  const std::future<void> done = post(Errand::Kind::attach, pid);
  const std::atomic_ref progress(shared_->attach_progress);
  std::uint32_t seen = progress;
  Time deadline = read_clock(CLOCK_MONOTONIC) + patience;
  while (!is_closing() && done.wait_for(20ms) != std::future_status::ready) {
    const Time now = read_clock(CLOCK_MONOTONIC);
    if (const std::uint32_t latest = progress; std::exchange(seen, latest) != latest) {
      deadline = now + patience;
    } else if (now > deadline) {
      std::atomic_ref(shared_->stalled_progress) = seen + 1;
      ++std::atomic_ref(shared_->stop_timeouts);
      return;
    }
  }
}

}  // namespace dtq::live::bpf
