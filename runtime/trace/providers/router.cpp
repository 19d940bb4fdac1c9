#include "runtime/trace/providers/router.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>
#include <utility>

#include "runtime/abi/capture_plan.h"
#include "runtime/abi/catalogue.h"
#include "runtime/trace/model/notice.h"
#include "runtime/trace/model/span_step.h"
#include "runtime/trace/model/trace_report.h"
#include "runtime/trace/providers/statistics_provider.h"
#include "runtime/trace/providers/task_probes.h"

namespace dtq {

Router::Router(Contents& contents, const SourceContext& source)
    : contents_(&contents),
      rows_(source, contents),
      symbolizer_(contents.info.is_live ? symbols::Processes::live : symbols::Processes::recorded,
                  source.report),
      details_(rows_, symbolizer_),
      tracker_(rows_),
      task_tracepoints_(rows_, tracker_),
      tasks_(contents, tracker_, task_tracepoints_, symbolizer_),
      calls_(rows_, contents, tracker_.probes()),
      samples_(rows_),
      io_(rows_),
      tcp_(rows_, tracker_),
      interrupts_(rows_),
      locks_(rows_),
      spans_(rows_),
      timeline_(rows_, spans_, tracker_),
      markers_(rows_, spans_),
      choice_(contents) {
  if (contents.is_learned || contents.has_bare_tids) {
    finder_.emplace(contents, tracker_, source.strings);
  }
  contents.plan = [this] { refresh(); };
  refresh();
  for (const std::string& marker : std::exchange(contents.markers, {})) {
    markers_.offer(marker);
  }
}

void Router::refresh() {
  if (std::exchange(version_, contents_->version) != contents_->version) {
    choose();
    routed_ = 0;
  }
  calls_.catch_up();
  routes_.resize(contents_->types.size());
  for (; routed_ < routes_.size(); ++routed_) {
    route(routed_, contents_->types[routed_]);
  }
}

// Decides which tracepoint tells each fact, and so which probes there are.
void Router::choose() {
  rows_.widen({"ppid"});
  if (contents_->has_cpu) {
    rows_.widen({"cpu"});
  }
  calls_.choose_tracepoints();
  calls_.catch_up();
  choice_ = TracepointChoice(*contents_);
  const TaskFacts facts =
      task_tracepoints_.choose(choice_, finder_ ? finder_->refresh(choice_) : contents_->tasks);
  if (facts.switches_in && facts.switches_out && contents_->info.has_timestamps) {
    rows_.widen({"vtimestamp", FieldType::uint64});
  }
  details_.refresh();
  if (!contents_->info.is_live) {
    samples_.offer_recorded();
  }
  io_.choose(choice_);
  tcp_.choose(choice_);
  choose_statistics(choice_, rows_, samples_);
  interrupts_.choose(choice_);
  locks_.choose(choice_);
  tracker_.set_facts(facts);

  if (rows_.is_started()) {
    contents_->wants_switches = !task_tracepoints_.tells_switches();
    contents_->wants_code =
        contents_->has_mappings && (rows_.plan().reads_symbols || rows_.stack_columns() != 0);
    contents_->wants_flows = rows_.enables("flow");
    wants_departures_ = wants_departures();
    are_calls_bare_ = !details_.is_needed() && !finder_;
    are_rows_bare_ = are_calls_bare_ && !rows_.has_context();
  }
}

// Whether the script reads the stack with which a thread has left its CPU.
bool Router::wants_departures() {
  using enum TaskProbe;
  return std::ranges::any_of(
      std::array{on_cpu, off_cpu, sleep, preempt, enqueue, dequeue}, [&](TaskProbe which) {
        const std::optional<ProbeId> probe = tracker_.probes()[which];
        return probe && (rows_.filter()[*probe].columns & rows_.stack_columns()) != 0;
      });
}

void Router::route(std::uint32_t number, EventType& type) {
  if (type.role == EventType::Role::tracepoint || type.role == EventType::Role::sample) {
    route_kernel_event(number, type);
  } else if (type.role != EventType::Role::record) {
    timeline_.offer(number, type);
  } else {
    const ProbeId probe = routes_[number].probe = rows_.offer(type.name, type.signature);
    if (rows_.is_started()) {
      type.want = {.is_wanted = rows_.is_enabled(probe), .columns = rows_.filter()[probe].columns};
    }
  }
}

void Router::route_kernel_event(std::uint32_t number, EventType& type) {
  Route& route = routes_[number];
  if (type.fires_event) {
    (route.event ? *route.event : route.event.emplace(rows_, type)).refresh();
  }
  const PayloadField* text =
      finder_ && type.format.group == "ftrace" ? type.format.find("buf") : nullptr;
  route.marker = text != nullptr && text->is_text() ? text : nullptr;
  if (!rows_.is_started()) {
    return;
  }
  const auto any_enabled = [&](const std::vector<ProbeId>& probes) {
    return std::ranges::any_of(probes, [&](ProbeId probe) { return rows_.is_enabled(probe); });
  };
  const ChosenTracepoint* chosen = choice_[type.format];
  const bool feeds_script =
      chosen != nullptr && (any_enabled(chosen->probes) || any_enabled(chosen->informs));
  route.tracepoint =
      chosen != nullptr && (feeds_script || chosen->is_always_needed) ? chosen : nullptr;
  const bool fires = (route.event && rows_.is_enabled(route.event->id())) ||
                     any_enabled(samples_.probes_of(number));
  const bool is_followed = route.tracepoint != nullptr || route.marker != nullptr ||
                           (finder_ && type.call) || (type.marks_departure && wants_departures_);
  type.want = {
      .is_wanted = fires || is_followed,
      .is_used = fires || feeds_script || (type.call && rows_.enables("syscall")) ||
                 (route.tracepoint != nullptr && (rows_.enables("sched") || rows_.enables("proc"))),
      .is_plain = !is_followed,
      .payload = route.tracepoint != nullptr || (route.event && route.event->reads_payload()),
      .stacks = rows_.stack_columns() != 0,
      .words =
          type.role == EventType::Role::sample || (route.event && route.event->reads_measures())};
}

void Router::survey(EventBlock& block) {
  refresh();
  block.skipped_types.drain(std::bind_front(&Router::count, this));
  block.skipped_calls.drain(std::bind_front(&SyscallProvider::count, &calls_));
  if (!finder_) {
    return;
  }
  for (std::string_view rest = block.events(); !rest.empty();) {
    const Event event = take_event(rest);
    finder_->survey(event);
    if (const PayloadField* marker =
            event.header.kind == tracepoint_hit ? routes_[event.header.number].marker : nullptr) {
      markers_.offer(marker->text(event.text(payload_part)).value_or(""));
    }
  }
  refresh();
}

void Router::count(std::uint32_t type, std::uint64_t times) {
  if (contents_->types[type].role == EventType::Role::slice) {
    timeline_.count(type, times);
    return;
  }
  const Route& route = routes_[type];
  rows_.filter().occurs(route.event ? route.event->id() : route.probe, times);
  for (const ProbeId probe : samples_.probes_of(type)) {
    rows_.filter().occurs(probe, times);
  }
}

bool Router::discover(const ProbeName& pattern) {
  refresh();
  if (!contents_->info.is_live) {
    samples_.discover(pattern);
  }
  return interrupts_.may_yet_offer(pattern);
}

void Router::start(ProbeFilter& filter) {
  rows_.start(filter);
  symbolizer_.show_lines(filter.plan().reads_lines);
  if (contents_->has_named_threads) {
    named_threads_.emplace(rows_.source().strings, filter.plan());
  }
  version_.reset();
  refresh();
}

void Router::begin_batch(Batch& batch, Time earliest) {
  rows_.aim(batch);
  symbolizer_.forget_before(earliest);
  if (batch.size() == 0) {
    sampled_symbols_.begin_batch();
  }
}

Moment Router::enter(const Event& event, Time time) {
  const EventHeader& header = event.header;
  const auto locate = [&]() -> Moment {
    if (header.pid == track_pid && static_cast<std::size_t>(header.tid) < contents_->tracks.size())
        [[unlikely]] {
      return {time, timeline_.thread_of_track(header.tid, time), header.cpu};
    }
    return finder_ ? finder_->find(event, time) : tracker_.moment(time, header.task(), header.cpu);
  };
  const Moment moment = locate();
  if (details_.is_needed()) {
    const std::optional<std::size_t> path =
        header.kind == call_entry ? calls_.path_argument(header.number) : std::nullopt;
    details_.enter(event, moment, path ? std::optional(*path + 1) : std::nullopt);
  }
  return moment;
}

void Router::fire_other(const Event& event, Time time) {
  timeline_.end_until(time);
  switch (event.header.kind) {
    case span_stepped:
      return timeline_.fire(event);
    case call_entry:
    case call_return:
      return calls_.fire(event, enter(event, time), tasks_.is_narrow(event.header.pid));
    case tracepoint_hit:
    case counter_sampled:
      return fire_typed(event, enter(event, time));
    default:
      if (!tasks_.fire_without_thread(event, time)) {
        tasks_.fire(event, enter(event, time));
      }
  }
}

void Router::fire_record(const Event& event, Time time) {
  timeline_.end_until(time);
  const ProbeId probe = routes_[event.header.number].probe;
  if (named_threads_ ? rows_.fire(probe, {time, named_threads_->find(event), event.header.cpu})
                     : rows_.fire(probe, enter(event, time))) {
    set_fields(event, rows_.batch());
  }
}

void Router::fire_typed(const Event& event, const Moment& moment) {
  const Route& route = routes_[event.header.number];
  const EventType& type = contents_->types[event.header.number];
  const bool is_sample = event.header.kind == counter_sampled;
  // Live, a tracepoint can fire in a task that is not traced.
  if (route.event && (event.header.pid >= 0 || !contents_->info.is_live) &&
      rows_.fire(route.event->id(), moment)) {
    route.event->set(event);
    if (is_sample) {
      samples_.set_program_counter(event);
    }
  }
  // perf's reader has made an event of the call already. The others do not know the plan.
  const CallTracepoint* call = finder_ && type.call ? &*type.call : nullptr;
  if (is_sample) {
    if (rows_.plan().reads_symbols) {
      sampled_symbols_.add(event, moment);
    }
    samples_.fire(event, moment);
  } else if (route.marker != nullptr) {
    markers_.fire(route.marker->text(event.text(payload_part)).value_or(""), moment);
  } else if (event.header.has(lacks_fields) && (call != nullptr || route.tracepoint != nullptr)) {
    rows_.source().report.add_loss(
        Loss::records_damaged, contents_->name, "",
        fmt::format("a {} without all its fields fired only event:::", type.format.name));
  } else if (route.tracepoint != nullptr) {
    route.tracepoint->handler(event.text(payload_part), moment);
  } else if (call != nullptr) {
    fire_call(*call, event, moment);
  }
}

void Router::fire_call(const CallTracepoint& call, const Event& event, const Moment& moment) {
  const std::string_view payload = event.text(payload_part);
  const std::uint32_t number = call.number(payload);
  const Want& want = contents_->calls.want(number, call.is_return());
  call_of_tracepoint_.clear();
  call.add(event.header.as(call_entry, number), payload, want.words, want.memory,
           call_of_tracepoint_);
  const Event made(call_of_tracepoint_.events().data());
  details_.take_memory_from(made);
  calls_.fire(made, moment, false);
}

void Router::explain_chosen_tasks() {
  if (rows_.enables("sched", "wakeup") || rows_.enables("sched", "enqueue")) {
    rows_.notice(Notice::remark("wakeups-missing",
                                "it follows chosen tasks, and so lacks most wakeups by timers, "
                                "devices and other processes; `perf record -a` has them all"));
  }
  if (rows_.enables("io", "done")) {
    rows_.notice(
        Notice::remark("io-ends-missing",
                       "it follows chosen tasks, and so lacks the ends of most I/Os; `perf "
                       "record -a` has them all"));
  }
  if (tcp_.is_wanted() && !contents_->info.is_live) {
    rows_.notice(Notice::remark("tcp-changes-missing",
                                "it follows chosen tasks, and so lacks most of what arriving "
                                "packets do to a connection; `perf record -a` has it all"));
  }
}

void Router::explain(bool has_ended) {
  const CapturePlan& plan = rows_.plan();
  samples_.explain();
  if (plan.reads_lines && !contents_->has_mappings) {
    rows_.notice(
        Notice::remark("lines-unavailable",
                       "its frames have no lines; live tracing and perf.data files have them"));
  }
  if (wants_departures_ && !finder_ && !plan.open_column &&
      std::ranges::none_of(contents_->types, &EventType::marks_departure)) {
    rows_.notice(Notice::remark(
        "no-switch-stacks",
        "its switches have no stacks; record with `perf record -g -e sched:sched_switch`"));
  }
  if (finder_ && finder_->has_guessed_pid() && (plan.reads_ids || rows_.enables("proc", "exit"))) {
    rows_.notice(
        Notice::remark("no-process-ids",
                       "it does not tell the process of every thread; such a thread counts "
                       "as a process of its own, with its tid as pid"));
  }
  if (!contents_->tasks.is_system_wide) {
    explain_chosen_tasks();
  }
  calls_.explain();
  if (named_threads_ && named_threads_->has_lacked_names() && plan.reads_execname) {
    rows_.notice(
        Notice::remark("names-missing",
                       "where an event has no name for its process, execname is <unknown>; "
                       "--comm-column says where to find it"));
  }
  if (!has_ended) {
    return;
  }
  if (markers_.has_unpaired() && rows_.enables("span")) {
    rows_.notice(
        Notice::remark("spans-reach-beyond",
                       "some spans reach beyond it; one that began before it fires no probe, "
                       "and one that ends after it fires only the first"));
  }
  timeline_.explain();
}

Symbol Router::find_symbol(const Row& row, AddressSpace space, std::uint64_t address) {
  const bool is_kernel = space == AddressSpace::kernel;
  if (const Symbol* symbol = sampled_symbols_.find(row, space, address)) {
    return *symbol;
  }
  if (const auto found = contents_->kernel_symbols.find(address);
      is_kernel && found != contents_->kernel_symbols.end()) {
    return found->second;
  }
  if (!contents_->wants_code) {
    return {.offset = address};
  }
  return is_kernel ? symbolizer_.kernel_symbol(address)
                   : symbolizer_.user_symbol(row.thread.pid, row.time, address);
}

}  // namespace dtq
