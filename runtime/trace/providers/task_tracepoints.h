// Reads the kernel's sched, task and signal tracepoints into a TaskTracker.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "runtime/trace/providers/task_tracker.h"
#include "runtime/trace/providers/tracepoint_format.h"

namespace dtq {

class TaskTracepoints {
 public:
  using Formats = std::span<const TracepointFormat* const>;

  // A payload, read by field name.
  struct Fields {
    const TracepointFormat& format;
    std::string_view payload;

    std::optional<std::int32_t> integer(std::string_view name) const;
    std::optional<std::string_view> text(std::string_view name) const;
  };
  using Handler = void (TaskTracepoints::*)(const Fields&, const Moment&, Batch&);

  struct Tracepoint {
    const TracepointFormat* format;
    Handler handler;
  };

  // Chooses one tracepoint for each fact, except for those in `told`, which the trace gives in some
  // other form. The formats must outlive this.
  TaskTracepoints(Formats formats, const TaskFacts& told, TaskTracker& tracker);

  // Whether facts() will have switches both in and out, for RowWriter::context().
  static bool allow_vtimestamp(Formats formats, const TaskFacts& told);

  // Those of `told`, and those of the chosen tracepoints.
  const TaskFacts& facts() const { return facts_; }
  // A tracepoint may be chosen in spite of `told`, where it has more to say. The other form must
  // then be ignored.
  bool tells_execs() const { return tells_execs_; }
  bool tells_switches() const { return tells_switches_; }

  // Null if the tracepoint was not chosen.
  const Tracepoint* find(const TracepointFormat& format) const;

  // Payloads have the ids of the first pid namespace. This says that a task has another in the
  // trace.
  void learn_id(std::int32_t in_payloads, std::int32_t in_trace) { ids_[in_payloads] = in_trace; }
  // Whether a payload has named a task that was not learnt by then, in a trace that needs that.
  bool lacks_ids() const { return lacks_ids_; }

  // The payload must be at least the format's fixed size.
  void fire(const Tracepoint& tracepoint, std::string_view payload, const Moment& moment,
            Batch& batch) {
    (this->*tracepoint.handler)({*tracepoint.format, payload}, moment, batch);
  }

 private:
  using Names = std::initializer_list<std::string_view>;

  // Says whether the trace has the tracepoint, with those integer fields.
  bool choose(Formats formats, std::string_view group, std::string_view name, Names needed,
              Handler handler);
  void choose_lifetimes(Formats formats);
  void choose_execs(Formats formats);
  void choose_switches(Formats formats);
  void choose_wakeups(Formats formats);

  std::int32_t id_in_trace(std::int32_t in_payloads);
  Subject subject(const Fields& fields, std::string_view tid = "pid",
                  std::string_view name = "comm", std::string_view priority = "prio");

  void on_newtask(const Fields& fields, const Moment& moment, Batch& batch);
  void on_process_fork(const Fields& fields, const Moment& moment, Batch& batch);
  void on_rename(const Fields& fields, const Moment& moment, Batch& batch);
  void on_prepare_exec(const Fields& fields, const Moment& moment, Batch& batch);
  void on_process_exec(const Fields& fields, const Moment& moment, Batch& batch);
  void on_process_exit(const Fields& fields, const Moment& moment, Batch& batch);
  void on_signal_generate(const Fields& fields, const Moment& moment, Batch& batch);
  void on_signal_deliver(const Fields& fields, const Moment& moment, Batch& batch);
  void on_switch(const Fields& fields, const Moment& moment, Batch& batch);
  void on_waking(const Fields& fields, const Moment& moment, Batch& batch);
  void on_wakeup(const Fields& fields, const Moment& moment, Batch& batch);
  void on_wakeup_new(const Fields& fields, const Moment& moment, Batch& batch);

  TaskTracker* tracker_;
  TaskFacts facts_;
  std::vector<Tracepoint> chosen_;
  std::unordered_map<std::int32_t, std::int32_t> ids_;
  bool lacks_ids_ = false;
  bool has_prepare_exec_ = false;
  bool has_waking_ = false;
  bool has_wakeup_ = false;
  bool tells_execs_ = false;
  bool tells_switches_ = false;
};

}  // namespace dtq
