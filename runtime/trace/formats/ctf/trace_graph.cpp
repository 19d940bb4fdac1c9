#include "runtime/trace/formats/ctf/trace_graph.h"

#include <fmt/core.h>

#include "runtime/base/error.h"
#include "runtime/trace/formats/ctf/message_decoder.h"

namespace dtq::ctf {
namespace {

// A source for each trace, a muxer, and a sink that hands the messages to the decoder.
class Graph {
 public:
  explicit Graph(kernel::Sender& sender);
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  void add_trace(const std::string& folder);
  void run() const;

 private:
  static bt_graph_simple_sink_component_consume_func_status consume(bt_message_iterator* iterator,
                                                                    void* context);
  const bt_plugin* plugin(const char* name) const;
  // Every status that the library gives is 0 for success.
  void check(int status) const;

  Babeltrace bt_;
  MessageDecoder decoder_;
  bt_graph* graph_;
  const bt_component_class_source* reader_;
  const bt_component_filter* muxer_ = nullptr;
  std::uint64_t stream_count_ = 0;
  int trace_count_ = 0;
};

Graph::Graph(kernel::Sender& sender)
    : decoder_(bt_, sender),
      graph_(bt_.graph_create(0)),
      reader_(bt_.plugin_borrow_source_component_class_by_name_const(plugin("ctf"), "fs")) {
  check(bt_.graph_add_filter_component(
      graph_, bt_.plugin_borrow_filter_component_class_by_name_const(plugin("utils"), "muxer"),
      "muxer", nullptr, BT_LOGGING_LEVEL_NONE, &muxer_));
  const bt_component_sink* sink = nullptr;
  check(bt_.graph_add_simple_sink_component(graph_, "dtq", nullptr, consume, nullptr, this, &sink));
  check(bt_.graph_connect_ports(
      graph_, bt_.component_filter_borrow_output_port_by_index_const(muxer_, 0),
      bt_.component_sink_borrow_input_port_by_index_const(sink, 0), nullptr));
}

// Only the system's plugins, and any that are built in.
const bt_plugin* Graph::plugin(const char* name) const {
  const bt_plugin* found = nullptr;
  if (bt_.plugin_find(name, BT_FALSE, BT_FALSE, BT_TRUE, BT_TRUE, BT_FALSE, &found) !=
      BT_PLUGIN_FIND_STATUS_OK) {
    throw Error(fmt::format("libbabeltrace2 lacks its plugin `{}`, of the package {}", name,
                            Babeltrace::package));
  }
  return found;
}

// The first cause is the one at the root.
void Graph::check(int status) const {
  if (status == 0) {
    return;
  }
  const bt_error* error = bt_.current_thread_take_error();
  if (error == nullptr || bt_.error_get_cause_count(error) == 0) {
    throw Error("it is cut short or damaged, or not CTF 1.8");
  }
  throw Error(fmt::format("it is cut short or damaged, or not CTF 1.8 (libbabeltrace2: {})",
                          bt_.error_cause_get_message(bt_.error_borrow_cause_by_index(error, 0))));
}

void Graph::add_trace(const std::string& folder) {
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

void Graph::run() const {
  check(bt_.graph_run(graph_));
}

bt_graph_simple_sink_component_consume_func_status Graph::consume(bt_message_iterator* iterator,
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

}  // namespace

void decode_traces(std::span<const std::string> folders, kernel::Sender& sender) {
  Graph graph(sender);
  for (const std::string& folder : folders) {
    graph.add_trace(folder);
  }
  graph.run();
}

}  // namespace dtq::ctf
