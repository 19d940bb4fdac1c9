#include "stdlib/builtins.h"

namespace dtq {

std::vector<BuiltinTopic> builtin_topics() {
  return {
      {"Output", output_builtins()},
      {"Aggregations", aggregation_builtins()},
      {"Strings", string_builtins()},
      {"Numbers", number_builtins()},
      {"Paths and devices", path_builtins()},
      {"Memory", memory_builtins()},
      {"Stacks and symbols", symbol_builtins()},
      {"Byte order and addresses", network_builtins()},
      {"Speculations", speculation_builtins()},
      {"Processes", process_builtins()},
      {"Errors and signals", number_name_builtins()},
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
