// Takes each sample to its probes: always its event:::, and perhaps those of one provider.
#pragma once

#include <cstring>
#include <optional>
#include <string_view>
#include <vector>

#include "runtime/base/ordering/sorter.h"
#include "runtime/trace/formats/perf_data/counter_samples.h"
#include "runtime/trace/formats/perf_data/mesh.h"
#include "runtime/trace/formats/perf_data/narrow_processes.h"
#include "runtime/trace/formats/perf_data/queued_event.h"
#include "runtime/trace/formats/perf_data/sample_stacks.h"
#include "runtime/trace/model/source.h"
#include "runtime/trace/providers/event_provider.h"
#include "runtime/trace/providers/profile_provider.h"
#include "runtime/trace/providers/syscall_tracepoints.h"
#include "runtime/trace/providers/system_tracepoints.h"
#include "runtime/trace/providers/task_tracepoints.h"

namespace dtq::perf {

class SampleRouter {
 public:
  // Adds the probes. `told` is what the records of tasks tell. `input` names the file in notices.
  SampleRouter(const Description& description, const EventTable& table, const TaskFacts& told,
               std::string input, const SourceContext& context);

  TaskTracker& tracker() { return tracker_; }
  SampleStacks& stacks() { return stacks_; }
  const TaskTracepoints& task_tracepoints() const { return tasks_; }

  // See Discovery.
  bool discover(const ProbeName& pattern);
  void start(ProbeFilter& filter);

  // After start(): for each event, what dismiss() and queue() would do with its plain samples.
  std::vector<Mesh> meshes();

  // Whether a sample of the event can have this payload.
  bool accepts(EventIndex event, std::string_view payload) const {
    return payload.size() >= routes_[event].least_payload;
  }

  // Whether the script has no use for the sample, which is then counted and need not be queued.
  [[gnu::always_inline]] bool dismiss(EventIndex event, std::string_view payload) {
    const Route& route = routes_[event];
    if (route.is_always_needed ||
        (route.syscall != nullptr && !syscalls_.dismiss(*route.syscall, payload))) {
      return false;
    }
    filter_->occurs(route.probe);
    if (route.is_time) {
      filter_->occurs(profile_->probe());
    }
    return true;
  }

  [[gnu::always_inline]] void queue(const Record& sample, EventIndex event, const Stamp& stamp,
                                    std::string_view payload, Sorter& sorter) const {
    const Route& route = routes_[event];
    payload = payload.substr(0, route.needed_payload);
    if (route.needs_measures || route.needs_stacks) {
      queue_with_parts(sample, event, payload, sorter, stamp);
      return;
    }
    const QueuedEvent queued = {stamp.task, stamp.cpu, event};
    char* bytes = sorter.add(stamp.time, sizeof queued + payload.size());
    std::memcpy(bytes, &queued, sizeof queued);
    payload.copy(bytes + sizeof queued, payload.size());
  }

  [[gnu::always_inline]] void fire(Time time, const QueuedEvent& queued, std::string_view rest,
                                   Batch& batch) {
    const Route& route = routes_[queued.event];
    const Moment moment = tracker_.moment(time, queued.task, queued.known_cpu(), batch);
    if (route.needs_stacks) [[unlikely]] {
      fire_with_stacks(queued, rest, moment, batch);
    } else {
      fire_probes(queued, rest, moment, batch);
    }
  }

  [[gnu::always_inline]] void fire(Time time, const QueuedCall& call, std::string_view values,
                                   Batch& batch) {
    const Moment moment = tracker_.moment(time, call.task, if_known(call.cpu), batch);
    if (are_calls_bare_) {
      batch.append(call.probe, time, moment.thread);
    } else {
      syscalls_.fire_plain(call.side == QueuedCall::entry, call.probe, values, moment, batch);
    }
  }

  // For the records of mappings and forks, which show the 32-bit processes.
  void follow_widths(const Record& record, Time time);
  // If so, no call can be told by its number alone.
  bool has_narrow_processes() const { return narrow_.has_any(); }

