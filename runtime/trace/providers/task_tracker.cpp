#include "runtime/trace/providers/task_tracker.h"

#include <fmt/format.h>

#include <algorithm>

namespace dtq {
namespace {

// It is kept for good, so it is made only for a thread that will bear it.
StringId stand_in_name(std::int32_t tid, StringPool& strings) {
  return strings.pin(fmt::format(":{}", tid));
}

}  // namespace

void TaskTracker::set_facts(const TaskFacts& facts) {
  facts_ = facts;
  probes_.offer(facts);
  keeps_cpu_clocks_ = facts.switches_in && facts.switches_out && rows_->is_started() &&
                      rows_->plan().integer_column("vtimestamp");
}

TaskTracker::State& TaskTracker::state(const Thread& thread) {
  if (thread.slot >= states_.size()) {
    states_.resize(thread.slot + 1);
  }
  return states_[thread.slot];
}

Thread& TaskTracker::meet(Time time, TaskId id, std::int32_t cpu) {
  if (is_idle(id.tid)) {
    Thread& idle = threads_.idle(std::max(cpu, 0), strings_->pin("swapper"));
    state(idle) = {.is_named = true};
    if (keeps_cpu_clocks_ && !idle.cpu_clock.is_kept()) {
      idle.cpu_clock.keep();
    }
    return idle;
  }
  Thread* thread = threads_.find(id.tid);
  if (thread != nullptr && id.tid == unknown_id) {
    return *thread;
  }
  if (thread != nullptr && thread->pid == unknown_id) {
    thread->pid = id.pid;
    processes_[id.pid].insert(id.tid);
    return *thread;
  }
  // A known tid in another process has been reused, and the trace did not show it.
  Thread& stranger = add(id, time);
  stranger.execname =
      facts_.is_tracer_log ? strings_->pin("<unknown>") : stand_in_name(id.tid, *strings_);
  state(stranger) = {.previous_name = stranger.execname, .is_named = facts_.is_tracer_log};
  return stranger;
}

// The caller names it.
Thread& TaskTracker::add(TaskId id, Time time) {
  if (const Thread* earlier = threads_.find(id.tid)) {
    leave_process(*earlier);
  }
  Thread& thread = threads_.add(id.tid, id.pid, empty_string, rows_->batch(), time);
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
  if (is_idle(tid)) {
    return {.tid = 0, .pid = 0, .ppid = 0, .name = "swapper"};
  }
  const Thread* thread = threads_.find(tid);
  if (thread == nullptr) {
    return {.tid = tid, .name = name};
  }
  return {tid, thread->pid == unknown_id ? std::nullopt : std::optional(thread->pid), thread->ppid,
          state(*thread).is_named ? (*strings_)[thread->execname] : name};
}

void TaskTracker::found(const Moment& moment, std::int32_t parent) {
  Thread* thread = threads_.find(moment.thread.tid);
  if (thread == nullptr || thread->ppid) {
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

void TaskTracker::forked(const Moment& parent, TaskId child, bool is_sibling, bool is_known) {
  // A task in another pid namespace has the id 0 here, and no task is its own child.
  if (child.tid <= 0 || child.tid == parent.thread.tid) {
    return;
  }
  child.pid = child.pid == own_process ? parent.thread.pid : child.pid;
  Thread& thread = is_known && threads_.find(child.tid) != nullptr ? *threads_.find(child.tid)
                                                                   : add(child, parent.time);
  thread.ppid =
      is_sibling || child.pid == parent.thread.pid ? parent.thread.ppid : parent.thread.pid;
  if (!is_known) {
    const bool is_named = state(parent.thread).is_named;
    thread.execname = is_named ? parent.thread.execname : stand_in_name(child.tid, *strings_);
    state(thread) = {.previous_name = thread.execname, .is_named = is_named};
  }
  if (child.pid == child.tid) {
    probes_.fire(TaskProbe::create, parent, {subject(child.tid)});
  }
  probes_.fire(TaskProbe::lwp_create, parent, {subject(child.tid)});
  if (!facts_.is_tracer_log) {
    started({parent.time, thread, parent.cpu});
  }
}

void TaskTracker::started(const Moment& moment) {
  if (moment.thread.pid == moment.thread.tid) {
    probes_.fire(TaskProbe::start, moment);
  }
  probes_.fire(TaskProbe::lwp_start, moment);
}

void TaskTracker::exec_ended(const Moment& moment, std::optional<std::string_view> path) {
  if (path) {
    Thread before = moment.thread;
    before.execname = facts_.names ? state(before).previous_name : before.execname;
    probes_.fire(TaskProbe::exec, {moment.time, before, moment.cpu}, {.text = path});
  }
  probes_.fire(TaskProbe::exec_success, moment);
}

void TaskTracker::claim_first_tid(std::int32_t pid, Time time) {
  const auto process = processes_.find(pid);
  if (process == processes_.end() || process->second.size() != 1 || process->second.contains(pid)) {
    return;
  }
  if (Thread* survivor = threads_.find(*process->second.begin())) {
    threads_.renumber(*survivor, pid, rows_->batch(), time);
    process->second = {pid};
  }
}

void TaskTracker::superseded(const Moment& first, std::int32_t successor) {
  if (Thread* thread = threads_.find(successor)) {
    probes_.fire(TaskProbe::lwp_exit, first);
    leave_process(*thread);
    thread->pid = first.thread.pid;
    threads_.renumber(*thread, first.thread.tid, rows_->batch(), first.time);
  }
}

bool TaskTracker::exited(const Moment& moment, std::optional<int> reason) {
  const Thread& thread = moment.thread;
  if (thread.tid < 0 || is_idle(thread.tid) || state(thread).exit_serial != 0) {
    return false;
  }
  probes_.fire(TaskProbe::lwp_exit, moment);
  const bool was_last = leave_process(thread);
  const bool ends_process = facts_.is_tracer_log ? thread.tid == thread.pid : was_last;
  if (ends_process) {
    probes_.fire(TaskProbe::exit, moment, {.number = reason});
  }
  if (facts_.is_tracer_log) {
    threads_.retire(thread.tid, rows_->batch(), moment.time);
  } else {
    remember_exit(thread, moment.time);
  }
  return ends_process;
}

void TaskTracker::remember_exit(const Thread& thread, Time time) {
  constexpr std::size_t most_remembered = 8192;
  state(thread).exit_serial = ++exit_count_;
  exits_.push_back({thread.tid, exit_count_});
  // Where the task's last off-cpu is still to come, that needs its variables.
  if (!(facts_.is_system_wide || facts_.sees_last_switch) || !facts_.switches_out) {
    forget_variables(thread, time);
  }
  if (exits_.size() > most_remembered) {
    const Thread* oldest = threads_.find(exits_.front().tid);
    if (oldest != nullptr && state(*oldest).exit_serial == exits_.front().serial) {
      threads_.retire(oldest->tid, rows_->batch(), time);
    }
    exits_.pop_front();
  }
}

// Replaces the thread with its double, so `thread` dangles afterwards.
void TaskTracker::forget_variables(const Thread& thread, Time time) {
  const Thread old = thread;
  const State old_state = state(old);
  Thread& successor = threads_.add(old.tid, old.pid, old.execname, rows_->batch(), time);
  successor.ppid = old.ppid;
  successor.cpu_clock = old.cpu_clock;
  state(successor) = old_state;
}

// For enqueue and dequeue, of the moment's own thread.
TaskArguments TaskTracker::waiting(const Moment& moment, std::optional<std::int32_t> priority) {
  Subject self = subject(moment.thread.tid);
  self.priority = priority;
  return {self, moment.cpu == unknown_cpu ? std::nullopt : std::optional<Word>(moment.cpu)};
}

void TaskTracker::switched_out(const Moment& moment, Departure departure,
                               std::optional<std::int32_t> priority,
                               const std::optional<Subject>& next) {
  const Thread& thread = moment.thread;
  state(thread).is_running = false;
  if (keeps_cpu_clocks_) {
    thread.cpu_clock.stop(moment.time);
  }
  if (departure == departure_asleep && state(thread).exit_serial != 0) {
    departure = departure_dead;
  }
  if (departure == departure_preempted && !is_idle(thread.tid)) {
    probes_.fire(TaskProbe::preempt, moment);
    probes_.fire(TaskProbe::enqueue, moment, waiting(moment, priority));
  }
  if (departure == departure_asleep && !is_idle(thread.tid)) {
    probes_.fire(TaskProbe::sleep, moment);
  }
  probes_.fire(TaskProbe::off_cpu, moment, {next});
  if (departure == departure_dead && !is_idle(thread.tid)) {
    forget_variables(thread, moment.time);
  }
}

void TaskTracker::switched_in(const Moment& moment, std::optional<std::int32_t> priority) {
  state(moment.thread).is_running = true;
  if (keeps_cpu_clocks_) {
    moment.thread.cpu_clock.start(moment.time);
  }
  if (!is_idle(moment.thread.tid)) {
    probes_.fire(TaskProbe::dequeue, moment, waiting(moment, priority));
  }
  probes_.fire(TaskProbe::on_cpu, moment);
}

void TaskTracker::enqueued_unless_running(const Moment& moment, const Subject& subject,
                                          std::optional<Word> cpu) {
  const Thread* thread = threads_.find(subject.tid);
  if (thread == nullptr || !state(*thread).is_running) {
    probes_.fire(TaskProbe::enqueue, moment, {subject, cpu});
  }
}

}  // namespace dtq
