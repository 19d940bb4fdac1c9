// Takes each event of a kernel trace to its probes: its event:::, and those of the providers.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runtime/trace/formats/kernel/event_probe.h"
#include "runtime/trace/formats/kernel/sample_routes.h"
#include "runtime/trace/formats/kernel/syscall_route.h"
#include "runtime/trace/formats/kernel/task_finder.h"
#include "runtime/trace/model/source.h"
#include "runtime/trace/providers/system_tracepoints.h"
#include "runtime/trace/providers/task_tracepoints.h"

namespace dtq::kernel {

class Router : private Circumstances {
 public:
  // What the store holds by now decides which fields all probes have.
  Router(EventStore& store, const SourceContext& context);

  // Adds the probes for what the store has got since the last call, and chooses again which
  // tracepoint tells each fact. It must be called before those events are fired.
  void refresh();
  bool may_yet_offer(const ProbeName& pattern) const { return system_->may_yet_offer(pattern); }

  void start(ProbeFilter& filter);
  void begin_batch() { symbols_.begin_batch(); }
  void fire(const EventStore::Stored& stored, Batch& batch);
  // Tells what the script has asked for and the trace can give only in part.
  void note_caveats();
  void note_unpaired_spans();

  Symbol find_symbol(const Row& row, AddressSpace space, std::uint64_t address) const;

 private:
  struct Route {
    std::uint64_t version = 0;
    std::optional<EventProbe> probe;
    std::optional<SyscallRoutes::Route> syscall;
    const TaskTracepoints::Tracepoint* task = nullptr;
    const SystemTracepoints::Tracepoint* system = nullptr;
  };

  void describe(const Moment& moment, const ProbeFilter::Wanted& wanted, Batch& batch) override;

  void choose_tasks(TaskTracepoints::Formats formats);
  void choose_system(TaskTracepoints::Formats formats);
  void refresh_route(const Kind& kind);
  void fire_providers(const Route& route, const EventStore::Stored& stored, const Moment& moment,
                      Batch& batch);
  void fire_task_record(const EventStore::Stored& stored, Batch& batch);
  void remember_symbol(const EventStore::Stored& stored, const Moment& moment);
  bool enables(const ProbeName& pattern) const;

  EventStore* store_;
  SourceContext context_;
  Signature signature_;
  TaskTracker tracker_;
  TaskFinder finder_;
  std::optional<TaskTracepoints> tasks_;
  std::optional<SyscallRoutes> syscalls_;
  std::unique_ptr<SystemTracepoints> system_;
  std::optional<SampleRoutes> samples_;
  MarkerSpans spans_;
  SampledSymbols symbols_;
  // By Kind::index.
  std::deque<Route> routes_;
  // The store as it was at the last refresh().
  std::uint64_t version_ = 0;
  std::optional<TraceFacts> facts_;

  ProbeFilter* filter_ = nullptr;
  std::optional<RowWriter> writer_;
  Column stack_;
  Column user_stack_;
  // The event being fired, and its thread.
  const Event* event_ = nullptr;
  std::int32_t event_tid_ = unknown_id;
};

}  // namespace dtq::kernel
