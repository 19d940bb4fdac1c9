#include "runtime/trace/formats/ctf/message_decoder.h"

#include "runtime/trace/formats/kernel/event_text.h"
#include "runtime/trace/formats/kernel/frames.h"
#include "runtime/trace/formats/kernel/scanning.h"

namespace dtq::ctf {
namespace {

using namespace kernel;

std::optional<std::int32_t> find_either_id(std::span<const Value> values, std::string_view name,
                                           std::string_view other) {
  const std::optional<std::int32_t> id = find_id(values, name);
  return id ? id : find_id(values, other);
}

// From the contexts callstack-kernel and callstack-user, which hold bare addresses.
std::optional<std::string> stack_in(std::span<const Value> context, std::string_view name) {
  std::optional<std::string> stack;
  for (const Value& value : context) {
    std::string_view rest = value.name;
    const bool is_length = take(rest, "_");
    if (!take(rest, name)) {
      continue;
    }
    stack = stack.value_or("");
    // -1 marks a stack that was cut.
    if (!is_length && value.number && *value.number != -1) {
      append_frame(*stack, "", "", static_cast<std::uint64_t>(*value.number));
    }
  }
  return stack;
}

}  // namespace

void MessageDecoder::take(const bt_message* message) {
  const bt_message_type type = bt_->message_get_type(message);
  std::uint64_t count = 0;
  if (type == BT_MESSAGE_TYPE_EVENT) {
    take_event(message);
  } else if (type == BT_MESSAGE_TYPE_DISCARDED_EVENTS) {
    const bool is_counted = bt_->message_discarded_events_get_count(message, &count) ==
                            BT_PROPERTY_AVAILABILITY_AVAILABLE;
    sender_->report_loss(Loss::events_lost, "the tracer's buffer was full", is_counted ? count : 0);
  } else if (type == BT_MESSAGE_TYPE_DISCARDED_PACKETS) {
    sender_->report_loss(Loss::events_lost, "whole packets were overwritten or are missing", 0);
  }
}

const bt_value* MessageDecoder::environment(const bt_event* event, const char* name) const {
  const bt_trace* trace = bt_->stream_borrow_trace_const(bt_->event_borrow_stream_const(event));
  return bt_->trace_borrow_environment_entry_value_by_name_const(trace, name);
}

std::string MessageDecoder::environment_text(const bt_event* event, const char* name) const {
  const bt_value* value = environment(event, name);
  const bool is_text = value != nullptr && bt_->value_get_type(value) == BT_VALUE_TYPE_STRING;
  return is_text ? bt_->value_string_get(value) : "";
}

const MessageDecoder::Class& MessageDecoder::class_of(const bt_event* event) {
  const bt_event_class* key = bt_->event_borrow_class_const(event);
  const auto [entry, is_new] = classes_.try_emplace(key);
  Class& type = entry->second;
  if (!is_new) {
    return type;
  }
  const char* given_name = bt_->event_class_get_name(key);
  type = {.kind = static_cast<std::uint32_t>(2 * classes_.size()),
          .name = given_name != nullptr ? given_name : "unnamed",
          .is_from_kernel = environment_text(event, "tracer_name") == "lttng-modules",
          .process_name = environment_text(event, "procname")};
  const bt_value* pid = environment(event, "vpid");
  if (pid != nullptr && bt_->value_get_type(pid) == BT_VALUE_TYPE_SIGNED_INTEGER) {
    type.pid = static_cast<std::int32_t>(bt_->value_integer_signed_get(pid));
  }

  std::string_view name = type.name;
  std::string_view group = contains(name, ":") ? take_until(name, ":") : "";
  if (type.is_from_kernel && group.empty()) {
    type.kernel_name = kernel_name_of(name);
    group = type.kernel_name ? type.kernel_name->group : group_of(name);
  }
  sender_->name_kind(type.kind, group, name, kernel::Role::event_only);
  if (type.kernel_name) {
    sender_->name_kind(type.kind + 1, group, type.kernel_name->name, kernel::Role::provider_only);
  }
  return type;
}

// `timestamp` is the value of the first event's clock, which for LTTng is the monotonic one.
void MessageDecoder::begin_trace(const bt_message* message, const bt_clock_class* clock) {
  std::int64_t base = 0;
  if (clock != nullptr && bt_->clock_class_cycles_to_ns_from_origin(clock, 0, &base) !=
                              BT_CLOCK_CLASS_CYCLES_TO_NS_FROM_ORIGIN_STATUS_OK) {
    base = 0;
  }
  base_ = base;
  const bool is_dated = clock != nullptr && bt_->clock_class_origin_is_unix_epoch(clock) != 0;
  sender_->set_facts(environment_text(bt_->message_event_borrow_event_const(message), "machine"),
                     is_dated ? base_ : std::nullopt, clock != nullptr);
}

std::optional<Time> MessageDecoder::time_of(const bt_message* message) {
  const bt_clock_class* clock =
      bt_->message_event_borrow_stream_class_default_clock_class_const(message);
  if (!base_) {
    begin_trace(message, clock);
  }
  if (clock == nullptr) {
    return 0;
  }
  std::int64_t time = 0;
  if (bt_->clock_snapshot_get_ns_from_origin(
          bt_->message_event_borrow_default_clock_snapshot_const(message), &time) !=
          BT_CLOCK_SNAPSHOT_GET_NS_FROM_ORIGIN_STATUS_OK ||
      time < *base_) {
    return std::nullopt;
  }
  return static_cast<Time>(time) - static_cast<Time>(*base_);
}

// Without contexts, the kernel's switches tell who was running.
void MessageDecoder::find_task(const Class& type, std::span<const Value> context, Event& event) {
  const std::optional<std::int32_t> tid = find_either_id(context, "tid", "vtid");
  std::optional<std::int32_t> pid = find_either_id(context, "pid", "vpid");
  pid = pid ? pid : type.pid;
  event.cpu = find_id(context, "cpu_id");
  event.task = {pid.value_or(unknown_id), tid.value_or(running_task)};
  if (!tid && pid && !type.is_from_kernel) {
    event.task.tid = *pid;
    if (!std::exchange(has_told_of_threads_, true)) {
      sender_->notice(Notice::remark(
          "no-thread-ids",
          "without the context `vtid`, all of a process's events count as those of its first "
          "thread"));
    }
  } else if (!tid) {
    event.task.pid = unknown_id;
  }
  const Value* name = find_value(context, "procname");
  event.has_exact_name = name != nullptr;
  event.task_name = name != nullptr ? name->text : type.process_name;
}

void MessageDecoder::tell_of_tasks(const Class& type, std::span<const Value> payload, Event event) {
  const auto task_in = [&](std::string_view pid, std::string_view tid) {
    return TaskId{find_id(payload, pid).value_or(unknown_id),
                  find_id(payload, tid).value_or(unknown_id)};
  };
  const bool is_fork = type.name == "sched_process_fork";
  if (!is_fork && type.name != "lttng_statedump_process_state") {
    return;
  }
  const Value* name = find_value(payload, is_fork ? "parent_comm" : "name");
  event.task = is_fork ? task_in("parent_pid", "parent_tid") : task_in("pid", "tid");
  event.task_name = name != nullptr ? name->text : "";
  event.has_exact_name = true;
  if (is_fork) {
    sender_->add(event, TaskRecord{TaskRecord::Type::forked, task_in("child_pid", "child_tid")});
  } else if (event.task.tid > 0 && find_id(payload, "ppid")) {
    sender_->add(event, TaskRecord{TaskRecord::Type::found, task_in("ppid", "")});
  }
}

void MessageDecoder::take_event(const bt_message* message) {
  const std::optional<Time> time = time_of(message);
  if (!time) {
    sender_->report_loss(Loss::records_damaged, "a time that cannot be right", 1);
    return;
  }
  const bt_event* source = bt_->message_event_borrow_event_const(message);
  const Class& type = class_of(source);
  fields_.clear();
  fields_.add(bt_->event_borrow_payload_field_const(source), false);
  const std::size_t payload_size = fields_.all().size();
  fields_.add(bt_->event_borrow_specific_context_field_const(source), true);
  fields_.add(bt_->event_borrow_common_context_field_const(source), true);
  const bt_stream_class* stream =
      bt_->stream_borrow_class_const(bt_->event_borrow_stream_const(source));
  if (bt_->stream_class_supports_packets(stream) != 0) {
    fields_.add(bt_->packet_borrow_context_field_const(bt_->event_borrow_packet_const(source)),
                true);
  }
  const std::span<const Value> payload = fields_.all().first(payload_size);
  const std::span<const Value> context = fields_.all().subspan(payload_size);

  const std::optional<std::string> stack = stack_in(context, "callstack_kernel");
  const std::optional<std::string> user_stack = stack_in(context, "callstack_user");
  Event event = {.time = *time, .stack = stack, .user_stack = user_stack};
  find_task(type, context, event);
  sender_->add(type.kind, event, fields_.all());
  if (type.kernel_name) {
    sender_->add(type.kind + 1, event, kernel_fields_.translate(*type.kernel_name, payload));
  } else if (type.is_from_kernel) {
    tell_of_tasks(type, payload, event);
  }
}

}  // namespace dtq::ctf