  // For a strand in the sorter, which has only QueuedCalls: fires the first, and more that are
  // before the limit. Gives the bytes that they take.
  std::size_t fire_calls(std::string_view calls, Time limit, Batch& batch);

 private:
  [[gnu::always_inline]] void fire_probes(const QueuedEvent& queued, std::string_view rest,
                                          const Moment& moment, Batch& batch) {
    const Route& route = routes_[queued.event];
    const std::string_view measures = rest.substr(0, queued.measures_size);
    const std::string_view payload = rest.substr(measures.size());
    if (writer_->fire(route.probe, moment, batch)) {
      route.measure_columns.set(measures, batch);
      route.payload_columns.set(payload, batch);
    }
    if (route.syscall != nullptr) {
      syscalls_.fire(*route.syscall, payload, moment, batch,
                     narrow_.has_any() && narrow_.includes(moment.thread.pid, moment.time));
    } else if (route.task != nullptr) {
      fire_task(route, payload, moment, batch);
    } else if (route.system != nullptr) {
      SystemTracepoints::fire(*route.system, payload, moment, batch);
    } else {
      fire_counter(queued, measures, moment, batch);
    }
  }

  // What becomes of the samples of one event.
  struct Route {
    ProbeId probe = 0;
    const TracepointFormat* format = nullptr;
    std::size_t least_payload = 0;
    std::vector<PayloadField> measure_fields;
    // At most one of these four is set.
    const SyscallTracepoints::Tracepoint* syscall = nullptr;
    const TaskTracepoints::Tracepoint* task = nullptr;
    const SystemTracepoints::Tracepoint* system = nullptr;
    bool is_time = false;

    // From the plan.
    bool is_always_needed = false;
    bool needs_measures = false;
    bool needs_stacks = false;
    // Its stacks are kept for the probes of the thread's switches.
    bool is_departure = false;
    std::size_t needed_payload = 0;
    PayloadColumns measure_columns;
    PayloadColumns payload_columns;
  };

  void add_route(EventIndex index);
  void add_provider(Route& route);
  void plan_route(EventIndex index, Route& route);
  void plan_stacks();
  bool calls_have_columns() const;
  Mesh mesh_of_calls(const Route& route);
  std::size_t fire_first_call(std::string_view calls, Batch& batch);
  std::size_t fire_bare_calls(std::string_view calls, Time limit, Batch& batch);
  void note_caveats();
  void queue_with_parts(const Record& sample, EventIndex event, std::string_view payload,
                        Sorter& sorter, const Stamp& stamp) const;
  void fire_with_stacks(const QueuedEvent& queued, std::string_view rest, const Moment& moment,
                        Batch& batch);
  void fire_task(const Route& route, std::string_view payload, const Moment& moment, Batch& batch);
  void fire_counter(const QueuedEvent& queued, std::string_view measures, const Moment& moment,
                    Batch& batch);
  void notice(const Notice& notice);
  void note_coverage(const Event& event, const Route& route);

  NarrowProcesses narrow_;
  const Description* description_;
  const EventTable* table_;
  std::string input_;
  SourceContext context_;
  // Those of the events that have a payload, each once.
  std::vector<const TracepointFormat*> formats_;
  SampleStacks stacks_;
  Signature signature_;
  TaskTracker tracker_;
  TaskTracepoints tasks_;
  std::optional<SyscallTable> syscall_table_;
  SyscallTracepoints syscalls_;
  CounterSamples counters_;
  SystemTracepoints system_;
  std::optional<ProfileProvider> profile_;
  std::vector<Route> routes_;

  ProbeFilter* filter_ = nullptr;
  std::optional<RowWriter> writer_;
  // Whether the rows of QueuedCalls need no columns, and so can be added in bulk. The sieve counts
  // them.
  bool are_calls_bare_ = false;
  bool names_raw_syscalls_ = false;
  bool has_seen_namespace_ = false;
};

}  // namespace dtq::perf
