#include "runtime/trace/providers/task_tracepoints.h"

#include <csignal>
#include <utility>

#include "runtime/trace/model/event.h"
#include "runtime/trace/model/event_kinds.h"
#include "runtime/trace/model/notice.h"

namespace dtq {
namespace {

// In prev_state, a task that was preempted has a mark above these bits, which has moved from one
// kernel to the next.
Departure departure_of(std::int32_t state) {
  constexpr std::int32_t not_runnable_bits = 0xff;
  constexpr std::int32_t dead_or_zombie_bits = 0x30;
  if ((state & not_runnable_bits) == 0) {
    return departure_preempted;
  }
  return (state & dead_or_zombie_bits) != 0 ? departure_dead : departure_asleep;
}

}  // namespace

std::optional<std::int32_t> TaskTracepoints::Fields::find(std::string_view name) const {
  const PayloadField* field = format.find(name);
  return field != nullptr && !field->is_text() ? field->integer(payload) : std::nullopt;
}

std::optional<std::string_view> TaskTracepoints::Fields::text(std::string_view name) const {
  const PayloadField* field = format.find(name);
  return field != nullptr ? field->text(payload) : std::nullopt;
}

TaskFacts TaskTracepoints::choose(TracepointChoice& choice, const TaskFacts& told) {
  choice_ = &choice;
  TaskFacts facts = told;
  choose_lifetimes(facts);
  choose_execs(facts);
  choose_switches(facts);
  choose_wakeups(facts);
  choose_signals(facts);
  return facts;
}

bool TaskTracepoints::take(const char* group, const char* name,
                           std::initializer_list<std::string_view> needed,
                           std::function<void(const Fields&, const Moment&)> handler) {
  const TracepointFormat* format = choice_->find(group, name, needed);
  const auto with_fields = [this, format, handler = std::move(handler)](std::string_view payload,
                                                                        const Moment& moment) {
    learn_id({*format, payload}, moment.thread.tid);
    handler({*format, payload}, moment);
  };
  if (format != nullptr) {
    choice_->take({.format = format, .handler = with_fields, .is_always_needed = true});
  }
  return format != nullptr;
}

// sched_process_fork gives no probes: it does not tell a new thread from a new process.
void TaskTracepoints::choose_lifetimes(TaskFacts& facts) {
  const auto on_newtask = [this](const Fields& fields, const Moment& moment) {
    constexpr std::int32_t clone_thread = 0x1'0000;
    const bool is_thread = (fields["clone_flags"] & clone_thread) != 0;
    tracker_->forked(moment, {is_thread ? own_process : fields["pid"], fields["pid"]});
  };
  const auto on_fork = [this](const Fields& fields, const Moment& moment) {
    tracker_->forked(moment, {unknown_id, fields["child_pid"]});
  };
  const auto on_rename = [this](const Fields& fields, const Moment& moment) {
    // Some kernels leave out the pid.
    const std::int32_t tid = fields.find("pid") ? id_in_trace(fields["pid"]) : moment.thread.tid;
    if (const std::optional<std::string_view> name = fields.text("newcomm")) {
      tracker_->named(tracker_->moment(moment.time, {unknown_id, tid}, moment.cpu), *name);
    }
  };
  const auto on_exit = [this](const Fields&, const Moment& moment) { tracker_->exited(moment); };

  facts.forks = facts.forks || take("task", "task_newtask", {"pid", "clone_flags"}, on_newtask);
  if (!facts.forks) {
    take("sched", "sched_process_fork", {"child_pid"}, on_fork);
  }
  facts.names = facts.names || take("task", "task_rename", {}, on_rename);
  facts.exits = facts.exits || take("sched", "sched_process_exit", {}, on_exit);
}

void TaskTracepoints::choose_execs(TaskFacts& facts) {
  const bool has_start =
      take("sched", "sched_prepare_exec", {}, [this](const Fields& fields, const Moment& moment) {
        tracker_->probes().fire(TaskProbe::exec, moment, {.text = fields.text("filename")});
      });
  tells_execs_ =
      take("sched", "sched_process_exec", {},
           [this, has_start](const Fields& fields, const Moment& moment) {
             tracker_->exec_ended(moment, has_start ? std::nullopt : fields.text("filename"));
           });
  facts.execs |= tells_execs_;
  facts.exec_paths |= has_start || tells_execs_;
}

// sched_switch fires in the task that leaves. In a trace of chosen tasks it misses every switch to
// one of them from any other.
void TaskTracepoints::choose_switches(TaskFacts& facts) {
  tells_switches_ = (!facts.switches_out || facts.is_system_wide) &&
                    take("sched", "sched_switch", {"prev_pid", "prev_state", "next_pid"},
                         std::bind_front(&TaskTracepoints::on_switch, this));
  if (tells_switches_) {
    facts.switches_out = true;
    facts.switches_in = facts.is_system_wide;
  }
}

void TaskTracepoints::on_switch(const Fields& fields, const Moment& moment) {
  // By its last switch a task has lost its ids, except in the payload.
  const std::int32_t leaving =
      moment.thread.tid == unknown_id ? id_in_trace(fields["prev_pid"]) : moment.thread.tid;
  const Subject next = subject(fields, "next_pid", "next_comm", "next_prio");
  tracker_->switched_out(tracker_->moment(moment.time, {unknown_id, leaving}, moment.cpu),
                         departure_of(fields["prev_state"]), fields.find("prev_prio"), next);
  if (tracker_->facts().switches_in) {
    const Moment arrival = tracker_->moment(moment.time, {unknown_id, next.tid}, moment.cpu);
    if (next.name) {
      tracker_->mentioned(arrival, *next.name);
    }
    tracker_->switched_in(arrival, next.priority);
  }
}

// sched_waking fires in the waker, and its target_cpu is only where the task ran last. sched_wakeup
// knows the CPU that was chosen, but may fire there, in whatever task is running; a trace of chosen
// tasks then misses it.
void TaskTracepoints::choose_wakeups(TaskFacts& facts) {
  TaskProbes& probes = tracker_->probes();
  const bool has_waking = choice_->find("sched", "sched_waking", {"pid"}) != nullptr;
  const auto on_wakeup = [this, &probes, has_waking](const Fields& fields, const Moment& moment) {
    if (!has_waking) {
      probes.fire(TaskProbe::wakeup, moment, {subject(fields)});
    }
    tracker_->enqueued_unless_running(moment, subject(fields), fields.find("target_cpu"));
  };
  const bool has_wakeup =
      (!has_waking || facts.is_system_wide) && take("sched", "sched_wakeup", {"pid"}, on_wakeup);
  take("sched", "sched_waking", {"pid"},
       [this, &probes, has_wakeup](const Fields& fields, const Moment& moment) {
         probes.fire(TaskProbe::wakeup, moment, {subject(fields)});
         if (!has_wakeup) {
           probes.fire(TaskProbe::enqueue, moment, {subject(fields)});
         }
       });
  take("sched", "sched_wakeup_new", {"pid"},
       [this, &probes](const Fields& fields, const Moment& moment) {
         probes.fire(TaskProbe::enqueue, moment, {subject(fields), fields.find("target_cpu")});
       });
  facts.wakeups |= has_waking || has_wakeup;
}

void TaskTracepoints::choose_signals(TaskFacts& facts) {
  const auto on_generate = [this](const Fields& fields, const Moment& moment) {
    tracker_->probes().fire(TaskProbe::signal_send, moment, {subject(fields), fields["sig"]});
  };
  const auto on_deliver = [this](const Fields& fields, const Moment& moment) {
    // Nothing handles SIGKILL, and the kernel tells of one whenever exit_group ends another thread.
    if (fields["sig"] != SIGKILL) {
      tracker_->probes().fire(TaskProbe::signal_handle, moment, {.number = fields["sig"]});
    }
  };
  facts.signals_sent |= take("signal", "signal_generate", {"sig", "pid"}, on_generate);
  facts.signals_handled |= take("signal", "signal_deliver", {"sig"}, on_deliver);
}

void TaskTracepoints::learn_id(const Fields& fields, std::int32_t tid) {
  const std::int32_t outer = fields.find("common_pid").value_or(tid);
  if (tid <= 0 || outer == tid) {
    return;
  }
  if (ids_.empty()) {
    rows_->notice(Notice::remark("pid-namespace",
                                 "it was recorded in a pid namespace: the ids in the fields of "
                                 "event::: are the host's, and do not match pid and tid"));
  }
  ids_[outer] = tid;
}

std::int32_t TaskTracepoints::id_in_trace(std::int32_t in_payloads) {
  if (const auto found = ids_.find(in_payloads); found != ids_.end()) {
    return found->second;
  }
  if (!ids_.empty() && in_payloads != 0 && !std::exchange(lacks_ids_, true) &&
      (rows_->enables("sched") || rows_->enables("proc", "signal-send"))) {
    rows_->notice(
        Notice::gap("outer-ids",
                    "a task that is woken, run or signalled before it has an event of its "
                    "own is known only by the host's id; record outside the pid namespace"));
  }
  return in_payloads;
}

Subject TaskTracepoints::subject(const Fields& fields, std::string_view tid, std::string_view name,
                                 std::string_view priority) {
  Subject subject = tracker_->subject(id_in_trace(fields[tid]), fields.text(name));
  subject.priority = fields.find(priority);
  return subject;
}

}  // namespace dtq
