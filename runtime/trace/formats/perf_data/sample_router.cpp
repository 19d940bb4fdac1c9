#include "runtime/trace/formats/perf_data/sample_router.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <limits>
#include <utility>

#include "runtime/trace/formats/perf_data/event_names.h"
#include "runtime/trace/formats/perf_data/task_records.h"

namespace dtq::perf {
namespace {

static_assert(sizeof(Measures) <= 0xff, "QueuedEvent::measures_size has 8 bits");

bool has_payload(const Event& event) {
  return (event.attr.sample_type & PERF_SAMPLE_RAW) != 0;
}

bool any_has_cpu(const Description& description) {
  return std::ranges::any_of(description.events, [](const Event& event) {
    return (event.attr.sample_type & PERF_SAMPLE_CPU) != 0;
  });
}

std::vector<const TracepointFormat*> formats_in_use(const Description& description) {
  std::vector<const TracepointFormat*> formats;
  for (const Event& event : description.events) {
    const TracepointFormat* format = description.format_of(event);
    if (format != nullptr && has_payload(event) &&
        std::ranges::find(formats, format) == formats.end()) {
      formats.push_back(format);
    }
  }
  return formats;
}

std::optional<SyscallTable> syscall_table_for(const Description& description) {
  const bool has_syscalls = std::ranges::any_of(
      description.formats,
      [](const TracepointFormat& format) { return format.group.ends_with("syscalls"); });
  if (!has_syscalls) {
    return std::nullopt;
  }
  return description.machine.empty() ? SyscallTable::for_host()
                                     : SyscallTable::for_machine(description.machine);
}

std::vector<PayloadField> payload_fields(const TracepointFormat* format) {
  return format != nullptr ? all_fields(*format) : std::vector<PayloadField>();
}

// arg0 and arg1 of a sample that is no tracepoint, as in DTrace's profile and cpc providers. A
// field that lies outside the Measures is missing.
std::vector<PayloadField> program_counter_fields(bool has_ip) {
  const std::uint32_t base = has_ip ? 0 : sizeof(Measures);
  return {{"", base + std::uint32_t{offsetof(Measures, kernel_pc)}, sizeof(Word)},
          {"", base + std::uint32_t{offsetof(Measures, user_pc)}, sizeof(Word)}};
}

bool enables(const Catalogue& catalogue, ProbeFilter& filter, const ProbeName& pattern) {
  for (ProbeId probe = 0; probe < catalogue.size(); ++probe) {
    if (filter[probe].is_enabled && pattern_matches(pattern, catalogue[probe].name)) {
      return true;
    }
  }
  return false;
}

}  // namespace

SampleRouter::SampleRouter(const Description& description, const EventTable& table,
                           const TaskFacts& told, std::string input, const SourceContext& context)
    : description_(&description),
      table_(&table),
      input_(std::move(input)),
      context_(context),
      formats_(formats_in_use(description)),
      stacks_(description, context.report, input_),
      signature_(stacks_.with_fields(RowWriter::context(
          any_has_cpu(description), TaskTracepoints::allow_vtimestamp(formats_, told)))),
      tracker_(context.catalogue, context.strings, signature_),
      tasks_(formats_, told, tracker_),
      syscall_table_(syscall_table_for(description)),
      syscalls_(context.catalogue, formats_, syscall_table_, signature_),
      counters_(context.catalogue, description, table, signature_),
      system_(context.catalogue, formats_,
              {.is_system_wide = told.is_system_wide, .faults = counters_.has_faults()},
              signature_) {
  tracker_.offer(tasks_.facts());
  for (std::size_t index = 0; index < description.events.size(); ++index) {
    add_route(static_cast<EventIndex>(index));
  }
  const TimeEvents time_events = choose_time_events(description);
  for (const std::size_t index : time_events.indexes) {
    routes_[index].is_time = true;
  }
  if (!time_events.indexes.empty()) {
    profile_.emplace(context.catalogue, time_events.rate, signature_);
  }
}

void SampleRouter::notice(const Notice& notice) {
  context_.report.add_notice(notice.about(input_));
}

void SampleRouter::add_route(EventIndex index) {
  const Event& event = description_->events[index];
  Route route;
  if (event.is_dummy()) {
    route.least_payload = std::string_view::npos;  // it never samples
    routes_.push_back(std::move(route));
    return;
  }
  route.format = has_payload(event) ? description_->format_of(event) : nullptr;
  route.measure_fields = table_->layout(index).measure_fields(description_->events.size());
  if (route.format != nullptr) {
    std::erase_if(route.measure_fields, [&](const PayloadField& field) {
      return route.format->find(field.name) != nullptr;
    });
    add_provider(route);
  } else if (event.attr.type == PERF_TYPE_TRACEPOINT) {
    notice(Notice::remark(
        "formats-missing",
        "tracepoints whose format or payload is missing fire only event:::, without fields"));
  }
  std::vector<PayloadField> fields = payload_fields(route.format);
  fields.insert(fields.end(), route.measure_fields.begin(), route.measure_fields.end());
  EventName name = name_of(event, *description_);
  route.probe = offer_event(context_.catalogue, std::move(name.group), std::move(name.name), fields,
                            signature_);
  routes_.push_back(std::move(route));
}

void SampleRouter::add_provider(Route& route) {
  const TracepointFormat& format = *route.format;
  if (syscalls_.find(format) == nullptr && tasks_.find(format) == nullptr &&
      system_.find(format) == nullptr) {
    return;
  }
  if (std::ranges::find(routes_, &format, &Route::format) != routes_.end()) {
    notice(Notice::remark("tracepoint-repeated",
                          "{}:{} was recorded more than once; the repeats fire only event:::",
                          format.group, format.name));
    return;
  }
  route.syscall = syscalls_.find(format);
  route.task = tasks_.find(format);
  route.system = system_.find(format);
  route.least_payload = format.fixed_size();
}

bool SampleRouter::discover(const ProbeName& pattern) {
  counters_.discover(pattern);
  return system_.may_yet_offer(pattern);
}

void SampleRouter::start(ProbeFilter& filter) {
  filter_ = &filter;
  writer_.emplace(filter);
  tracker_.start(filter);
  syscalls_.start(filter);
  system_.start(filter);
  for (const Notice& difference : counters_.start(filter)) {
    notice(difference);
  }
  if (profile_) {
    profile_->start(filter);
  }
  for (std::size_t index = 0; index < routes_.size(); ++index) {
    if (!description_->events[index].is_dummy()) {
      plan_route(static_cast<EventIndex>(index), routes_[index]);
      note_coverage(description_->events[index], routes_[index]);
    }
  }
  plan_stacks();
  are_calls_bare_ = filter.plan().order != EventOrder::serial && !calls_have_columns();
  note_caveats();
}

void SampleRouter::plan_stacks() {
  stacks_.start(filter_->plan());
  tracker_.set_circumstances(stacks_.is_wanted() ? &stacks_ : nullptr);
  if (stacks_.stack_columns() == 0) {
    return;
  }
  const auto wants_stacks = [&](const char* name) {
    const std::optional<ProbeId> probe = context_.catalogue.find({"sched", "vmlinux", "", name});
    return probe && ((*filter_)[*probe].columns & stacks_.stack_columns()) != 0;
  };
  const bool wants_departures = std::ranges::any_of(
      std::array{"on-cpu", "off-cpu", "sleep", "preempt", "dequeue"}, wants_stacks);
  for (std::size_t index = 0; index < routes_.size(); ++index) {
    Route& route = routes_[index];
    route.needs_stacks = true;
    route.is_departure = (wants_departures || wants_stacks("enqueue")) &&
                         marks_departures(description_->events[index], *description_);
    route.is_always_needed |= route.is_departure;
  }
  if (wants_departures && std::ranges::none_of(routes_, &Route::is_departure) &&
      !filter_->plan().open_column) {
    notice(Notice::remark(
        "no-switch-stacks",
        "its switches have no stacks; record with `perf record -g -e sched:sched_switch`"));
  }
}

bool SampleRouter::calls_have_columns() const {
  for (ProbeId probe = 0; probe < context_.catalogue.size(); ++probe) {
    // ERROR reads some fields of the firing that it interrupts.
    if ((*filter_)[probe].columns != 0 &&
        (probe == error_probe || context_.catalogue[probe].name.provider == "syscall")) {
      return true;
    }
  }
  return false;
}

std::vector<Mesh> SampleRouter::meshes() {
  std::vector<Mesh> meshes;
  meshes.reserve(routes_.size());
  for (const Route& route : routes_) {
    if (route.is_always_needed || route.format == nullptr) {
      meshes.emplace_back();
    } else if (route.syscall != nullptr) {
      meshes.push_back(mesh_of_calls(route));
    } else {
      meshes.push_back({.least_payload = route.least_payload,
                        .fates = {{.is_plain = true, .counted = {route.probe}}}});
    }
  }
  return meshes;
}

Mesh SampleRouter::mesh_of_calls(const Route& route) {
  const PayloadField& number = route.syscall->number;
  const std::vector<SyscallTracepoints::PlainCall> calls = syscalls_.plain_calls(*route.syscall);
  if (calls.empty() || (number.size != 4 && number.size != sizeof(Word))) {
    return {};
  }
  Mesh mesh = {.least_payload = route.least_payload,
               .number_mask = ~std::uint64_t{0} >> (64 - (8 * number.size)),
               .number_at = number.offset,
               .first_number = static_cast<std::uint32_t>(calls.front().number),
               .side = route.syscall->is_entry ? QueuedCall::entry : QueuedCall::exit};
  bool may_queue = !route.needs_stacks;
  for (const PayloadField& field :
       are_calls_bare_ ? std::vector<PayloadField>() : syscalls_.plain_values(*route.syscall)) {
    mesh.values_at.push_back(field.offset);
    may_queue &= field.size == sizeof(Word);
  }
  mesh.fates.resize(calls.back().number - calls.front().number + 1);
  for (const SyscallTracepoints::PlainCall& call : calls) {
    Fate& fate = mesh.fates[call.number - calls.front().number];
    fate = {.is_plain = true, .counted = {route.probe}};
    if (call.is_needed) {
      fate.is_plain = may_queue && *call.probe <= std::numeric_limits<std::uint16_t>::max();
      fate.queued_probe = static_cast<std::uint16_t>(*call.probe);
    }
    if (call.probe && (!call.is_needed || are_calls_bare_)) {
      fate.counted.push_back(*call.probe);
    }
  }
  return mesh;
}

std::size_t SampleRouter::fire_calls(std::string_view calls, Time limit, Batch& batch) {
  std::string_view rest = calls;
  do {
    rest.remove_prefix(are_calls_bare_ ? fire_bare_calls(rest, limit, batch)
                                       : fire_first_call(rest, batch));
  } while (!rest.empty() && load<Time>(rest) < limit && !batch.is_full());
  return calls.size() - rest.size();
}

inline std::size_t SampleRouter::fire_first_call(std::string_view calls, Batch& batch) {
  const auto header = load<Sorter::Header>(calls);
  const std::size_t values_at = sizeof header + sizeof(QueuedCall);
  fire(header.time, load<QueuedCall>(calls, sizeof header),
       {calls.data() + values_at, header.size - sizeof(QueuedCall)}, batch);
  return sizeof header + header.size;
}

// The first, and those in the same thread that follow it.
inline std::size_t SampleRouter::fire_bare_calls(std::string_view calls, Time limit, Batch& batch) {
  constexpr std::size_t stride = sizeof(Sorter::Header) + sizeof(QueuedCall);
  const auto time_of = [calls](std::size_t i) { return load<Time>(calls, i * stride); };
  const auto call_at = [calls](std::size_t i) {
    return load<QueuedCall>(calls, (i * stride) + sizeof(Sorter::Header));
  };
  const TaskId task = call_at(0).task;
  const ThreadIdentity thread = tracker_.moment(time_of(0), task, std::nullopt, batch).thread;
  std::size_t count = 1;
  while (count < calls.size() / stride && time_of(count) < limit &&
         call_at(count).task.tid == task.tid && call_at(count).task.pid == task.pid) {
    ++count;
  }
  batch.append_many(
      count, [=](std::size_t i) { return Batch::Firing{call_at(i).probe, time_of(i), thread}; });
  return count * stride;
}

void SampleRouter::queue_with_parts(const Record& sample, EventIndex event,
                                    std::string_view payload, Sorter& sorter,
                                    const Stamp& stamp) const {
  const Route& route = routes_[event];
  const SampleLayout& layout = table_->layout(event);
  QueuedEvent queued = {stamp.task, stamp.cpu, event};
  Measures measures;
  if (route.needs_measures) {
    queued.measures_size = static_cast<std::uint8_t>(layout.measure(sample, measures));
    queued.is_in_user_mode = sample.is_in_user_mode();
  }
  const StackParts stacks = route.needs_stacks ? layout.stack_parts(sample.body) : StackParts();
  const std::size_t size = sizeof queued + queued.measures_size + payload.size();
  char* bytes = sorter.add(stamp.time, size + (route.needs_stacks ? queued_size(stacks) : 0));
  std::memcpy(bytes, &queued, sizeof queued);
  if (route.needs_measures) {
    std::memcpy(bytes + sizeof queued, &measures, queued.measures_size);
  }
  payload.copy(bytes + sizeof queued + queued.measures_size, payload.size());
  if (route.needs_stacks) {
    write_queued(stacks, bytes + size);
  }
}

void SampleRouter::fire_with_stacks(const QueuedEvent& queued, std::string_view rest,
                                    const Moment& moment, Batch& batch) {
  const StackParts parts = take_queued(rest);
  stacks_.enter_sample(description_->events[queued.event], moment, parts,
                       routes_[queued.event].is_departure);
  fire_probes(queued, rest, moment, batch);
  stacks_.leave();
}

// Whether the event was recorded whenever it happened, in all processes, for the whole run.
void SampleRouter::note_coverage(const Event& event, const Route& route) {
  const auto wants = [&](const char* provider) {
    return enables(context_.catalogue, *filter_, {provider, "", "", ""});
  };
  const bool is_used = (*filter_)[route.probe].is_enabled || route.system != nullptr ||
                       (route.syscall != nullptr && wants("syscall")) ||
                       (route.task != nullptr && (wants("sched") || wants("proc")));
  if (is_used && event.attr.type == PERF_TYPE_TRACEPOINT &&
      (event.attr.freq != 0 || event.attr.sample_period > 1)) {
    const EventName name = name_of(event, *description_);
    notice(Notice::gap("tracepoint-sampled",
                       "{}:{} was sampled, so its probes fire for only some of what happened; "
                       "record without -F and -c",
                       name.group, name.name));
  }
  if (is_used && event.attr.type == PERF_TYPE_TRACEPOINT && description_->has_filter) {
    notice(Notice::gap(
        "tracepoint-filtered",
        "it was recorded with --filter, so its probes may fire for only some of what happened"));
  }
  if (event.attr.write_backward != 0) {
    notice(Notice::gap("overwritten",
                       "it was recorded with --overwrite, so it holds only the events that were "
                       "still in the buffers"));
  }
  if (event.attr.inherit == 0 && !tasks_.facts().is_system_wide) {
    notice(Notice::gap("not-inherited",
                       "it does not follow new threads and processes; record without --no-inherit, "
                       "--per-thread and -t"));
  }
}

// What the script asks for and the recording can give only in part.
void SampleRouter::note_caveats() {
  const auto enables_probe = [&](const char* provider, const char* name) {
    return enables(context_.catalogue, *filter_, {provider, "", "", name});
  };
  if (!tasks_.facts().is_system_wide &&
      (enables_probe("sched", "wakeup") || enables_probe("sched", "enqueue"))) {
    notice(Notice::remark(
        "wakeups-missing",
        "it follows chosen tasks, and so lacks most wakeups by timers, devices and other "
        "processes; `perf record -a` has them all"));
  }
  if (!tasks_.facts().is_system_wide && enables_probe("io", "done")) {
    notice(Notice::remark(
        "io-ends-missing",
        "it follows chosen tasks, and so lacks the ends of most I/Os; `perf record -a` has them "
        "all"));
  }
  names_raw_syscalls_ = syscalls_.has_raw() && enables_probe("syscall", "");
  if (names_raw_syscalls_ && !syscall_table_) {
    notice(Notice::remark("calls-by-number", "the system calls of {} are known only by number",
                          description_->machine));
  } else if (names_raw_syscalls_ && description_->machine.empty()) {
    notice(Notice::remark(
        "no-architecture",
        "its architecture is unknown, so system calls are named as on this machine"));
  }
}

void SampleRouter::follow_widths(const Record& record, Time time) {
  if (!names_raw_syscalls_) {
    return;
  }
  const auto pid = load<std::int32_t>(record.body);
  if (record.type == PERF_RECORD_FORK) {
    narrow_.forked(load<std::int32_t>(record.body, sizeof pid), pid, time);
  } else if (const std::optional<std::uint64_t> address = vdso_address(record)) {
    const std::string& machine = description_->machine;
    const bool is_narrow = *address >> 32 == 0 && (machine == "x86_64" || machine == "aarch64");
    if (is_narrow && !narrow_.has_any()) {
      syscalls_.add_narrow_calls(
          SyscallTable::for_machine(machine == "x86_64" ? "i686" : "arm").value());
    }
    narrow_.executed(pid, time, is_narrow);
  }
}

void SampleRouter::plan_route(EventIndex index, Route& route) {
  const SampleLayout& layout = table_->layout(index);
  route.measure_columns.bind_names(route.measure_fields, *filter_, route.probe);
  route.payload_columns.bind_names(payload_fields(route.format), *filter_, route.probe);
  if (route.format != nullptr) {
    route.payload_columns.bind_positions(route.format->fields, *filter_, route.probe);
  } else {
    route.measure_columns.bind_positions(program_counter_fields(layout.has(PERF_SAMPLE_IP)),
                                         *filter_, route.probe);
  }

  const bool is_profiled = route.is_time && (*filter_)[profile_->probe()].is_enabled;
  const bool is_counted = is_profiled || counters_.is_needed(index);
  if (route.system != nullptr && !route.system->is_needed) {
    route.system = nullptr;
  }
  const bool is_followed = route.task != nullptr || route.system != nullptr;
  route.is_always_needed = (*filter_)[route.probe].is_enabled || is_counted || is_followed;
  route.needs_measures = is_counted || !route.measure_columns.empty();
  if (is_followed || !route.payload_columns.empty()) {
    route.needed_payload = std::string_view::npos;
  } else if (route.syscall != nullptr) {
    route.needed_payload = route.syscall->needed_size;
  }

  const CapturePlan& plan = filter_->plan();
  if (!layout.has(PERF_SAMPLE_TID) && (plan.reads_ids || plan.reads_execname)) {
    notice(Notice::remark(
        "no-thread-ids",
        "some samples do not say which thread they are from; their pid and tid are -1"));
  }
}

void SampleRouter::fire_task(const Route& route, std::string_view payload, const Moment& moment,
                             Batch& batch) {
  // A sample has the ids that perf saw, but a payload has those of the first pid namespace.
  const TaskTracepoints::Fields fields = {*route.format, payload};
  const std::int32_t tid = moment.thread.tid;
  if (const std::int32_t outer = fields.integer("common_pid").value_or(tid);
      tid > 0 && outer != tid) [[unlikely]] {
    tasks_.learn_id(outer, tid);
    if (!std::exchange(has_seen_namespace_, true)) {
      notice(Notice::remark("pid-namespace",
                            "it was recorded in a pid namespace: the ids in the fields of event::: "
                            "are the host's, and do not match pid and tid"));
    }
  }
  const bool lacked_ids = tasks_.lacks_ids();
  tasks_.fire(*route.task, payload, moment, batch);
  if (tasks_.lacks_ids() != lacked_ids &&
      (enables(context_.catalogue, *filter_, {"sched", "", "", ""}) ||
       enables(context_.catalogue, *filter_, {"proc", "", "", "signal-send"}))) {
    notice(Notice::gap("outer-ids",
                       "a task that is woken, run or signalled before it has an event of its own "
                       "is known only by the host's id; record outside the pid namespace"));
  }
}

void SampleRouter::fire_counter(const QueuedEvent& queued, std::string_view measures,
                                const Moment& moment, Batch& batch) {
  if (counters_.is_needed(queued.event)) {
    counters_.fire(queued, measures, moment, batch);
  }
  if (!routes_[queued.event].is_time) {
    return;
  }
  std::optional<Word> pc;
  if (!measures.empty() && table_->layout(queued.event).has(PERF_SAMPLE_IP)) {
    pc = load<Word>(measures, offsetof(Measures, ip));
  }
  profile_->sampled(moment, pc, !queued.is_in_user_mode, batch);
}

}  // namespace dtq::perf
