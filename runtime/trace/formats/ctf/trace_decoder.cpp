#include "runtime/trace/formats/ctf/trace_decoder.h"

#include <boost/unordered/unordered_flat_map.hpp>
#include <fmt/format.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "runtime/abi/catalogue.h"
#include "runtime/base/error.h"
#include "runtime/base/input/scanning.h"
#include "runtime/base/word.h"
#include "runtime/trace/formats/ctf/babeltrace.h"
#include "runtime/trace/formats/ctf/field_values.h"
#include "runtime/trace/formats/ctf/lttng_kernel.h"
#include "runtime/trace/formats/kernel/event_text.h"
#include "runtime/trace/formats/kernel/event_writer.h"
#include "runtime/trace/formats/kernel/learned_format.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/model/event_kinds.h"
#include "runtime/trace/model/notice.h"
#include "runtime/trace/model/trace_report.h"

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

// Turns libbabeltrace2's messages into events.
class MessageDecoder {
 public:
  MessageDecoder(const Babeltrace& bt, Sender& sender) : bt_(&bt), sender_(&sender), fields_(bt) {}

  void take(const bt_message* message) {
    const bt_message_type type = bt_->message_get_type(message);
    std::uint64_t count = 0;
    if (type == BT_MESSAGE_TYPE_EVENT) {
      take_event(message);
    } else if (type == BT_MESSAGE_TYPE_DISCARDED_EVENTS) {
      const bool is_counted = bt_->message_discarded_events_get_count(message, &count) ==
                              BT_PROPERTY_AVAILABILITY_AVAILABLE;
      sender_->report_loss(Loss::events_lost, "the tracer's buffer was full",
                           is_counted ? count : 0);
    } else if (type == BT_MESSAGE_TYPE_DISCARDED_PACKETS) {
      sender_->report_loss(Loss::events_lost, "whole packets were overwritten or are missing", 0);
    }
    sender_->end_record();
  }

 private:
  // What holds for all the events of one class.
  struct Class {
    // Its type, and that of its twin in the kernel's terms.
    std::uint32_t number = 0;
    std::uint32_t twin = 0;
    std::string name = {};
    bool is_from_kernel = false;
    // `perf data convert` puts an event's task among its fields.
    bool is_from_perf = false;
    std::optional<KernelName> kernel_name = {};
    // Where each process has buffers of its own, the trace names it.
    std::optional<std::int32_t> pid = {};
    std::string process_name = {};
  };

