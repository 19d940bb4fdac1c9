// Reads the kernel's sched, task and signal tracepoints into a TaskTracker.
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <unordered_map>

#include "runtime/base/input/scanning.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/model/tracepoint_format.h"
#include "runtime/trace/providers/row_writer.h"
#include "runtime/trace/providers/task_probes.h"
#include "runtime/trace/providers/task_tracker.h"
#include "runtime/trace/providers/tracepoint_choice.h"

namespace dtq {

class TaskTracepoints {
 public:
  TaskTracepoints(RowWriter& rows, TaskTracker& tracker) : rows_(&rows), tracker_(&tracker) {}

  // Chooses one tracepoint for each fact, except for those in `told`, which the trace gives in some
  // other form. Gives those facts and its own.
  TaskFacts choose(TracepointChoice& choice, const TaskFacts& told);

  // A tracepoint may be chosen in spite of `told`, where it has more to say. The other form must
  // then be ignored.
  bool tells_execs() const { return tells_execs_; }
  bool tells_switches() const { return tells_switches_; }

 private:
  // A payload, read by field name.
  struct Fields {
    const TracepointFormat& format;
    std::string_view payload;

    std::optional<std::int32_t> find(std::string_view name) const;
    std::int32_t operator[](std::string_view name) const { return find(name).value_or(0); }
    std::optional<std::string_view> text(std::string_view name) const;
  };

  // Says whether the trace has the tracepoint, with those integer fields.
  bool take(const char* group, const char* name, std::initializer_list<std::string_view> needed,
            std::function<void(const Fields&, const Moment&)> handler);
  void choose_lifetimes(TaskFacts& facts);
  void choose_execs(TaskFacts& facts);
  void choose_switches(TaskFacts& facts);
  void choose_wakeups(TaskFacts& facts);
  void choose_signals(TaskFacts& facts);
  void on_switch(const Fields& fields, const Moment& moment);

  void learn_id(const Fields& fields, std::int32_t tid);
  std::int32_t id_in_trace(std::int32_t in_payloads);
  Subject subject(const Fields& fields, std::string_view tid = "pid",
                  std::string_view name = "comm", std::string_view priority = "prio");

  RowWriter* rows_;
  TaskTracker* tracker_;
  TracepointChoice* choice_ = nullptr;
  // Payloads have the ids of the first pid namespace. These are the tasks that have others here.
  std::unordered_map<std::int32_t, std::int32_t> ids_;
  bool lacks_ids_ = false;
  bool tells_execs_ = false;
  bool tells_switches_ = false;
};

}  // namespace dtq
