// Takes each event to its thread and its probes. Every trace has one of these, and only one.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/abi/batch.h"
#include "runtime/abi/frame.h"
#include "runtime/abi/probe.h"
#include "runtime/abi/symbol.h"
#include "runtime/base/word.h"
#include "runtime/trace/model/call_tracepoint.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/model/event_block.h"
#include "runtime/trace/model/event_kinds.h"
#include "runtime/trace/model/probe_filter.h"
#include "runtime/trace/model/source.h"
#include "runtime/trace/model/tracepoint_format.h"
#include "runtime/trace/providers/event_details.h"
#include "runtime/trace/providers/event_provider.h"
#include "runtime/trace/providers/interrupt_provider.h"
#include "runtime/trace/providers/io_provider.h"
#include "runtime/trace/providers/lockstat_provider.h"
#include "runtime/trace/providers/marker_spans.h"
#include "runtime/trace/providers/named_threads.h"
#include "runtime/trace/providers/row_writer.h"
#include "runtime/trace/providers/sample_provider.h"
#include "runtime/trace/providers/sampled_symbols.h"
#include "runtime/trace/providers/span_provider.h"
#include "runtime/trace/providers/span_timeline.h"
#include "runtime/trace/providers/syscall_provider.h"
#include "runtime/trace/providers/task_events.h"
#include "runtime/trace/providers/task_finder.h"
#include "runtime/trace/providers/task_tracepoints.h"
#include "runtime/trace/providers/task_tracker.h"
#include "runtime/trace/providers/tcp_provider.h"
#include "runtime/trace/providers/tracepoint_choice.h"
#include "runtime/trace/symbols/symbolizer.h"

namespace dtq {

class Router {
 public:
  Router(Contents& contents, const SourceContext& source);
  Router(const Router&) = delete;
  Router& operator=(const Router&) = delete;

  // Adds the probes for what is new in the contents, and once the plan is known says what is
  // wanted.
  void refresh();
  // Hears of a block when it has been read, which may be long before its events fire.
  void survey(EventBlock& block);

  // As in Discovery.
  bool discover(const ProbeName& pattern);
  void start(ProbeFilter& filter);

  // The rows go to this batch. Addresses may still be named for rows from `earliest` on.
  void begin_batch(Batch& batch, Time earliest);

  // Events come in order. `time` is what scripts are to see as the event's.
  [[gnu::always_inline]] void fire(const Event& event, Time time) {
    const EventHeader& header = event.header;
    if ((header.kind == call_entry || header.kind == call_return) && are_calls_bare_) [[likely]] {
      calls_.fire(event, tracker_.moment(time, header.task(), header.cpu),
                  tasks_.is_narrow(header.pid));
    } else if (header.kind == record_logged) {
      fire_record(event, time);
    } else {
      fire_other(event, time);
    }
  }

  // Takes and fires as many of the next events as need only a bare row. False if none does.
  [[gnu::always_inline]] bool fire_bare_calls(Stretch& stretch) {
    const EventHeader& header = Event(stretch.next).header;
    if (!are_rows_bare_ || calls_.bare_probe(header) == 0 || tasks_.is_narrow(header.pid)) {
      return false;
    }
    calls_.fire_bare(stretch, tracker_.moment(header.time, header.task(), header.cpu).thread);
    return true;
  }

  // For the events of a kind that a live run fires for itself.
  Moment enter(const Event& event, Time time);

  // No event is left before this time.
  void pass_time(Time time) { timeline_.end_until(time); }

  // Tells what the script has asked for and the trace can give only in part, as far as is known.
  void explain(bool has_ended);

  Symbol find_symbol(const Row& row, AddressSpace space, std::uint64_t address);

  RowWriter& rows() { return rows_; }
  symbols::Symbolizer& symbolizer() { return symbolizer_; }
  TaskTracker& tracker() { return tracker_; }
  const TaskEvents& tasks() const { return tasks_; }
  const SyscallProvider& calls() const { return calls_; }
  SampleProvider& samples() { return samples_; }
  EventDetails& details() { return details_; }
  const IoProvider& io() const { return io_; }
  TcpProvider& tcp() { return tcp_; }

  // What becomes of the events of one type.
  struct Route {
    std::optional<EventProbe> event;
    // A record's probe.
    ProbeId probe = 0;
    // Null unless a provider needs it.
    const ChosenTracepoint* tracepoint = nullptr;
    // The field that holds what was written to trace_marker.
    const PayloadField* marker = nullptr;
  };
  const Route& route(std::uint32_t type) const { return routes_[type]; }

 private:
  void choose();
  void route(std::uint32_t number, EventType& type);
  void route_kernel_event(std::uint32_t number, EventType& type);
  bool wants_departures();
  void count(std::uint32_t type, std::uint64_t times);
  void fire_other(const Event& event, Time time);
  void fire_record(const Event& event, Time time);
  void fire_typed(const Event& event, const Moment& moment);
  void fire_call(const CallTracepoint& call, const Event& event, const Moment& moment);
  void explain_chosen_tasks();

  Contents* contents_;
  RowWriter rows_;
  symbols::Symbolizer symbolizer_;
  EventDetails details_;
  TaskTracker tracker_;
  TaskTracepoints task_tracepoints_;
  TaskEvents tasks_;
  std::optional<TaskFinder> finder_;
  std::optional<NamedThreads> named_threads_;
  SyscallProvider calls_;
  SampleProvider samples_;
  IoProvider io_;
  TcpProvider tcp_;
  InterruptProvider interrupts_;
  LockstatProvider locks_;
  SpanProvider spans_;
  SpanTimeline timeline_;
  MarkerSpans markers_;
  SampledSymbols sampled_symbols_;

  TracepointChoice choice_;
  // By type.
  std::vector<Route> routes_;
  // How many of them are up to date, and with which version of the contents.
  std::uint32_t routed_ = 0;
  std::optional<std::uint64_t> version_;
  bool wants_departures_ = false;
  // Whether a call needs only its own thread, and no details.
  bool are_calls_bare_ = false;
  // And no fields of that thread either.
  bool are_rows_bare_ = false;
  EventBlock call_of_tracepoint_;
};

}  // namespace dtq
