#include "runtime/trace/formats/kernel/event_store.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "runtime/base/error.h"

namespace dtq::kernel {
namespace {

// How many events of other CPUs may come between an event and its stack.
constexpr std::size_t recent_events = 512;
constexpr std::uint16_t task_record_kind = 0xffff;
constexpr std::size_t max_name = 0xff;

constexpr std::uint8_t has_cpu = 0x01;
constexpr std::uint8_t has_exact_name = 0x02;
constexpr std::uint8_t is_whole = 0x04;
constexpr std::uint8_t is_in_kernel = 0x08;
constexpr std::uint8_t has_stack = 0x10;
constexpr std::uint8_t has_user_stack = 0x20;
constexpr std::uint8_t is_stack_entry = 0x40;

std::uint8_t flags_of(const Event& event) {
  return (event.cpu ? has_cpu : 0) | (event.has_exact_name ? has_exact_name : 0) |
         (event.is_whole ? is_whole : 0) | (event.is_in_kernel ? is_in_kernel : 0) |
         (event.stack || event.user_stack ? is_stack_entry : 0);
}

std::string_view take_bytes(std::string_view& bytes, std::size_t count) {
  const std::string_view taken = bytes.substr(0, count);
  bytes.remove_prefix(count);
  return taken;
}

}  // namespace

EventStore::EventStore(std::string input, std::size_t memory_limit, TraceReport& report)
    : input_(std::move(input)), report_(&report), recent_(recent_events), sorter_(memory_limit) {}

Kind& EventStore::add_kind(TracepointFormat format, Role role) {
  if (kinds_.size() == max_kinds) {
    throw Error(fmt::format("{} has more than {} kinds of event, which is more than dtq reads",
                            input_, max_kinds));
  }
  Kind& kind =
      kinds_.emplace_back(Kind{static_cast<std::uint16_t>(kinds_.size()), role, std::move(format)});
  kind.fixed_size = kind.format.fixed_size();
  return kind;
}

Kind& EventStore::declare(TracepointFormat format) {
  return add_kind(std::move(format), Role::tracepoint);
}

Kind& EventStore::kind(std::string_view group, std::string_view name, Role role) {
  Kind*& kind = learned_kinds_[{std::string(group), std::string(name), role}];
  if (kind == nullptr) {
    kind = &add_kind({std::string(group), std::string(name)}, role);
    kind->learned.emplace();
    if (has_fixed_types_) {
      kind->learned->fix_types();
    }
  }
  return *kind;
}

void EventStore::fix_types() {
  has_fixed_types_ = true;
  for (Kind& kind : kinds_) {
    if (kind.learned) {
      kind.learned->fix_types();
    }
  }
}

void EventStore::note_change(Kind& kind) {
  ++kind.version;
  ++version_;
  if (kind.role != Role::event_only) {
    kind.mentions = mentions_in(kind.format);
  }
  const PayloadField* text = kind.format.find("buf");
  if (kind.format.group == "ftrace" && text != nullptr && text->is_text()) {
    kind.marker = *text;
  }
}

void EventStore::add(Kind& kind, const Event& event, std::span<const Value> values) {
  const LearnedFormat::Outcome outcome = kind.learned->pack(values, kind.format, packed_);
  if (outcome.has_changed) {
    note_change(kind);
  }
  if (outcome.is_partial) {
    notice(Notice::remark("fields-left-out",
                          "`{}` has over {} fields or {} KiB of text; the rest of them are missing",
                          kind.format.name, LearnedFormat::max_fields,
                          LearnedFormat::max_text >> 10));
  }
  add(kind, event, std::string_view(packed_));
}

void EventStore::add(Kind& kind, const Event& event, std::string_view payload) {
  if (kind.version == 0) [[unlikely]] {
    note_change(kind);
  }
  Event checked = event;
  checked.is_whole = event.is_whole && payload.size() >= kind.fixed_size;
  if (checked.is_whole) {
    note_tasks(kind, event, payload);
  }
  if (kind.marker) [[unlikely]] {
    marker_names_.note(kind.marker->text(payload).value_or(""));
  }
  hold(kind.index, checked, payload);
}

void EventStore::add(const Event& event, const TaskRecord& record) {
  facts_.task_records.set(static_cast<std::size_t>(record.type));
  if (record.type == TaskRecord::Type::found) {
    census_.note_name(event.task.tid, event.task_name);
  }
  census_.note_process(record.other);
  hold(task_record_kind, event, {reinterpret_cast<const char*>(&record), sizeof record});
}

void EventStore::note_tasks(const Kind& kind, const Event& event, std::string_view payload) {
  for (const auto& [tid_field, name_field] : kind.mentions) {
    const auto tid = static_cast<std::int32_t>(*tid_field.integer(payload));
    if (const std::optional<std::string_view> name = name_field.text(payload)) {
      census_.note_name(tid, *name);
    }
    if (event.task.tid == running_task && event.cpu && kind.format.name == "sched_switch") {
      census_.note_running(*event.cpu, tid);
    }
  }
}

void EventStore::hold(std::uint16_t kind, const Event& event, std::string_view payload) {
  if (event_count_ - settled_count_ == recent_events) {
    settle_oldest();
  }
  census_.note_process(event.task);
  facts_.has_cpu |= event.cpu.has_value();
  const std::string_view name = event.task_name.substr(0, max_name);
  Recent& recent = recent_[event_count_++ % recent_events];
  recent.time = event.time;
  recent.header = {.task = event.task,
                   .cpu = event.cpu.value_or(0),
                   .payload_size = static_cast<std::uint32_t>(payload.size()),
                   .frame_size = static_cast<std::uint32_t>(event.sampled_frame.size()),
                   .stack_size = 0,
                   .kind = kind,
                   .name_size = static_cast<std::uint8_t>(name.size()),
                   .flags = flags_of(event)};
  recent.bytes.clear();
  recent.bytes.append(name);
  recent.bytes.append(event.sampled_frame);
  recent.bytes.append(payload);
  recent.stack.clear();
  recent.user_stack.clear();
  set_stacks(recent, event);
}

void EventStore::set_stacks(Recent& recent, const Event& event) {
  if (event.stack) {
    facts_.has_stacks = true;
    recent.header.flags |= has_stack;
    recent.stack = *event.stack;
  }
  if (event.user_stack) {
    facts_.has_user_stacks = true;
    recent.header.flags |= has_user_stack;
    recent.user_stack = *event.user_stack;
  }
}

// An interrupt's event and stack may come between another event and its stack.
void EventStore::attach_stacks(const Event& entry) {
  const std::uint8_t passed_over = is_stack_entry | (entry.stack ? has_stack : has_user_stack);
  for (std::uint64_t number = event_count_; number > settled_count_; --number) {
    Recent& recent = recent_[(number - 1) % recent_events];
    if (recent.header.cpu == entry.cpu.value_or(0) && recent.header.task.tid == entry.task.tid &&
        (recent.header.flags & passed_over) == 0) {
      set_stacks(recent, entry);
      return;
    }
  }
}

void EventStore::settle_oldest() {
  Recent& recent = recent_[settled_count_++ % recent_events];
  recent.header.stack_size = static_cast<std::uint32_t>(recent.stack.size());
  settling_.clear();
  settling_.append_plain(recent.header);
  settling_.append(recent.bytes.bytes());
  settling_.append(recent.stack);
  settling_.append(recent.user_stack);
  settled_bytes_ += settling_.size();
  if (!sorter_.add({recent.time}, settling_.bytes())) {
    report_loss(Loss::events_out_of_order, fmt::format("event {}", settled_count_),
                "it came down the pipe after later events had fired; a file would be sorted");
  }
}

void EventStore::settle(std::size_t kept) {
  while (event_count_ - settled_count_ > kept) {
    settle_oldest();
  }
}

std::optional<EventStore::Stored> EventStore::take() {
  const std::optional<SpillingSorter::Event> taken = sorter_.take();
  if (!taken) {
    return std::nullopt;
  }
  std::string_view bytes = taken->bytes;
  Header header;
  take_bytes(bytes, sizeof header).copy(reinterpret_cast<char*>(&header), sizeof header);
  const auto has = [&](std::uint8_t flag) { return (header.flags & flag) != 0; };
  Event event = {.time = taken->key.time,
                 .task = header.task,
                 .cpu = has(has_cpu) ? std::optional(header.cpu) : std::nullopt,
                 .task_name = take_bytes(bytes, header.name_size),
                 .has_exact_name = has(has_exact_name),
                 .is_whole = has(is_whole),
                 .sampled_frame = take_bytes(bytes, header.frame_size),
                 .is_in_kernel = has(is_in_kernel)};
  std::string_view payload = take_bytes(bytes, header.payload_size);
  if (has(has_stack)) {
    event.stack = take_bytes(bytes, header.stack_size);
  }
  if (has(has_user_stack)) {
    event.user_stack = bytes;
  }
  const Kind* kind = header.kind == task_record_kind ? nullptr : &kinds_[header.kind];
  if (kind != nullptr && kind->learned) {
    payload = kind->learned->widen(payload, widened_);
  }
  return Stored{kind, event, payload};
}

void EventStore::name_address(std::uint64_t address, Symbol symbol) {
  kernel_symbols_[address] = std::move(symbol);
}

const Symbol* EventStore::find_kernel_symbol(std::uint64_t address) const {
  const auto found = kernel_symbols_.find(address);
  return found == kernel_symbols_.end() ? nullptr : &found->second;
}

void EventStore::report_loss(Loss kind, std::string_view place, std::string_view cause,
                             std::uint64_t count) {
  report_->add_loss(kind, input_, place, cause, count);
}

void EventStore::notice(const Notice& notice) {
  report_->add_notice(notice.about(input_));
}

}  // namespace dtq::kernel
