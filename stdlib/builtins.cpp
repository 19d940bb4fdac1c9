#include "stdlib/builtins.h"

namespace dtq {
namespace {

// For a topic none of whose functions keeps anything from one firing to the next, or looks at what
// others keep. Clauses that call only such functions may run in any order, on any thread.
std::vector<Builtin> stateless(std::vector<Builtin> topic) {
  for (Builtin& builtin : topic) {
    builtin.is_stateless = true;
  }
  return topic;
}

}  // namespace

std::vector<BuiltinTopic> builtin_topics() {
  return {
      {"Output", output_builtins()},
      {"Aggregations", aggregation_builtins()},
      {"Tables", table_builtins()},
      {"Strings", stateless(string_builtins())},
      {"Patterns", stateless(pattern_builtins())},
      {"Mathematics", stateless(real_builtins())},
      {"Numbers", stateless(number_builtins())},
      {"Paths and devices", stateless(path_builtins())},
      {"Memory", stateless(memory_builtins())},
      {"Stacks and symbols", stateless(symbol_builtins())},
      {"Byte order and addresses", stateless(network_builtins())},
      {"Speculations", speculation_builtins()},
      {"Processes", process_builtins()},
      {"System calls", call_builtins()},
      {"Errors and signals", stateless(number_name_builtins())},
      {"The run and the trace", control_builtins()},
  };
}

std::span<const Builtin> builtins() {
  static const std::vector<Builtin> table = [] {
    std::vector<Builtin> all;
    for (const BuiltinTopic& topic : builtin_topics()) {
      all.insert(all.end(), topic.builtins.begin(), topic.builtins.end());
    }
    return all;
  }();
  return table;
}

}  // namespace dtq
