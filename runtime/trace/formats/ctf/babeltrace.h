// The functions of libbabeltrace2 that dtq calls, each without its "bt_".
#pragma once

#include <babeltrace2/babeltrace.h>

#include "runtime/base/shared_library.h"

namespace dtq::ctf {

// NOLINTBEGIN(bugprone-macro-parentheses): `name` is declared, and is no expression
#define DTQ_FIND(name) \
  decltype(&bt_##name) name = reinterpret_cast<decltype(&bt_##name)>(library.find("bt_" #name))
// NOLINTEND(bugprone-macro-parentheses)

// Making one loads the library, and throws Error if that fails.
struct Babeltrace {
  static constexpr const char* package = "libbabeltrace2-0";

  SharedLibrary library = {"libbabeltrace2.so.0", package};

  DTQ_FIND(clock_class_cycles_to_ns_from_origin);
  DTQ_FIND(clock_class_origin_is_unix_epoch);
  DTQ_FIND(clock_snapshot_get_ns_from_origin);
  DTQ_FIND(component_filter_borrow_input_port_by_index_const);
  DTQ_FIND(component_filter_borrow_output_port_by_index_const);
  DTQ_FIND(component_sink_borrow_input_port_by_index_const);
  DTQ_FIND(component_source_borrow_output_port_by_index_const);
  DTQ_FIND(component_source_get_output_port_count);
  DTQ_FIND(current_thread_take_error);
  DTQ_FIND(error_borrow_cause_by_index);
  DTQ_FIND(error_cause_get_message);
  DTQ_FIND(error_get_cause_count);
  DTQ_FIND(event_borrow_class_const);
  DTQ_FIND(event_borrow_common_context_field_const);
  DTQ_FIND(event_borrow_packet_const);
  DTQ_FIND(event_borrow_payload_field_const);
  DTQ_FIND(event_borrow_specific_context_field_const);
  DTQ_FIND(event_borrow_stream_const);
  DTQ_FIND(event_class_get_name);
  DTQ_FIND(field_array_borrow_element_field_by_index_const);
  DTQ_FIND(field_array_get_length);
  DTQ_FIND(field_borrow_class_const);
  DTQ_FIND(field_class_integer_get_field_value_range);
  DTQ_FIND(field_class_structure_borrow_member_by_index_const);
  DTQ_FIND(field_class_structure_get_member_count);
  DTQ_FIND(field_class_structure_member_get_name);
  DTQ_FIND(field_class_variant_borrow_option_by_index_const);
  DTQ_FIND(field_class_variant_option_get_name);
  DTQ_FIND(field_get_class_type);
  DTQ_FIND(field_integer_signed_get_value);
  DTQ_FIND(field_integer_unsigned_get_value);
  DTQ_FIND(field_real_double_precision_get_value);
  DTQ_FIND(field_real_single_precision_get_value);
  DTQ_FIND(field_string_get_value);
  DTQ_FIND(field_structure_borrow_member_field_by_index_const);
  DTQ_FIND(field_variant_borrow_selected_option_field_const);
  DTQ_FIND(field_variant_get_selected_option_index);
  DTQ_FIND(graph_add_filter_component);
  DTQ_FIND(graph_add_simple_sink_component);
  DTQ_FIND(graph_add_source_component);
  DTQ_FIND(graph_connect_ports);
  DTQ_FIND(graph_create);
  DTQ_FIND(graph_run);
  DTQ_FIND(message_discarded_events_get_count);
  DTQ_FIND(message_event_borrow_default_clock_snapshot_const);
  DTQ_FIND(message_event_borrow_event_const);
  DTQ_FIND(message_event_borrow_stream_class_default_clock_class_const);
  DTQ_FIND(message_get_type);
  DTQ_FIND(message_iterator_next);
  DTQ_FIND(message_put_ref);
  DTQ_FIND(packet_borrow_context_field_const);
  DTQ_FIND(plugin_borrow_filter_component_class_by_name_const);
  DTQ_FIND(plugin_borrow_source_component_class_by_name_const);
  DTQ_FIND(plugin_find_all_from_file);
  DTQ_FIND(plugin_set_borrow_plugin_by_index_const);
  DTQ_FIND(stream_borrow_class_const);
  DTQ_FIND(stream_borrow_trace_const);
  DTQ_FIND(stream_class_supports_packets);
  DTQ_FIND(trace_borrow_environment_entry_value_by_name_const);
  DTQ_FIND(value_array_append_string_element);
  DTQ_FIND(value_get_type);
  DTQ_FIND(value_integer_signed_get);
  DTQ_FIND(value_map_create);
  DTQ_FIND(value_map_insert_empty_array_entry);
  DTQ_FIND(value_string_get);
};

#undef DTQ_FIND

}  // namespace dtq::ctf
