// The kernel's COMM, FORK, EXIT and SWITCH records, which tell of tasks without any tracepoint.
#pragma once

#include <span>
#include <string_view>

#include "runtime/base/ordering/sorter.h"
#include "runtime/trace/formats/perf_data/queued_event.h"
#include "runtime/trace/formats/perf_data/sample_stacks.h"
#include "runtime/trace/providers/task_tracepoints.h"

namespace dtq::perf {

// The body of FORK and EXIT.
struct Lineage {
  std::int32_t pid;
  std::int32_t parent_pid;
  std::int32_t tid;
  std::int32_t parent_tid;
};

// The name in the body of a COMM record.
std::string_view name_in(std::string_view body);

bool is_mapping(const Record& record);
// If the record maps a vDSO. Only that of a 32-bit process lies below 4 GB.
std::optional<std::uint64_t> vdso_address(const Record& record);

class TaskRecords {
 public:
  struct Unqueued {
    Record record;
    bool is_made_up;
  };

  // What the records that these events asked for tell.
  static TaskFacts facts_of(std::span<const Event> events, bool is_system_wide);

  // Leaves to `tracepoints` the facts that it has taken on.
  TaskRecords(TaskTracker& tracker, const TaskTracepoints& tracepoints, SampleStacks& stacks)
      : tracker_(&tracker), tracepoints_(&tracepoints), stacks_(&stacks) {}

  bool wants(const Record& record) const;
  // `is_made_up` says that the record is perf's account of a task that was there already.
  static void queue(const Record& record, const Stamp& stamp, bool is_made_up, Sorter& sorter);
  // `rest` is what follows the QueuedEvent.
  static Unqueued unqueue(std::string_view rest);
  void fire(Time time, const QueuedEvent& event, const Unqueued& unqueued, Batch& batch);

 private:
  void fire_comm(Time time, const QueuedEvent& event, const Record& record, Batch& batch);
  void fire_switch(const Moment& moment, const Record& record, Batch& batch);

  TaskTracker* tracker_;
  const TaskTracepoints* tracepoints_;
  SampleStacks* stacks_;
};

}  // namespace dtq::perf
