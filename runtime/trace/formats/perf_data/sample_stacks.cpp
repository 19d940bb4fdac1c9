#include "runtime/trace/formats/perf_data/sample_stacks.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "runtime/abi/stack_text.h"

namespace dtq::perf {
namespace {

// The user's part of the chain is in a later record.
constexpr auto deferred_user_context = static_cast<std::uint64_t>(-640);

struct QueuedSizes {
  std::uint16_t call_chain;
  std::uint16_t registers;
  std::uint16_t copy;
  bool is_narrow;
  bool is_cut;
};

bool has_all(const Event& event, std::uint64_t parts) {
  return (event.attr.sample_type & parts) == parts;
}

bool is_x86(std::string_view machine) {
  return machine.empty() || machine == "x86_64" || machine.ends_with("86");
}

void set_if_listed(Column column, const CpuPlaces& places, std::int32_t cpu, Batch& batch) {
  if (const auto found = column ? places.find(cpu) : places.end(); found != places.end()) {
    batch.set(column, found->second);
  }
}

}  // namespace

bool marks_departures(const Event& event, const Description& description) {
  const TracepointFormat* format = description.format_of(event);
  const bool is_switch = format != nullptr
                             ? format->name == "sched_switch"
                             : event.attr.type == PERF_TYPE_SOFTWARE &&
                                   event.attr.config == PERF_COUNT_SW_CONTEXT_SWITCHES;
  return is_switch && event.attr.freq == 0 && event.attr.sample_period == 1;
}

std::size_t queued_size(const StackParts& parts) {
  return parts.call_chain.size() + parts.registers.size() + parts.copy.size() + sizeof(QueuedSizes);
}

void write_queued(const StackParts& parts, char* bytes) {
  for (const std::string_view part : {parts.call_chain, parts.registers, parts.copy}) {
    bytes += part.copy(bytes, part.size());
  }
  const QueuedSizes sizes = {static_cast<std::uint16_t>(parts.call_chain.size()),
                             static_cast<std::uint16_t>(parts.registers.size()),
                             static_cast<std::uint16_t>(parts.copy.size()), parts.is_narrow,
                             parts.is_cut};
  std::memcpy(bytes, &sizes, sizeof sizes);
}

StackParts take_queued(std::string_view& bytes) {
  const auto take_last = [&](std::size_t size) {
    const std::string_view last = bytes.substr(bytes.size() - size);
    bytes.remove_suffix(size);
    return last;
  };
  const auto sizes = load<QueuedSizes>(take_last(sizeof(QueuedSizes)));
  StackParts parts = {.is_narrow = sizes.is_narrow, .is_cut = sizes.is_cut};
  parts.copy = take_last(sizes.copy);
  parts.registers = take_last(sizes.registers);
  parts.call_chain = take_last(sizes.call_chain);
  return parts;
}

SampleStacks::SampleStacks(const Description& description, TraceReport& report, std::string input)
    : description_(&description),
      report_(&report),
      input_(std::move(input)),
      symbolizer_(symbols::Processes::recorded, report) {}

bool SampleStacks::has_kernel_stack(const Event& event) const {
  return has_all(event, PERF_SAMPLE_CALLCHAIN) && event.attr.exclude_callchain_kernel == 0 &&
         event.attr.exclude_kernel == 0;
}

bool SampleStacks::has_user_chain(const Event& event) const {
  return has_all(event, PERF_SAMPLE_CALLCHAIN) && event.attr.exclude_callchain_user == 0;
}

bool SampleStacks::has_user_copy(const Event& event) const {
  return has_all(event, PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER) &&
         is_x86(description_->machine);
}

Signature SampleStacks::with_fields(Signature signature) const {
  bool has_kernel = false;
  bool has_user = false;
  for (const Event& event : description_->events) {
    has_kernel |= !event.is_dummy() && has_kernel_stack(event);
    has_user |= !event.is_dummy() && (has_user_chain(event) || has_user_copy(event));
  }
  const bool has_cpu = signature.find("cpu") != nullptr;
  const auto add_if = [&](bool is_held, const char* name, FieldType type) {
    if (is_held) {
      signature.fields.push_back({name, type});
    }
  };
  add_if(has_kernel, "stack", FieldType::string);
  add_if(has_user, "ustack", FieldType::string);
  add_if(has_cpu && !description_->cpu_nodes.empty(), "lgrp", FieldType::int64);
  add_if(has_cpu && !description_->cpu_chips.empty(), "chip", FieldType::int64);
  return signature;
}

void SampleStacks::start(const CapturePlan& plan) {
  const Signature held = with_fields({.fields = {{"cpu"}}});
  kernel_column_ = held.find("stack") != nullptr ? plan.string_column("stack") : Column();
  user_column_ = held.find("ustack") != nullptr ? plan.string_column("ustack") : Column();
  node_column_ = held.find("lgrp") != nullptr ? plan.integer_column("lgrp") : Column();
  chip_column_ = held.find("chip") != nullptr ? plan.integer_column("chip") : Column();
}

void SampleStacks::enter_sample(const Event& event, const Moment& moment, const StackParts& parts,
                                bool is_departure) {
  sample_.emplace(&event, moment.thread.slot, moment.thread.pid, moment.time, &parts);
  is_switch_ = is_departure;
  if (!is_departure) {
    return;
  }
  departures_.resize(std::max<std::size_t>(departures_.size(), moment.thread.slot + 1));
  Departure& departure = departures_[moment.thread.slot];
  departure.tid = moment.thread.tid;
  departure.kernel_text = kernel_column_ ? kernel_text() : "";
  departure.user_text = user_column_ ? user_text() : "";
}

void SampleStacks::forget_departure(const Thread& thread) {
  if (thread.slot < departures_.size()) {
    departures_[thread.slot].tid.reset();
  }
}

void SampleStacks::leave() {
  sample_.reset();
  is_switch_ = false;
}

// A chain is the kernel's addresses and then the user's, each after a number that says which.
void SampleStacks::collect_addresses(std::uint64_t context) {
  addresses_.clear();
  is_user_chain_deferred_ = false;
  bool is_in_context = false;
  const std::string_view chain = sample_->parts->call_chain;
  for (std::size_t at = 0; at < chain.size(); at += sizeof(std::uint64_t)) {
    const auto address = load<std::uint64_t>(chain, at);
    if (address >= PERF_CONTEXT_MAX || address == 0) {
      is_in_context = address == context;
      is_user_chain_deferred_ |= address == deferred_user_context;
    } else if (is_in_context) {
      addresses_.push_back(address);
    }
  }
}

KnownChains::Texts& SampleStacks::texts() {
  if (sample_->texts == nullptr) {
    sample_->texts = &chains_.find(sample_->parts->call_chain,
                                   {sample_->event, sample_->pid, symbolizer_.changes()});
  }
  return *sample_->texts;
}

std::string_view SampleStacks::kernel_text() {
  if (!has_kernel_stack(*sample_->event)) {
    return unknown_frame;
  }
  std::optional<std::string>& text = texts().kernel;
  if (!text) {
    collect_addresses(PERF_CONTEXT_KERNEL);
    const bool is_traced = sample_->event->attr.type == PERF_TYPE_TRACEPOINT;
    text = symbolizer_.kernel_stack(
        addresses_, is_traced ? symbols::TakenBy::tracepoint : symbols::TakenBy::sample);
  }
  return *text;
}

std::string_view SampleStacks::user_text() {
  if (has_user_copy(*sample_->event)) {
    if (!sample_->unwound) {
      sample_->unwound = unwind();
    }
    return *sample_->unwound;
  }
  std::optional<std::string>& text = texts().user;
  if (!text) {
    text = name_user_chain();
  }
  return *text;
}

std::string_view SampleStacks::name_user_chain() {
  collect_addresses(PERF_CONTEXT_USER);
  if (is_user_chain_deferred_) {
    report_->add_notice(
        Notice::remark("deferred-stacks",
                       "{}: its user stacks are deferred, and dtq does not read those", input_));
  }
  if (is_user_chain_deferred_ || !has_user_chain(*sample_->event)) {
    return unknown_frame;
  }
  return symbolizer_.user_stack(sample_->pid, sample_->time, addresses_);
}

// A kernel thread has no registers in user mode, and no stack there.
std::string_view SampleStacks::unwind() {
  const StackParts& parts = *sample_->parts;
  if (parts.registers.empty()) {
    return "";
  }
  const std::optional<symbols::Registers> registers = symbols::registers_from_perf(
      sample_->event->attr.sample_regs_user, parts.registers, parts.is_narrow);
  if (!registers) {
    return unknown_frame;
  }
  return symbolizer_.unwind(sample_->pid, sample_->time, *registers, {parts.copy, parts.is_cut});
}

const SampleStacks::Departure* SampleStacks::departure_of(const Thread& thread) const {
  const bool is_known =
      is_switch_ && thread.slot < departures_.size() && departures_[thread.slot].tid == thread.tid;
  return is_known ? &departures_[thread.slot] : nullptr;
}

void SampleStacks::describe(const Moment& moment, const ProbeFilter::Wanted& wanted, Batch& batch) {
  if (moment.cpu) {
    set_if_listed(node_column_, description_->cpu_nodes, *moment.cpu, batch);
    set_if_listed(chip_column_, description_->cpu_chips, *moment.cpu, batch);
  }
  const bool is_sampled = sample_ && sample_->slot == moment.thread.slot;
  const Departure* departure = departure_of(moment.thread);
  if ((wanted.columns & kernel_column_.mask()) != 0) {
    const std::string_view kept = departure != nullptr ? departure->kernel_text : unknown_frame;
    batch.set_string(kernel_column_, is_sampled ? kernel_text() : kept);
  }
  if ((wanted.columns & user_column_.mask()) != 0) {
    const std::string_view kept = departure != nullptr ? departure->user_text : unknown_frame;
    batch.set_string(user_column_, is_sampled ? user_text() : kept);
  }
}

}  // namespace dtq::perf
