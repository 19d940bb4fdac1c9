#include "runtime/trace/live/ptrace/tracer.h"

#include <sys/ptrace.h>
#include <sys/wait.h>

#include <cerrno>
#include <csignal>
#include <set>
#include <thread>

#include "runtime/base/clock.h"
#include "runtime/trace/live/ptrace/seize.h"
#include "runtime/trace/live/ptrace/signals.h"

namespace dtq::live {
namespace {

constexpr int call_stop_signal = SIGTRAP | 0x80;

// A parent that is killed in the middle of a fork may never tell of its child.
constexpr Time max_wait_for_parent = 1'000'000'000;
constexpr std::chrono::microseconds pause_for_parent{50};

constexpr std::size_t min_changes_per_sweep = 64;

int event_of(int status) {
  return status >> 8;
}

int signal_of(int status) {
  return status & 0xff;
}

int wait_status_of(const siginfo_t& info) {
  if (info.si_code == CLD_EXITED) {
    return W_EXITCODE(info.si_status, 0);
  }
  return info.si_code == CLD_DUMPED ? info.si_status | WCOREFLAG : info.si_status;
}

bool is_traced(std::int32_t tid) {
  return TaskStatus(tid).number("TracerPid") == gettid();
}

bool is_thread_of(std::int32_t pid, std::int32_t tid) {
  return tgkill(pid, tid, 0) == 0 || errno != ESRCH;
}

}  // namespace

Tracer::Tracer(const Target& target, const CallPlan& plan, bool has_filter, Mailbox& mailbox)
    : plan_(&plan),
      mailbox_(&mailbox),
      steps_all_(plan.watches_calls() && !has_filter),
      writer_(plan, mailbox),
      calls_(plan, tracees_, writer_) {
  for (const TaskId& id : seize(target, has_filter, mailbox)) {
    Tracee& tracee = adopt(id);
    tracee.awaits_exec = target.command != nullptr;
    if (steps_all_) {
      tracee.interrupt();
    }
  }
  writer_.post();
}

void Tracer::run(Orders& orders) {
  while (is_anyone_left_ && !orders.quit) {
    if (orders.send_signal != 0) {
      signal_all(orders.send_signal.exchange(0));
    }
    if (orders.post_horizon) {
      orders.post_horizon = false;
      post_horizon();
    }
    if (const auto change = wait_for_any()) {
      handle(*change);
    } else if (!strangers_.empty()) {
      std::this_thread::sleep_for(pause_for_parent);
    }
    settle_strangers();
    if (tracees_.size() > 1 &&
        ++changes_since_sweep_ > std::max(min_changes_per_sweep, tracees_.size())) {
      sweep();
    }
  }
}

// Waking a thread on an idle CPU takes longer than a busy program does to come to its next stop. So
// the tracer stays awake for a moment, unless that has lately been in vain.
std::optional<Tracer::Change> Tracer::wait_for_any() {
  constexpr Time longest_vigil = 50'000;
  constexpr int stops_to_sleep_through = 16;
  if (has_spare_cpu_ && stops_until_vigil_-- <= 0) {
    stops_until_vigil_ = 0;
    for (const Time end = read_clock(CLOCK_MONOTONIC) + longest_vigil;
         read_clock(CLOCK_MONOTONIC) < end;) {
      if (const std::optional<Change> change = wait(std::nullopt, WNOWAIT | WNOHANG)) {
        return change;
      }
    }
    stops_until_vigil_ = stops_to_sleep_through;
  }
  return wait(std::nullopt, WNOWAIT | (strangers_.empty() ? 0 : WNOHANG));
}

// A stop is only looked at, with WNOWAIT. Taking it would clear the thread's signal, which would
// then be lost if dtq died before passing it on.
std::optional<Tracer::Change> Tracer::wait(std::optional<std::int32_t> tid, int flags) {
  siginfo_t info = {};
  // The other threads' children, those of system(), are not the tracer's business.
  const int all_flags = flags | WEXITED | __WALL | __WNOTHREAD;
  if (waitid(tid ? P_PID : P_ALL, tid.value_or(0), &info, all_flags) != 0) {
    is_anyone_left_ = is_anyone_left_ && (tid || errno != ECHILD);
    return std::nullopt;
  }
  if (info.si_pid == 0) {
    return std::nullopt;
  }
  const bool is_end = info.si_code != CLD_TRAPPED && info.si_code != CLD_STOPPED;
  return Change{info.si_pid, is_end, wait_status_of(info), read_clock(CLOCK_MONOTONIC)};
}

// Gives every thread its turn. A wait for any thread always prefers the same ones.
void Tracer::sweep() {
  changes_since_sweep_ = 0;
  std::vector<std::int32_t> tids;
  tids.reserve(tracees_.size());
  for (const auto& [tid, tracee] : tracees_) {
    tids.push_back(tid);
  }
  for (const std::int32_t tid : tids) {
    if (const auto change = wait(tid, WNOWAIT | WNOHANG)) {
      handle(*change);
    }
  }
}

void Tracer::post_horizon() {
  const auto horizon = static_cast<Word>(read_clock(CLOCK_MONOTONIC));
  if (wait(std::nullopt, WNOWAIT | WNOHANG)) {
    sweep();
  }
  std::string marker;
  encode(marker, {0, 0, 0, 0, unknown_cpu, horizon_marker, 0, 0}, {&horizon, 1});
  mailbox_->post(marker);
}

void Tracer::signal_all(int signal) const {
  std::set<std::int32_t> pids;
  for (const auto& [tid, tracee] : tracees_) {
    if (is_traced(tid)) {
      pids.insert(tracee.id.pid);
    }
  }
  for (const std::int32_t pid : pids) {
    kill(pid, signal);
    kill(pid, SIGCONT);
  }
}

Tracee& Tracer::adopt(const TaskId& id) {
  Tracee& tracee = tracees_[id.tid];
  tracee = {.id = id, .is_stepped = steps_all_, .name = read_task_name(id.tid)};
  writer_.add(tracee, task_found, {TaskStatus(id.tid).number("PPid")}, tracee.name);
  if (plan_->request().credentials) {
    writer_.add_credentials(tracee);
  }
  if (plan_->request().cgroups) {
    writer_.add_cgroup(tracee);
  }
  return tracee;
}

void Tracer::hold_stranger(const Change& change) {
  if (const auto taken = wait(change.tid, WNOHANG)) {
    strangers_.insert_or_assign(change.tid, *taken);
  }
}

void Tracer::settle_strangers() {
  for (auto next = strangers_.begin(); next != strangers_.end();) {
    const Change change = next->second;
    const bool is_known = tracees_.contains(change.tid);
    if (!is_known && read_clock(CLOCK_MONOTONIC) < change.seen + max_wait_for_parent) {
      ++next;
      continue;
    }
    next = strangers_.erase(next);
    if (!is_known && change.is_end) {
      continue;
    }
    if (!is_known) {
      adopt({static_cast<std::int32_t>(TaskStatus(change.tid).number("Tgid")), change.tid});
      writer_.post();
    }
    handle(change);
  }
}

void Tracer::handle(const Change& change) {
  if (!change.is_end && event_of(change.status) == PTRACE_EVENT_EXEC) {
    take_over_tid(change.tid);
  }
  const auto found = tracees_.find(change.tid);
  if (found == tracees_.end()) {
    hold_stranger(change);
  } else if (change.is_end) {
    on_end(found->second, change.status);
  } else {
    on_stop(found->second, change);
  }
}

void Tracer::on_stop(Tracee& tracee, const Change& change) {
  const int event = event_of(change.status);
  const int signal = signal_of(change.status);
  if (!plan_->watches_calls() && !tracee.is_newborn && event != PTRACE_EVENT_EXEC) {
    refresh(tracee);
  }
  const bool is_group_stop = event == PTRACE_EVENT_STOP && signal != SIGTRAP;
  Side side = Side::before;
  int signal_to_pass = 0;
  if (signal == call_stop_signal || event == PTRACE_EVENT_SECCOMP) {
    side = calls_.on_call_stop(tracee);
  } else if (event == PTRACE_EVENT_STOP) {
    on_trap(tracee, is_group_stop);
    side = Side::after;
  } else if (event == PTRACE_EVENT_EXEC) {
    on_exec(tracee);
  } else if (event == PTRACE_EVENT_EXIT) {
    on_exit(tracee);
  } else if (event != 0) {
    const std::optional<std::int32_t> child = tracee.message_of(event);
    if (!child) {
      return;  // it has been killed, and must not be sent on past its last stop
    }
    on_fork(tracee, *child);
  } else {
    on_signal(tracee, signal);
    signal_to_pass = signal;
  }
  tracee.has_stopped = true;
  tracee.is_newborn = false;
  tracee.is_interrupted = false;

  if (is_group_stop) {
    writer_.post();
    tracee.listen();
  } else {
    writer_.post_stop(tracee, side, change.seen);
    tracee.resume(CallWatcher::must_step(tracee) && !tracee.has_exited, signal_to_pass);
  }
}

// The thread is new or has been interrupted, or its process has been stopped or continued.
void Tracer::on_trap(Tracee& tracee, bool is_group_stop) {
  const bool is_interrupted = tracee.is_interrupted && !is_group_stop;
  if (tracee.is_newborn || (is_interrupted && !tracee.has_stopped)) {
    calls_.tell_unseen_return(tracee);
  }
  if (is_interrupted) {
    calls_.hide_interruption(tracee, CallWatcher::Cause::attaching);
  } else if (is_group_stop) {
    calls_.show_interruption(tracee);
  }
}

void Tracer::on_end(Tracee& tracee, int status) {
  const std::int32_t tid = tracee.id.tid;
  // SIGKILL can take a thread past its last stop.
  if (!tracee.has_exited) {
    writer_.add(tracee, task_exited, {status});
    writer_.post();
  }
  tracees_.erase(tid);
  wait(tid, WNOHANG);
}

void Tracer::on_signal(Tracee& tracee, int signal) {
  const Fate fate = fate_of(TaskStatus(tracee.id.tid), signal);
  if (fate == Fate::dropped) {
    calls_.hide_interruption(tracee, CallWatcher::Cause::dropped_signal);
    return;
  }
  calls_.show_interruption(tracee);
  const Wish& wish = plan_->request().signals_handled;
  if (wish && fate == Fate::delivered) {
    writer_.add(tracee, signal_handled, {signal}, std::nullopt, *wish);
  }
}

void Tracer::on_fork(Tracee& parent, std::int32_t tid) {
  if (tracees_.contains(tid)) {
    return;
  }
  const std::int32_t pid = is_thread_of(parent.id.pid, tid) ? parent.id.pid : tid;
  tracees_[tid] = {.id = {pid, tid},
                   .is_stepped = parent.is_stepped,
                   .is_newborn = true,
                   .first_stack_end = parent.first_stack_end,
                   .name = parent.name,
                   .credentials = parent.credentials,
                   .cgroup = parent.cgroup};
  writer_.add(parent, task_forked, {pid, tid}, std::nullopt, plan_->request().forks);
}

// Whichever thread calls execve goes on under the tid of the first, whose end wait() never tells.
void Tracer::take_over_tid(std::int32_t tid) {
  // The kernel refuses requests about such a thread until its stop has been taken.
  wait(tid, WNOHANG);
  const std::int32_t former = Tracee{.id = {tid, tid}}.message_of(PTRACE_EVENT_EXEC).value_or(tid);
  if (former == tid || !tracees_.contains(former)) {
    return;
  }
  if (const auto first = tracees_.find(tid); first != tracees_.end() && !first->second.has_exited) {
    writer_.add(first->second, task_exited, {0});
    writer_.post();
  }
  Tracee tracee = std::move(tracees_.extract(former).mapped());
  tracee.id.tid = tid;
  tracees_[tid] = std::move(tracee);
}

void Tracer::on_exec(Tracee& tracee) {
  tracee.awaits_exec = false;
  tracee.first_stack_end.reset();
  tracee.name = read_task_name(tracee.id.tid);
  const Word former = tracee.message_of(PTRACE_EVENT_EXEC).value_or(tracee.id.tid);
  writer_.add(tracee, task_executed, {former}, tracee.name, plan_->request().execs);
  if (plan_->request().mappings) {
    writer_.add_mappings(tracee, 0, std::numeric_limits<Word>::max());
  }
}

void Tracer::on_exit(Tracee& tracee) {
  // If it was killed in the middle of a fork, only the call's result tells of the child.
  const auto current = tracee.current_call();
  if (current && (*plan_)[current->first.number].role == Role::fork && current->second > 0) {
    const auto child = static_cast<std::int32_t>(current->second);
    if (strangers_.contains(child) || is_traced(child)) {
      on_fork(tracee, child);
    }
  }
  const Word status = tracee.message_of(PTRACE_EVENT_EXIT).value_or(SIGKILL);
  calls_.show_interruption(tracee);
  tracee.has_exited = true;
  writer_.add(tracee, task_exited, {status}, std::nullopt, plan_->request().exits);
}

void Tracer::refresh(Tracee& tracee) {
  if (!plan_->uses_perf_events()) {
    writer_.add_name(tracee, tracee);
  }
  if (plan_->request().credentials) {
    writer_.add_credentials(tracee);
  }
  if (plan_->request().cgroups) {
    writer_.add_cgroup(tracee);
  }
}

}  // namespace dtq::live