  const Class& class_of(const bt_event* event) {
    const bt_event_class* key = bt_->event_borrow_class_const(event);
    const auto [entry, is_new] = classes_.try_emplace(key);
    Class& type = entry->second;
    if (!is_new) {
      return type;
    }
    const char* given_name = bt_->event_class_get_name(key);
    type = {.name = given_name != nullptr ? given_name : "unnamed",
            .is_from_kernel = environment_text(event, "tracer_name") == "lttng-modules",
            .is_from_perf = environment_text(event, "tracer_name") == "perf",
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
    const auto add_type = [&](std::string_view its_name, bool is_twin) {
      EventType added = tracepoint_type({std::string(group), std::string(its_name)});
      added.fires_event = !is_twin;
      added.feeds_providers = is_twin;
      return sender_->writer().add_type(std::move(added));
    };
    type.number = add_type(name, false);
    if (type.kernel_name) {
      type.twin = add_type(type.kernel_name->name, true);
    }
    return type;
  }

  const bt_value* environment(const bt_event* event, const char* name) const {
    const bt_trace* trace = bt_->stream_borrow_trace_const(bt_->event_borrow_stream_const(event));
    return bt_->trace_borrow_environment_entry_value_by_name_const(trace, name);
  }

  std::string environment_text(const bt_event* event, const char* name) const {
    const bt_value* value = environment(event, name);
    const bool is_text = value != nullptr && bt_->value_get_type(value) == BT_VALUE_TYPE_STRING;
    return is_text ? bt_->value_string_get(value) : "";
  }

  // `timestamp` is the value of the first event's clock, which for LTTng is the monotonic one.
  void begin_trace(const bt_message* message, const bt_clock_class* clock) {
    std::int64_t base = 0;
    if (clock != nullptr && bt_->clock_class_cycles_to_ns_from_origin(clock, 0, &base) !=
                                BT_CLOCK_CLASS_CYCLES_TO_NS_FROM_ORIGIN_STATUS_OK) {
      base = 0;
    }
    base_ = base;
    const bool is_dated = clock != nullptr && bt_->clock_class_origin_is_unix_epoch(clock) != 0;
    TraceInfo& info = sender_->contents().info;
    info.architecture = environment_text(bt_->message_event_borrow_event_const(message), "machine");
    info.wall_clock_offset = is_dated ? base_ : std::nullopt;
    info.has_timestamps = clock != nullptr;
  }

  std::optional<Time> time_of(const bt_message* message) {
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

  void take_event(const bt_message* message) {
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
    Occurrence event = {{.time = *time}, {}, stack, user_stack};
    find_task(type, context, event);
    if (type.is_from_perf) {
      event.set_task({find_id(payload, "perf_pid").value_or(unknown_id),
                      find_id(payload, "perf_tid").value_or(event.tid)});
    }
    sender_->writer().add_tracepoint(type.number, event, fields_.all());
    if (type.kernel_name) {
      sender_->writer().add_tracepoint(type.twin, event,
                                       kernel_fields_.translate(*type.kernel_name, payload));
    } else if (type.is_from_kernel) {
      tell_of_tasks(type, payload, event);
    }
  }

  // Without contexts, the kernel's switches tell who was running.
  void find_task(const Class& type, std::span<const Value> context, Occurrence& event) {
    const std::optional<std::int32_t> tid = find_either_id(context, "tid", "vtid");
    std::optional<std::int32_t> pid = find_either_id(context, "pid", "vpid");
    pid = pid ? pid : type.pid;
    event.cpu = find_id(context, "cpu_id").value_or(unknown_cpu);
    event.set_task({pid.value_or(unknown_id), tid.value_or(running_task)});
    if (!tid && pid && !type.is_from_kernel) {
      event.tid = *pid;
      if (!std::exchange(has_told_of_threads_, true)) {
        sender_->writer().notice(Notice::remark(
            "no-thread-ids",
            "without the context `vtid`, all of a process's events count as those of its first "
            "thread"));
      }
    } else if (!tid) {
      event.pid = unknown_id;
    }
    const Value* name = find_value(context, "procname");
    event.flags |= name != nullptr ? has_exact_name : 0;
    event.task_name = name != nullptr ? name->text : type.process_name;
  }

  void tell_of_tasks(const Class& type, std::span<const Value> payload, Occurrence event) {
    const auto task_in = [&](std::string_view pid, std::string_view tid) {
      return TaskId{find_id(payload, pid).value_or(unknown_id),
                    find_id(payload, tid).value_or(unknown_id)};
    };
    const bool is_fork = type.name == "sched_process_fork";
    if (!is_fork && type.name != "lttng_statedump_process_state") {
      return;
    }
    const Value* name = find_value(payload, is_fork ? "parent_comm" : "name");
    event.set_task(is_fork ? task_in("parent_pid", "parent_tid") : task_in("pid", "tid"));
    event.task_name = name != nullptr ? name->text : "";
    event.flags |= has_exact_name;
    if (is_fork) {
      const TaskId child = task_in("child_pid", "child_tid");
      sender_->writer().add(task_forked, event, {child.pid, child.tid});
    } else if (const std::optional<std::int32_t> parent = find_id(payload, "ppid");
               parent && event.tid > 0) {
      sender_->writer().add(task_found, event, {*parent});
    }
  }

  const Babeltrace* bt_;
  Sender* sender_;
  FieldValues fields_;
  KernelFields kernel_fields_;
  boost::unordered_flat_map<const bt_event_class*, Class> classes_;
  // Where `timestamp` is 0, in nanoseconds from the clocks' origin. Set by the first event.
  std::optional<std::int64_t> base_;
  bool has_told_of_threads_ = false;
};

// A source for each trace, a muxer, and a sink that hands the messages to the decoder.
class Graph {
 public:
  explicit Graph(Sender& sender)
      : decoder_(bt_, sender),
        graph_(bt_.graph_create(0)),
        reader_(bt_.plugin_borrow_source_component_class_by_name_const(plugin("ctf"), "fs")) {
    check(bt_.graph_add_filter_component(
        graph_, bt_.plugin_borrow_filter_component_class_by_name_const(plugin("utils"), "muxer"),
        "muxer", nullptr, BT_LOGGING_LEVEL_NONE, &muxer_));
    const bt_component_sink* sink = nullptr;
    check(
        bt_.graph_add_simple_sink_component(graph_, "dtq", nullptr, consume, nullptr, this, &sink));
    check(bt_.graph_connect_ports(
        graph_, bt_.component_filter_borrow_output_port_by_index_const(muxer_, 0),
        bt_.component_sink_borrow_input_port_by_index_const(sink, 0), nullptr));
  }

  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  void add_trace(const std::string& folder) {
    bt_value* parameters = bt_.value_map_create();
    bt_value* inputs = nullptr;
    check(bt_.value_map_insert_empty_array_entry(parameters, "inputs", &inputs));
    check(bt_.value_array_append_string_element(inputs, folder.c_str()));
    const bt_component_source* source = nullptr;
    check(bt_.graph_add_source_component(graph_, reader_, std::to_string(trace_count_++).c_str(),
                                         parameters, BT_LOGGING_LEVEL_NONE, &source));
    // The muxer grows a new port whenever its last is taken.
    for (std::uint64_t i = 0; i < bt_.component_source_get_output_port_count(source); ++i) {
      check(bt_.graph_connect_ports(
          graph_, bt_.component_source_borrow_output_port_by_index_const(source, i),
          bt_.component_filter_borrow_input_port_by_index_const(muxer_, stream_count_++), nullptr));
    }
  }

  void run() const { check(bt_.graph_run(graph_)); }

 private:
  static bt_graph_simple_sink_component_consume_func_status consume(bt_message_iterator* iterator,
                                                                    void* context) {
    Graph& graph = *static_cast<Graph*>(context);
    bt_message_array_const messages = nullptr;
    std::uint64_t count = 0;
    const bt_message_iterator_next_status status =
        graph.bt_.message_iterator_next(iterator, &messages, &count);
    if (status != BT_MESSAGE_ITERATOR_NEXT_STATUS_OK) {
      return status == BT_MESSAGE_ITERATOR_NEXT_STATUS_END
                 ? BT_GRAPH_SIMPLE_SINK_COMPONENT_CONSUME_FUNC_STATUS_END
                 : BT_GRAPH_SIMPLE_SINK_COMPONENT_CONSUME_FUNC_STATUS_ERROR;
    }
    for (const bt_message* message : std::span(messages, count)) {
      graph.decoder_.take(message);
      graph.bt_.message_put_ref(message);
    }
    return BT_GRAPH_SIMPLE_SINK_COMPONENT_CONSUME_FUNC_STATUS_OK;
  }

  // Only those that came with the library, wherever that has been put.
  const bt_plugin* plugin(const char* name) const {
    const std::string path =
        fmt::format("{}/babeltrace2/plugins/babeltrace-plugin-{}.so", bt_.library.folder(), name);
    const bt_plugin_set* found = nullptr;
    if (bt_.plugin_find_all_from_file(path.c_str(), BT_FALSE, &found) !=
        BT_PLUGIN_FIND_ALL_FROM_FILE_STATUS_OK) {
      throw Error(fmt::format("libbabeltrace2 lacks its plugin {}, of the package {}", path,
                              Babeltrace::package));
    }
    return bt_.plugin_set_borrow_plugin_by_index_const(found, 0);
  }

  // Every status that the library gives is 0 for success.
  // The first cause is the one at the root.
  void check(int status) const {
    if (status == 0) {
      return;
    }
    const bt_error* error = bt_.current_thread_take_error();
    if (error == nullptr || bt_.error_get_cause_count(error) == 0) {
      throw Error("it is cut short or damaged, or not CTF 1.8");
    }
    throw Error(
        fmt::format("it is cut short or damaged, or not CTF 1.8 (libbabeltrace2: {})",
                    bt_.error_cause_get_message(bt_.error_borrow_cause_by_index(error, 0))));
  }

  Babeltrace bt_;
  MessageDecoder decoder_;
  bt_graph* graph_;
  const bt_component_class_source* reader_;
  const bt_component_filter* muxer_ = nullptr;
  std::uint64_t stream_count_ = 0;
  int trace_count_ = 0;
};

}  // namespace

void decode_traces(std::span<const std::string> folders, Sender& sender) {
  Graph graph(sender);
  for (const std::string& folder : folders) {
    graph.add_trace(folder);
  }
  graph.run();
}

}  // namespace dtq::ctf
