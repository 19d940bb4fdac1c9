#include "runtime/trace/providers/task_tracepoints.h"

#include <algorithm>
#include <csignal>

namespace dtq {
namespace {

using Departure = TaskTracker::Departure;

constexpr std::int32_t clone_thread = 0x1'0000;

// In prev_state, a task that was preempted has a mark above these bits, which has moved from one
// kernel to the next.
constexpr std::int32_t not_runnable_bits = 0xff;
constexpr std::int32_t dead_or_zombie_bits = 0x30;

Departure departure_of(std::int32_t state) {
  if ((state & not_runnable_bits) == 0) {
    return Departure::preempted;
  }
  return (state & dead_or_zombie_bits) != 0 ? Departure::dead : Departure::asleep;
}

}  // namespace

std::optional<std::int32_t> TaskTracepoints::Fields::integer(std::string_view name) const {
  const PayloadField* field = format.find(name);
  return field != nullptr && !field->is_text() ? field->integer(payload) : std::nullopt;
}

std::optional<std::string_view> TaskTracepoints::Fields::text(std::string_view name) const {
  const PayloadField* field = format.find(name);
  return field != nullptr ? field->text(payload) : std::nullopt;
}

TaskTracepoints::TaskTracepoints(Formats formats, const TaskFacts& told, TaskTracker& tracker)
    : tracker_(&tracker), facts_(told) {
  choose_lifetimes(formats);
  choose_execs(formats);
  choose_switches(formats);
  choose_wakeups(formats);
  facts_.signals_sent = choose(formats, "signal", "signal_generate", {"sig", "pid"},
                               &TaskTracepoints::on_signal_generate);
  facts_.signals_handled =
      choose(formats, "signal", "signal_deliver", {"sig"}, &TaskTracepoints::on_signal_deliver);
}

bool TaskTracepoints::allow_vtimestamp(Formats formats, const TaskFacts& told) {
  const auto is_switch = [](const TracepointFormat* format) {
    return format->group == "sched" && format->name == "sched_switch" &&
           format->has_integers({"prev_pid", "prev_state", "next_pid"});
  };
  return (told.switches_in && told.switches_out) ||
         (told.is_system_wide && std::ranges::any_of(formats, is_switch));
}

bool TaskTracepoints::choose(Formats formats, std::string_view group, std::string_view name,
                             Names needed, Handler handler) {
  for (const TracepointFormat* format : formats) {
    if (format->group == group && format->name == name && format->has_integers(needed)) {
      chosen_.push_back({format, handler});
      return true;
    }
  }
  return false;
}

void TaskTracepoints::choose_lifetimes(Formats formats) {
  // sched_process_fork will not do: it does not tell a new thread from a new process.
  facts_.forks = facts_.forks || choose(formats, "task", "task_newtask", {"pid", "clone_flags"},
                                        &TaskTracepoints::on_newtask);
  if (!facts_.forks) {
    choose(formats, "sched", "sched_process_fork", {"child_pid"},
           &TaskTracepoints::on_process_fork);
  }
  facts_.names =
      facts_.names || choose(formats, "task", "task_rename", {}, &TaskTracepoints::on_rename);
  facts_.exits = facts_.exits || choose(formats, "sched", "sched_process_exit", {},
                                        &TaskTracepoints::on_process_exit);
}

void TaskTracepoints::choose_execs(Formats formats) {
  has_prepare_exec_ =
      choose(formats, "sched", "sched_prepare_exec", {}, &TaskTracepoints::on_prepare_exec);
  tells_execs_ =
      choose(formats, "sched", "sched_process_exec", {}, &TaskTracepoints::on_process_exec);
  facts_.execs = facts_.execs || tells_execs_;
  facts_.exec_paths = has_prepare_exec_ || tells_execs_;
}

void TaskTracepoints::choose_switches(Formats formats) {
  // sched_switch fires in the task that leaves. In a trace of chosen tasks it misses every switch
  // to one of them from any other.
  if (facts_.switches_out && !facts_.is_system_wide) {
    return;
  }
  tells_switches_ = choose(formats, "sched", "sched_switch", {"prev_pid", "prev_state", "next_pid"},
                           &TaskTracepoints::on_switch);
  if (tells_switches_) {
    facts_.switches_out = true;
    facts_.switches_in = facts_.is_system_wide;
  }
}

// sched_waking fires in the waker. sched_wakeup knows the CPU that was chosen, but may fire there,
// in whatever task is running; a trace of chosen tasks then misses it.
void TaskTracepoints::choose_wakeups(Formats formats) {
  has_waking_ = choose(formats, "sched", "sched_waking", {"pid"}, &TaskTracepoints::on_waking);
  if (!has_waking_ || facts_.is_system_wide) {
    has_wakeup_ = choose(formats, "sched", "sched_wakeup", {"pid"}, &TaskTracepoints::on_wakeup);
  }
  facts_.wakeups = has_waking_ || has_wakeup_;
  choose(formats, "sched", "sched_wakeup_new", {"pid"}, &TaskTracepoints::on_wakeup_new);
}

const TaskTracepoints::Tracepoint* TaskTracepoints::find(const TracepointFormat& format) const {
  const auto found = std::ranges::find(chosen_, &format, &Tracepoint::format);
  return found == chosen_.end() ? nullptr : &*found;
}

std::int32_t TaskTracepoints::id_in_trace(std::int32_t in_payloads) {
  if (ids_.empty() || in_payloads == 0) {
    return in_payloads;
  }
  const auto found = ids_.find(in_payloads);
  lacks_ids_ |= found == ids_.end();
  return found == ids_.end() ? in_payloads : found->second;
}

Subject TaskTracepoints::subject(const Fields& fields, std::string_view tid, std::string_view name,
                                 std::string_view priority) {
  Subject subject = tracker_->subject(id_in_trace(*fields.integer(tid)), fields.text(name));
  subject.priority = fields.integer(priority);
  return subject;
}

void TaskTracepoints::on_newtask(const Fields& fields, const Moment& moment, Batch& batch) {
  const std::int32_t tid = *fields.integer("pid");
  const bool is_thread = (*fields.integer("clone_flags") & clone_thread) != 0;
  tracker_->forked(moment, {is_thread ? moment.thread.pid : tid, tid}, batch);
}

void TaskTracepoints::on_process_fork(const Fields& fields, const Moment& moment, Batch& batch) {
  tracker_->forked(moment, {unknown_id, *fields.integer("child_pid")}, batch);
}

void TaskTracepoints::on_rename(const Fields& fields, const Moment& moment, Batch& batch) {
  // Some kernels leave out the pid.
  const std::optional<std::int32_t> tid = fields.integer("pid");
  const TaskId id = {unknown_id, tid ? id_in_trace(*tid) : moment.thread.tid};
  if (const std::optional<std::string_view> name = fields.text("newcomm")) {
    tracker_->named(tracker_->moment(moment.time, id, moment.cpu, batch), *name);
  }
}

void TaskTracepoints::on_prepare_exec(const Fields& fields, const Moment& moment, Batch& batch) {
  tracker_->exec_began(moment, fields.text("filename"), batch);
}

void TaskTracepoints::on_process_exec(const Fields& fields, const Moment& moment, Batch& batch) {
  tracker_->exec_ended(moment, has_prepare_exec_ ? std::nullopt : fields.text("filename"), batch);
}

void TaskTracepoints::on_process_exit(const Fields&, const Moment& moment, Batch& batch) {
  tracker_->exited(moment, batch);
}

void TaskTracepoints::on_signal_generate(const Fields& fields, const Moment& moment, Batch& batch) {
  tracker_->signal_sent(moment, subject(fields), *fields.integer("sig"), batch);
}

void TaskTracepoints::on_signal_deliver(const Fields& fields, const Moment& moment, Batch& batch) {
  // Nothing handles SIGKILL, and the kernel tells of one whenever exit_group ends another thread.
  if (const auto signal = static_cast<int>(*fields.integer("sig")); signal != SIGKILL) {
    tracker_->signal_handled(moment, signal, batch);
  }
}

void TaskTracepoints::on_switch(const Fields& fields, const Moment& moment, Batch& batch) {
  // By its last switch a task has lost its ids, except in the payload.
  const std::int32_t leaving_tid = moment.thread.tid == unknown_id
                                       ? id_in_trace(*fields.integer("prev_pid"))
                                       : moment.thread.tid;
  const Subject next = subject(fields, "next_pid", "next_comm", "next_prio");
  tracker_->switched_out(
      tracker_->moment(moment.time, {unknown_id, leaving_tid}, moment.cpu, batch),
      departure_of(*fields.integer("prev_state")), fields.integer("prev_prio"), next, batch);
  if (!facts_.switches_in) {
    return;
  }
  const Moment arrival = tracker_->moment(moment.time, {unknown_id, next.tid}, moment.cpu, batch);
  if (next.name) {
    tracker_->mentioned(arrival, *next.name);
  }
  tracker_->switched_in(arrival, next.priority, batch);
}

void TaskTracepoints::on_waking(const Fields& fields, const Moment& moment, Batch& batch) {
  const Subject sleeper = subject(fields);
  tracker_->woke(moment, sleeper, batch);
  if (!has_wakeup_) {
    // The payload's target_cpu is only where the task ran last.
    tracker_->enqueued(moment, sleeper, std::nullopt, batch);
  }
}

void TaskTracepoints::on_wakeup(const Fields& fields, const Moment& moment, Batch& batch) {
  const Subject sleeper = subject(fields);
  if (!has_waking_) {
    tracker_->woke(moment, sleeper, batch);
  }
  // A task may be woken before it has left its CPU, and then never does.
  if (!tracker_->is_running(sleeper.tid)) {
    tracker_->enqueued(moment, sleeper, fields.integer("target_cpu"), batch);
  }
}

void TaskTracepoints::on_wakeup_new(const Fields& fields, const Moment& moment, Batch& batch) {
  tracker_->enqueued(moment, subject(fields), fields.integer("target_cpu"), batch);
}

}  // namespace dtq
