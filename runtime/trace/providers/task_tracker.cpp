#include "runtime/trace/providers/task_tracker.h"

#include <fmt/core.h>

namespace dtq {
namespace {

using Proc = ProcProvider::Event;
using Sched = SchedProvider::Event;

constexpr std::size_t max_remembered_exits = 8192;

// It is kept for good, so it is made only for a thread that will bear it.
StringId stand_in_name(std::int32_t tid, StringPool& strings) {
  return strings.pin(fmt::format(":{}", tid));
}

bool is_idle(const Thread& thread) {
  return thread.tid == 0;
}

}  // namespace

TaskTracker::TaskTracker(Catalogue& catalogue, StringPool& strings, const Signature& context)
    : strings_(&strings), proc_(catalogue, context), sched_(catalogue, context) {}

void TaskTracker::offer(const TaskFacts& facts) {
  facts_ = facts;
  if (facts.forks) {
    proc_.offer({Proc::create, Proc::lwp_create, Proc::start, Proc::lwp_start});
  }
  if (facts.exec_paths) {
    proc_.offer({Proc::exec});
  }
  if (facts.execs) {
    proc_.offer({Proc::exec_success});
  }
  if (facts.exec_failures) {
    proc_.offer({Proc::exec_failure});
  }
  if (facts.exits) {
    proc_.offer({Proc::lwp_exit, Proc::exit});
  }
  if (facts.signals_sent) {
    proc_.offer({Proc::signal_send});
  }
  if (facts.signals_handled) {
    proc_.offer({Proc::signal_handle});
  }
  if (facts.switches_out) {
    sched_.offer({Sched::off_cpu, Sched::sleep, Sched::preempt});
  }
  if (facts.switches_in) {
    sched_.offer({Sched::on_cpu});
  }
  if (facts.wakeups) {
    sched_.offer({Sched::wakeup});
  }
  if (facts.wakeups && facts.switches_in) {
    sched_.offer({Sched::enqueue, Sched::dequeue});
  }
}

void TaskTracker::start(ProbeFilter& filter) {
  proc_.start(filter);
  sched_.start(filter);
  keeps_cpu_clocks_ = facts_.switches_in && facts_.switches_out &&
                      static_cast<bool>(filter.plan().integer_column("vtimestamp"));
}

TaskTracker::State& TaskTracker::state(const Thread& thread) {
  if (thread.slot >= states_.size()) {
    states_.resize(thread.slot + 1);
  }
  return states_[thread.slot];
}

Thread& TaskTracker::meet(Time time, TaskId id, std::optional<std::int32_t> cpu, Batch& batch) {
  if (id.tid == 0) {
    Thread& idle = threads_.idle(cpu.value_or(0), strings_->pin("swapper"));
    state(idle) = {.is_named = true};
    if (keeps_cpu_clocks_ && !idle.cpu_clock.is_kept()) {
      idle.cpu_clock.keep();
    }
    return idle;
  }
  Thread* thread = threads_.find(id.tid);
  if (thread != nullptr && (id.pid == unknown_id || id.tid == unknown_id)) {
    return *thread;
  }
  if (thread != nullptr && thread->pid == unknown_id) {
    thread->pid = id.pid;
    processes_[id.pid].insert(id.tid);
    return *thread;
  }
  // A known tid in another process has been reused, and the trace did not show it.
  Thread& stranger = add(id, time, batch);
  state(stranger).previous_name = stranger.execname = stand_in_name(id.tid, *strings_);
  return stranger;
}

// The caller names it.
Thread& TaskTracker::add(TaskId id, Time time, Batch& batch) {
  if (const Thread* earlier = threads_.find(id.tid)) {
    leave_process(*earlier);
  }
  Thread& thread = threads_.add(id.tid, id.pid, empty_string, batch, time);
  state(thread) = {};
  if (keeps_cpu_clocks_) {
    thread.cpu_clock.keep();
  }
  if (id.pid != unknown_id && id.tid != unknown_id) {
    processes_[id.pid].insert(id.tid);
  }
  return thread;
}

// Says whether the thread was the last.
bool TaskTracker::leave_process(const Thread& thread) {
  const auto process = processes_.find(thread.pid);
  if (process == processes_.end() || process->second.erase(thread.tid) == 0 ||
      !process->second.empty()) {
    return false;
  }
  processes_.erase(process);
  return true;
}

Subject TaskTracker::subject(std::int32_t tid, std::optional<std::string_view> name) {
  if (tid == 0) {
    return {.tid = 0, .pid = 0, .ppid = 0, .name = "swapper"};
  }
  const Thread* thread = threads_.find(tid);
  if (thread == nullptr) {
    return {.tid = tid, .name = name};
  }
  Subject subject = Subject::of(*thread, *strings_);
  if (thread->pid == unknown_id) {
    subject.pid.reset();
  }
  if (!state(*thread).is_named) {
    subject.name = name;
  }
  return subject;
}

void TaskTracker::found(const Moment& moment, std::int32_t parent) {
  Thread* thread = threads_.find(moment.thread.tid);
  if (thread == nullptr) {
    return;
  }
  if (parent != thread->pid) {
    thread->ppid = parent;
  } else if (const Thread* first = threads_.find(parent)) {
    thread->ppid = first->ppid;
  }
}

void TaskTracker::named(const Moment& moment, std::string_view name) {
  if (Thread* thread = threads_.find(moment.thread.tid)) {
    state(*thread).previous_name = thread->execname;
    state(*thread).is_named = true;
    thread->execname = strings_->pin(name);
  }
}

void TaskTracker::mentioned(const Moment& moment, std::string_view name) {
  if (!state(moment.thread).is_named) {
    named(moment, name);
  }
}

void TaskTracker::forked(const Moment& parent, TaskId child, Batch& batch) {
  // A task in another pid namespace has the id 0 here, and no task is its own child.
  if (child.tid <= 0 || child.tid == parent.thread.tid) {
    return;
  }
  Thread& thread = add(child, parent.time, batch);
  thread.ppid = child.pid == parent.thread.pid ? parent.thread.ppid : parent.thread.pid;
  const bool is_named = state(parent.thread).is_named;
  thread.execname = is_named ? parent.thread.execname : stand_in_name(child.tid, *strings_);
  state(thread) = {.previous_name = thread.execname, .is_named = is_named};
  proc_.forked(parent, subject(child.tid), batch);
  proc_.started({parent.time, thread, parent.cpu, parent.circumstances}, batch);
}

void TaskTracker::exec_began(const Moment& moment, std::optional<std::string_view> path,
                             Batch& batch) {
  proc_.exec_began(moment, path, batch);
}

void TaskTracker::exec_ended(const Moment& moment, std::optional<std::string_view> path,
                             Batch& batch) {
  if (path) {
    Thread before = moment.thread;
    before.execname = facts_.names ? state(before).previous_name : before.execname;
    proc_.exec_began({moment.time, before, moment.cpu, moment.circumstances}, path, batch);
  }
  proc_.exec_succeeded(moment, batch);
}

void TaskTracker::claim_first_tid(std::int32_t pid, Time time, Batch& batch) {
  const auto process = processes_.find(pid);
  if (process == processes_.end() || process->second.size() != 1 || process->second.contains(pid)) {
    return;
  }
  if (Thread* survivor = threads_.find(*process->second.begin())) {
    threads_.renumber(*survivor, pid, batch, time);
    process->second = {pid};
  }
}

void TaskTracker::exec_failed(const Moment& moment, int error, Batch& batch) {
  proc_.exec_failed(moment, error, batch);
}

void TaskTracker::exited(const Moment& moment, Batch& batch, std::optional<int> reason) {
  const Thread& thread = moment.thread;
  if (thread.tid <= 0 || state(thread).exit_serial != 0) {
    return;
  }
  proc_.thread_exited(moment, batch);
  if (leave_process(thread)) {
    proc_.process_exited(moment, reason, batch);
  }
  state(thread).exit_serial = ++exit_count_;
  exits_.push_back({thread.tid, exit_count_});
  // Where the task's last off-cpu is still to come, that needs its variables.
  if (!facts_.is_system_wide || !facts_.switches_out) {
    forget_variables(thread, moment.time, batch);
  }
  if (exits_.size() > max_remembered_exits) {
    forget_oldest_exit(moment.time, batch);
  }
}

// Replaces the thread with its double, so `thread` dangles afterwards.
void TaskTracker::forget_variables(const Thread& thread, Time time, Batch& batch) {
  const Thread old = thread;
  const State old_state = state(old);
  Thread& successor = threads_.add(old.tid, old.pid, old.execname, batch, time);
  successor.ppid = old.ppid;
  successor.cpu_clock = old.cpu_clock;
  state(successor) = old_state;
}

void TaskTracker::forget_oldest_exit(Time time, Batch& batch) {
  const Exit oldest = exits_.front();
  exits_.pop_front();
  const Thread* thread = threads_.find(oldest.tid);
  if (thread != nullptr && state(*thread).exit_serial == oldest.serial) {
    threads_.retire(oldest.tid, batch, time);
  }
}

void TaskTracker::signal_sent(const Moment& moment, const Subject& receiver, int signal,
                              Batch& batch) {
  proc_.signal_sent(moment, receiver, signal, batch);
}

void TaskTracker::signal_handled(const Moment& moment, int signal, Batch& batch) {
  proc_.signal_handled(moment, signal, batch);
}

void TaskTracker::switched_out(const Moment& moment, Departure departure,
                               std::optional<std::int32_t> priority,
                               const std::optional<Subject>& next, Batch& batch) {
  const Thread& thread = moment.thread;
  state(thread).is_running = false;
  if (keeps_cpu_clocks_) {
    thread.cpu_clock.stop(moment.time);
  }
  if (departure == Departure::asleep && state(thread).exit_serial != 0) {
    departure = Departure::dead;
  }
  if (departure == Departure::preempted && !is_idle(thread)) {
    Subject self = subject(thread.tid);
    self.priority = priority;
    sched_.fire(Sched::preempt, moment, batch);
    enqueued(moment, self, moment.cpu, batch);
  }
  if (departure == Departure::asleep && !is_idle(thread)) {
    sched_.fire(Sched::sleep, moment, batch);
  }
  sched_.fire(Sched::off_cpu, moment, batch, next);
  if (departure == Departure::dead && !is_idle(thread)) {
    forget_variables(thread, moment.time, batch);
  }
}

void TaskTracker::switched_in(const Moment& moment, std::optional<std::int32_t> priority,
                              Batch& batch) {
  state(moment.thread).is_running = true;
  if (keeps_cpu_clocks_) {
    moment.thread.cpu_clock.start(moment.time);
  }
  if (!is_idle(moment.thread)) {
    Subject self = subject(moment.thread.tid);
    self.priority = priority;
    sched_.fire(Sched::dequeue, moment, batch, self, moment.cpu);
  }
  sched_.fire(Sched::on_cpu, moment, batch);
}

void TaskTracker::woke(const Moment& waker, const Subject& sleeper, Batch& batch) {
  sched_.fire(Sched::wakeup, waker, batch, sleeper);
}

void TaskTracker::enqueued(const Moment& moment, const Subject& subject,
                           std::optional<std::int32_t> cpu, Batch& batch) {
  sched_.fire(Sched::enqueue, moment, batch, subject, cpu);
}

bool TaskTracker::is_running(std::int32_t tid) {
  const Thread* thread = threads_.find(tid);
  return thread != nullptr && state(*thread).is_running;
}

}  // namespace dtq
