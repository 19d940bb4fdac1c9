#include "runtime/trace/live/live_tasks.h"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>

#include "runtime/trace/live/ptrace/stop_hider.h"

namespace dtq::live {
namespace {

std::int32_t id_at(const Event& event, std::size_t word) {
  return static_cast<std::int32_t>(event.word(word));
}

std::optional<std::int32_t> optional_at(const Event& event, std::size_t word) {
  return word < event.header.words ? std::optional(id_at(event, word)) : std::nullopt;
}

std::string_view text_of(const Event& event) {
  return event.part(text_part).value_or("");
}

int reason_of(int status) {
  if (WIFSIGNALED(status)) {
    return WCOREDUMP(status) ? CLD_DUMPED : CLD_KILLED;
  }
  return CLD_EXITED;
}

void skip_stop(const Moment& moment, Time stopped_at, Time cpu_time) {
  if (moment.thread.cpu_clock.is_kept()) {
    moment.thread.cpu_clock.stop(stopped_at);
    moment.thread.cpu_clock.catch_up(cpu_time);
    moment.thread.cpu_clock.start(moment.time);
  }
}

bool reads_arguments(const CapturePlan& plan, const Probe& probe) {
  return std::ranges::any_of(plan.enablings, [&](const Enabling& enabling) {
    return enabling.matches(probe) &&
           std::ranges::any_of(probe.signature->fields, [&](const Field& field) {
             const Column column = field.type == FieldType::string
                                       ? plan.string_column(field.name)
                                       : plan.integer_column(field.name);
             return field.name.starts_with("args") && (column.mask() & enabling.columns) != 0;
           });
  });
}

}  // namespace

LiveTasks::LiveTasks(SnapshotProvider& snapshots, TaskTracker& tracker,
                     symbols::Symbolizer& symbolizer, const Abilities& abilities,
                     const Target& target)
    : snapshots_(&snapshots), tracker_(&tracker), symbolizer_(&symbolizer), target_(target) {
  tracker.offer({.forks = true,
                 .names = true,
                 .exec_paths = true,
                 .execs = true,
                 .exec_failures = true,
                 .exits = true,
                 .signals_sent = true,
                 .signals_handled = true,
                 .switches_out = abilities.has_switches(),
                 .switches_in = abilities.has_switches(),
                 .wakeups = abilities.has_bpf(),
                 // The BPF programs see a task to its very last switch.
                 .is_system_wide = abilities.has_bpf()});
}

void LiveTasks::start(ProbeFilter& filter, const Captures& captures, Request& request) {
  snapshots_->start(filter);
  tracker_->start(filter);
  const auto capture_for = [&](std::initializer_list<const char*> names) {
    return captures.wish_for("proc", names).value_or(Capture());
  };
  request.forks = capture_for({"create", "lwp-create", "start", "lwp-start"});
  request.execs = capture_for({"exec-success"});
  request.exits = capture_for({"lwp-exit", "exit"});
  request.signals_sent = captures.wish_for("proc", {"signal-send"});
  request.signals_handled = captures.wish_for("proc", {"signal-handle"});
  request.wakeups = captures.wish_for("sched", {"wakeup", "enqueue"});
  request.switches =
      captures.wish_for("sched", {"on-cpu", "off-cpu", "sleep", "preempt", "enqueue", "dequeue"});
  if (filter.plan().integer_column("vtimestamp")) {
    merge(request.switches, Capture());
  }
  const Catalogue& catalogue = captures.catalogue();
  const std::optional<ProbeId> off_cpu = catalogue.find({"sched", "vmlinux", "", "off-cpu"});
  request.next_threads = off_cpu && reads_arguments(filter.plan(), catalogue[*off_cpu]);
  follows_code_ = request.mappings;
}

void LiveTasks::fire(const Event& event, Batch& batch) {
  switch (event.header.kind) {
    case task_found:
      return found(event, batch);
    case task_forked:
      return forked(event, batch);
    case task_renamed:
      return renamed(event, batch);
    case task_executed:
      return executed(event, batch);
    case task_exited:
      return exited(event, batch);
    case signal_sent:
      return tracker_->signal_sent(moment_of(event, batch), subject_at(event, 0, false),
                                   id_at(event, 2), batch);
    case signal_handled:
      return tracker_->signal_handled(moment_of(event, batch), id_at(event, 0), batch);
    case live::switched_out:
      return switched_out(event, batch);
    case switched_in:
      return tracker_->switched_in(moment_of(event, batch), optional_at(event, 0), batch);
    case stop_ended:
      return skip_stop(moment_of(event, batch), static_cast<Time>(event.word(0)),
                       static_cast<Time>(event.word(1)));
    case task_woken:
      return tracker_->woke(moment_of(event, batch), subject_at(event, 0, true), batch);
    case task_enqueued:
      return enqueued(event, batch);
    case code_mapped:
      return symbolizer_->map(event.header.pid, event.header.time,
                              {.start = static_cast<std::uint64_t>(event.word(0)),
                               .size = static_cast<std::uint64_t>(event.word(1)),
                               .offset = static_cast<std::uint64_t>(event.word(2)),
                               .path = std::string(text_of(event)),
                               .inode = static_cast<std::uint64_t>(event.word(4))});
    default:
      return;
  }
}

Subject LiveTasks::subject_at(const Event& event, std::size_t word, bool has_priority) {
  // A task outside dtq's pid namespace, named as it is when it wakes a traced thread.
  constexpr Subject outsider = {
      .tid = unknown_id, .pid = unknown_id, .ppid = unknown_id, .name = ":-1"};
  const std::int32_t tid = id_at(event, word + 1);
  Subject subject = tid == unknown_id ? outsider : tracker_->subject(tid, event.part(text_part));
  if (id_at(event, word) != unknown_id) {
    subject.pid = id_at(event, word);
  }
  subject.priority = has_priority ? optional_at(event, word + 2) : std::nullopt;
  return subject;
}

void LiveTasks::found(const Event& event, Batch& batch) {
  const Moment moment = moment_of(event, batch);
  tracker_->found(moment, id_at(event, 0));
  tracker_->named(moment, text_of(event));
  const std::int32_t pid = event.header.pid;
  if (++processes_[pid].threads > 1) {
    return;
  }
  snapshots_->found(moment, pid == getpid() || (target_.command != nullptr && pid == target_.pid),
                    batch);
  if (follows_code_) {
    symbolizer_->read_mappings(pid);
  }
}

void LiveTasks::forked(const Event& event, Batch& batch) {
  const std::int32_t pid = id_at(event, 0);
  if (pid != event.header.pid) {
    processes_[pid] = {};
    if (follows_code_) {
      symbolizer_->fork(event.header.pid, pid, event.header.time);
    }
  }
  ++processes_[pid].threads;
  tracker_->forked(moment_of(event, batch), {pid, id_at(event, 1)}, batch);
}

void LiveTasks::renamed(const Event& event, Batch& batch) {
  const std::int32_t pid = id_at(event, 0);
  tracker_->named(tracker_->moment(event.header.time, {pid, id_at(event, 1)}, std::nullopt, batch),
                  text_of(event));
  if (event.word(2) != 0 && follows_code_) {
    symbolizer_->exec(pid, event.header.time);
    processes_[pid].has_begun_exec = true;
  }
}

void LiveTasks::executed(const Event& event, Batch& batch) {
  const EventHeader& header = event.header;
  if (id_at(event, 0) != header.tid) {
    tracker_->claim_first_tid(header.pid, header.time, batch);
  }
  if (!std::exchange(processes_[header.pid], {.threads = 1}).has_begun_exec && follows_code_) {
    symbolizer_->exec(header.pid, header.time);
  }
  const Moment moment = moment_of(event, batch);
  tracker_->named(moment, text_of(event));
  tracker_->exec_ended(moment, std::nullopt, batch);
}

void LiveTasks::exited(const Event& event, Batch& batch) {
  const std::int32_t pid = event.header.pid;
  const int status = id_at(event, 0);
  tracker_->exited(moment_of(event, batch), batch, reason_of(status));
  if (--processes_[pid].threads > 0) {
    return;
  }
  processes_.erase(pid);
  if (follows_code_) {
    symbolizer_->exit(pid, event.header.time);
  }
  if (pid == target_.pid && !target_status_) {
    target_status_ = status;
  }
}

void LiveTasks::switched_out(const Event& event, Batch& batch) {
  using Why = TaskTracker::Departure;
  constexpr std::array reasons = {Why::preempted, Why::asleep, Why::dead};
  const Moment moment = moment_of(event, batch);
  tracker_->switched_out(
      moment, reasons.at(event.word(0)), optional_at(event, 1),
      event.header.words > 2 ? std::optional(subject_at(event, 2, true)) : std::nullopt, batch);
}

// A thread may be woken before it has left its CPU, and then never does.
void LiveTasks::enqueued(const Event& event, Batch& batch) {
  if (!tracker_->is_running(id_at(event, 1))) {
    const Moment moment = moment_of(event, batch);
    tracker_->enqueued(moment, subject_at(event, 0, true), id_at(event, 3), batch);
  }
}

}  // namespace dtq::live
