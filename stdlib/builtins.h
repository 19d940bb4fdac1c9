// The built-in functions. Each topic's file holds its functions and its rows of the table.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "runtime/abi/builtin.h"

namespace dtq {

struct BuiltinTopic {
  std::string_view title;
  std::vector<Builtin> builtins;
};

// In the order of the reference manual.
std::vector<BuiltinTopic> builtin_topics();

// The whole table.
std::span<const Builtin> builtins();

std::vector<Builtin> output_builtins();
std::vector<Builtin> aggregation_builtins();
std::vector<Builtin> table_builtins();
std::vector<Builtin> string_builtins();
std::vector<Builtin> pattern_builtins();
std::vector<Builtin> call_builtins();
std::vector<Builtin> number_builtins();
std::vector<Builtin> real_builtins();
std::vector<Builtin> path_builtins();
std::vector<Builtin> memory_builtins();
std::vector<Builtin> symbol_builtins();
std::vector<Builtin> network_builtins();
std::vector<Builtin> speculation_builtins();
std::vector<Builtin> process_builtins();
std::vector<Builtin> number_name_builtins();
std::vector<Builtin> control_builtins();

// Shorthand for the table.
constexpr Parameter typed(std::string_view type, std::string_view name) {
  return {Takes::typed, type, name};
}
constexpr Parameter optional(Parameter parameter) {
  parameter.is_optional = true;
  return parameter;
}

}  // namespace dtq
