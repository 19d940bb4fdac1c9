#include "runtime/trace/formats/perf_data/task_records.h"

#include <cstring>

namespace dtq::perf {
namespace {

// What follows the QueuedEvent. The record's body comes after it.
struct QueuedRecord {
  std::uint32_t type;
  std::uint16_t misc;
  bool is_made_up;
};

TaskId task_in(std::string_view body) {
  return {load<std::int32_t>(body), load<std::int32_t>(body, sizeof(std::int32_t))};
}

}  // namespace

std::string_view name_in(std::string_view body) {
  return until_nul(body.substr(sizeof(TaskId)));
}

bool is_mapping(const Record& record) {
  return record.type == PERF_RECORD_MMAP || record.type == PERF_RECORD_MMAP2;
}

std::optional<std::uint64_t> vdso_address(const Record& record) {
  if (!is_mapping(record) || until_nul(mapped_file_of(record)) != "[vdso]") {
    return std::nullopt;
  }
  return load<std::uint64_t>(record.body, sizeof(TaskId));
}

TaskFacts TaskRecords::facts_of(std::span<const Event> events, bool is_system_wide) {
  TaskFacts facts = {.is_system_wide = is_system_wide};
  for (const Event& event : events) {
    const perf_event_attr& attr = event.attr;
    // The kernel reports forks and exits to any event that asks for names or mappings.
    facts.forks |= (attr.task | attr.comm | attr.mmap | attr.mmap2 | attr.mmap_data) != 0;
    facts.names |= attr.comm != 0;
    facts.execs |= attr.comm != 0 && attr.comm_exec != 0;
    facts.switches_out |= attr.context_switch != 0;
  }
  facts.exits = facts.forks;
  facts.switches_in = facts.switches_out;
  return facts;
}

bool TaskRecords::wants(const Record& record) const {
  switch (record.type) {
    case PERF_RECORD_COMM:
    case PERF_RECORD_FORK:
    case PERF_RECORD_EXIT:
      return true;
    case PERF_RECORD_SWITCH:
    case PERF_RECORD_SWITCH_CPU_WIDE:
      return !tracepoints_->tells_switches();
    default:
      return false;
  }
}

void TaskRecords::queue(const Record& record, const Stamp& stamp, bool is_made_up, Sorter& sorter) {
  const QueuedEvent event = {stamp.task, stamp.cpu, no_event};
  const QueuedRecord header = {record.type, record.misc, is_made_up};
  char* bytes = sorter.add(stamp.time, sizeof event + sizeof header + record.body.size());
  std::memcpy(bytes, &event, sizeof event);
  std::memcpy(bytes + sizeof event, &header, sizeof header);
  record.body.copy(bytes + sizeof event + sizeof header, record.body.size());
}

TaskRecords::Unqueued TaskRecords::unqueue(std::string_view rest) {
  const auto header = load<QueuedRecord>(rest);
  return {{header.type, header.misc, rest.substr(sizeof header)}, header.is_made_up};
}

void TaskRecords::fire(Time time, const QueuedEvent& event, const Unqueued& unqueued,
                       Batch& batch) {
  const Record& record = unqueued.record;
  const auto moment_in = [&](TaskId task) {
    return tracker_->moment(time, task, event.known_cpu(), batch);
  };
  if (record.type == PERF_RECORD_COMM) {
    fire_comm(time, event, record, batch);
    return;
  }
  if (record.type != PERF_RECORD_FORK && record.type != PERF_RECORD_EXIT) {
    fire_switch(moment_in(event.task), record, batch);
    stacks_->leave();
    return;
  }
  const auto lineage = load<Lineage>(record.body);
  const TaskId task = {lineage.pid, lineage.tid};
  if (record.type == PERF_RECORD_EXIT) {
    tracker_->exited(moment_in(task), batch);
  } else if (unqueued.is_made_up) {
    tracker_->found(moment_in(task), lineage.parent_pid);
  } else {
    tracker_->forked(moment_in({lineage.parent_pid, lineage.parent_tid}), task, batch);
  }
}

// The task in the body need not be the one that was running: threads can name each other.
void TaskRecords::fire_comm(Time time, const QueuedEvent& event, const Record& record,
                            Batch& batch) {
  const TaskId task = task_in(record.body);
  const bool is_exec = (record.misc & PERF_RECORD_MISC_COMM_EXEC) != 0;
  if (is_exec) {
    tracker_->claim_first_tid(task.pid, time, batch);
  }
  const Moment moment = tracker_->moment(time, task, event.known_cpu(), batch);
  tracker_->named(moment, name_in(record.body));
  if (is_exec && !tracepoints_->tells_execs()) {
    tracker_->exec_ended(moment, std::nullopt, batch);
  }
}

void TaskRecords::fire_switch(const Moment& moment, const Record& record, Batch& batch) {
  stacks_->enter_switch();
  if ((record.misc & PERF_RECORD_MISC_SWITCH_OUT) == 0) {
    tracker_->switched_in(moment, std::nullopt, batch);
    stacks_->forget_departure(moment.thread);
    return;
  }
  // Only one who may watch the whole CPU is told which task is next.
  std::optional<Subject> next;
  if (record.type == PERF_RECORD_SWITCH_CPU_WIDE) {
    const TaskId id = task_in(record.body);
    next = tracker_->subject(id.tid);
    next->pid = id.pid;
  }
  const bool is_preempted = (record.misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT) != 0;
  tracker_->switched_out(
      moment, is_preempted ? TaskTracker::Departure::preempted : TaskTracker::Departure::asleep,
      std::nullopt, next, batch);
}

}  // namespace dtq::perf
