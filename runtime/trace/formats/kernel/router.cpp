#include "runtime/trace/formats/kernel/router.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "runtime/abi/stack_text.h"

namespace dtq::kernel {
namespace {

using Record = TaskRecord::Type;
using Formats = TaskTracepoints::Formats;

std::vector<const TracepointFormat*> formats_for_providers(const EventStore& store) {
  std::vector<const TracepointFormat*> formats;
  for (const Kind& kind : store.kinds()) {
    if (kind.version != 0 && (kind.role == Role::tracepoint || kind.role == Role::provider_only)) {
      formats.push_back(&kind.format);
    }
  }
  return formats;
}

bool has(Formats formats, std::string_view name) {
  return std::ranges::count(formats, name, &TracepointFormat::name) != 0;
}

TaskFacts told_by_records(const TraceFacts& facts) {
  const auto has_record = [&](Record type) {
    return facts.task_records.test(static_cast<std::size_t>(type));
  };
  return {.forks = has_record(Record::forked),
          .execs = has_record(Record::executed),
          .exits = has_record(Record::exited),
          .switches_out = has_record(Record::preempted) || has_record(Record::slept),
          .switches_in = has_record(Record::switched_in),
          .is_system_wide = facts.is_system_wide};
}

Signature context_of(EventStore& store) {
  const TraceFacts& facts = store.facts();
  const bool has_vtimestamp =
      facts.has_timestamps &&
      TaskTracepoints::allow_vtimestamp(formats_for_providers(store), told_by_records(facts));
  Signature signature = RowWriter::context(facts.has_cpu, has_vtimestamp);
  if (facts.has_stacks) {
    signature.fields.push_back({"stack", FieldType::string});
  }
  if (facts.has_user_stacks) {
    signature.fields.push_back({"ustack", FieldType::string});
  }
  return signature;
}

}  // namespace

Router::Router(EventStore& store, const SourceContext& context)
    : store_(&store),
      context_(context),
      signature_(context_of(store)),
      tracker_(context.catalogue, context.strings, signature_),
      finder_(tracker_, store.census(), context.strings),
      spans_(context.catalogue, context.strings) {
  refresh();
}

void Router::refresh() {
  spans_.offer(store_->marker_names());
  if (version_ == store_->version() && facts_ == store_->facts()) {
    return;
  }
  version_ = store_->version();
  facts_ = store_->facts();
  const std::vector<const TracepointFormat*> formats = formats_for_providers(*store_);
  choose_tasks(formats);
  syscalls_.emplace(context_.catalogue, formats, facts_->machine, signature_);
  samples_.emplace(context_.catalogue, store_->kinds(), signature_);
  if (filter_ != nullptr) {
    syscalls_->start(*filter_);
    samples_->start(*filter_);
  }
  choose_system(formats);
  routes_.resize(store_->kinds().size());
  for (const Kind& kind : store_->kinds()) {
    refresh_route(kind);
  }
}

void Router::choose_tasks(Formats formats) {
  const TaskFinder::Evidence evidence = {has(formats, "task_rename"),
                                         has(formats, "sched_process_exec"),
                                         has(formats, "sched_switch"), facts_->is_system_wide};
  finder_.set_evidence(evidence);
  TaskFacts told = told_by_records(*facts_);
  // The finder then names a task at its exec.
  told.names = !evidence.has_renames;
  tasks_.emplace(formats, told, tracker_);
  tracker_.offer(tasks_->facts());
}

// These providers remember what has begun, so they are replaced only for the sake of a tracepoint
// that they would not have had.
void Router::choose_system(Formats formats) {
  const SystemFacts facts = {.is_system_wide = facts_->is_system_wide,
                             .faults = samples_->tells_faults()};
  auto fresh = std::make_unique<SystemTracepoints>(context_.catalogue, formats, facts, signature_);
  const auto format_of = &SystemTracepoints::Tracepoint::format;
  if (filter_ != nullptr &&
      std::ranges::equal(fresh->chosen(), system_->chosen(), {}, format_of, format_of) &&
      std::ranges::all_of(store_->kinds(), [&](const Kind& kind) {
        return fresh->find(kind.format) == nullptr || routes_[kind.index].version == kind.version;
      })) {
    return;
  }
  system_ = std::move(fresh);
  if (filter_ != nullptr) {
    system_->start(*filter_);
  }
}

void Router::refresh_route(const Kind& kind) {
  Route& route = routes_[kind.index];
  route.syscall = syscalls_->find(kind);
  route.task = tasks_->find(kind.format);
  route.system = system_->find(kind.format);
  if (std::exchange(route.version, kind.version) == kind.version ||
      kind.role == Role::provider_only) {
    return;
  }
  if (!route.probe) {
    route.probe.emplace(context_.catalogue, kind);
  }
  route.probe->describe(signature_);
  if (filter_ != nullptr) {
    route.probe->plan(*filter_);
  }
}

void Router::start(ProbeFilter& filter) {
  refresh();
  store_->fix_types();
  filter_ = &filter;
  writer_.emplace(filter);
  const auto column_of = [&](std::string_view name) {
    return signature_.find(name) != nullptr ? filter.plan().string_column(name) : Column();
  };
  stack_ = column_of("stack");
  user_stack_ = column_of("ustack");
  tracker_.start(filter);
  tracker_.set_circumstances(stack_ || user_stack_ ? this : nullptr);
  syscalls_->start(filter);
  samples_->start(filter);
  system_->start(filter);
  spans_.start(filter);
  for (Route& route : routes_) {
    if (route.probe) {
      route.probe->plan(filter);
    }
  }
}

void Router::describe(const Moment& moment, const ProbeFilter::Wanted& wanted, Batch& batch) {
  const auto set = [&](Column column, std::optional<std::string_view> stack) {
    if ((wanted.columns & column.mask()) != 0) {
      batch.set_string(column, stack && moment.thread.tid == event_tid_ ? *stack : unknown_frame);
    }
  };
  set(stack_, event_->stack);
  set(user_stack_, event_->user_stack);
}

void Router::fire(const EventStore::Stored& stored, Batch& batch) {
  event_ = &stored.event;
  if (stored.kind == nullptr) [[unlikely]] {
    fire_task_record(stored, batch);
    return;
  }
  const Kind& kind = *stored.kind;
  const Route& route = routes_[kind.index];
  const bool tells_of_tasks =
      stored.event.is_whole && (route.task != nullptr || !kind.mentions.empty());
  const Moment moment = tells_of_tasks ? finder_.find(stored.event, kind, stored.payload, batch)
                                       : finder_.find(stored.event, batch);
  event_tid_ = moment.thread.tid;
  if (route.probe && writer_->fire(route.probe->id(), moment, batch)) {
    route.probe->set(stored.payload, batch);
    if (kind.role == Role::sample) {
      samples_->set_program_counters(stored, batch);
    }
  }
  fire_providers(route, stored, moment, batch);
}

void Router::fire_providers(const Route& route, const EventStore::Stored& stored,
                            const Moment& moment, Batch& batch) {
  if (stored.kind->role == Role::sample) {
    remember_symbol(stored, moment);
    samples_->fire(stored, moment, batch);
    return;
  }
  if (const std::optional<PayloadField>& marker = stored.kind->marker) {
    spans_.fire(marker->text(stored.payload).value_or(""), moment, batch);
    return;
  }
  const bool is_for_system = route.system != nullptr && route.system->is_needed;
  if (!stored.event.is_whole && (route.syscall || route.task != nullptr || is_for_system)) {
    store_->report_loss(
        Loss::records_damaged, "",
        fmt::format("a {} without all its fields fired only event:::", stored.kind->format.name));
    return;
  }
  if (is_for_system) {
    SystemTracepoints::fire(*route.system, stored.payload, moment, batch);
  }
  if (route.syscall) {
    syscalls_->fire(*route.syscall, stored.payload, moment, batch);
  } else if (route.task != nullptr) {
    tasks_->fire(*route.task, stored.payload, moment, batch);
  }
}

void Router::fire_task_record(const EventStore::Stored& stored, Batch& batch) {
  TaskRecord record = {};
  stored.payload.copy(reinterpret_cast<char*>(&record), sizeof record);
  if (record.type == Record::executed) {
    tracker_.claim_first_tid(stored.event.task.pid, stored.event.time, batch);
  }
  const Moment moment = finder_.find(stored.event, batch);
  event_tid_ = moment.thread.tid;
  const bool is_switch = record.type >= Record::switched_in;
  if ((is_switch && tasks_->tells_switches()) ||
      (record.type == Record::executed && tasks_->tells_execs())) {
    return;
  }
  switch (record.type) {
    case Record::named:
      break;
    case Record::found:
      tracker_.found(moment, record.other.pid);
      break;
    case Record::forked:
      tracker_.forked(moment, record.other, batch);
      break;
    case Record::executed:
      tracker_.exec_ended(moment, std::nullopt, batch);
      break;
    case Record::exited:
      tracker_.exited(moment, batch);
      break;
    case Record::switched_in:
      tracker_.switched_in(moment, std::nullopt, batch);
      break;
    case Record::preempted:
      tracker_.switched_out(moment, TaskTracker::Departure::preempted, {}, {}, batch);
      break;
    case Record::slept:
      tracker_.switched_out(moment, TaskTracker::Departure::asleep, {}, {}, batch);
      break;
  }
}

void Router::remember_symbol(const EventStore::Stored& stored, const Moment& moment) {
  if (!filter_->plan().reads_symbols || stored.event.sampled_frame.empty()) {
    return;
  }
  symbols_.add(moment.time, moment.thread,
               stored.event.is_in_kernel ? AddressSpace::kernel : AddressSpace::user,
               static_cast<std::uint64_t>(measure_of(stored, "ip").value_or(0)),
               stored.event.sampled_frame);
}

Symbol Router::find_symbol(const Row& row, AddressSpace space, std::uint64_t address) const {
  const Symbol* symbol = symbols_.find(row, space, address);
  if (symbol == nullptr && space == AddressSpace::kernel) {
    symbol = store_->find_kernel_symbol(address);
  }
  return symbol != nullptr ? *symbol : Symbol{.offset = address};
}

bool Router::enables(const ProbeName& pattern) const {
  for (ProbeId probe = 0; probe < context_.catalogue.size(); ++probe) {
    if ((*filter_)[probe].is_enabled && pattern_matches(pattern, context_.catalogue[probe].name)) {
      return true;
    }
  }
  return false;
}

void Router::note_unpaired_spans() {
  if (spans_.has_unpaired() && enables({"span", "", "", ""})) {
    store_->notice(Notice::remark(
        "spans-reach-beyond",
        "some spans reach beyond it; one that began before it fires no probe, and one that ends "
        "after it fires only the first"));
  }
}

void Router::note_caveats() {
  if (finder_.has_guessed_pid() &&
      (filter_->plan().reads_ids || enables({"proc", "", "", "exit"}))) {
    store_->notice(Notice::remark(
        "no-process-ids",
        "it does not tell the process of every thread; such a thread counts as a process of its "
        "own, with its tid as pid"));
  }
  if (!facts_->is_system_wide && enables({"sched", "", "", "wakeup"})) {
    store_->notice(Notice::remark(
        "wakeups-missing",
        "it seems to follow chosen tasks, and then lacks most wakeups by timers, devices and "
        "other processes"));
  }
  if (!syscalls_->has_raw() || !enables({"syscall", "", "", ""})) {
    return;
  }
  if (!syscalls_->has_names()) {
    store_->notice(Notice::remark(
        "calls-by-number", "the system calls of {} are known only by number", facts_->machine));
  } else if (facts_->machine.empty()) {
    store_->notice(Notice::remark(
        "no-architecture",
        "its architecture is unknown, so system calls are named as on this machine; --arch gives "
        "another"));
  }
}

}  // namespace dtq::kernel
