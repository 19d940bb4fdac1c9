#include "runtime/abi/builtin.h"

#include <fmt/format.h>

namespace dtq {

std::string prototype_of(const Builtin& builtin) {
  const auto declaration = [](std::string_view type, std::string_view name) {
    return fmt::format("{}{}{}", type, type.empty() || type.ends_with('*') ? "" : " ", name);
  };
  std::vector<std::string> parameters;
  for (const Parameter& parameter : builtin.parameters) {
    const std::string text = declaration(parameter.type, parameter.name);
    parameters.push_back(parameter.is_optional ? "[" + text + "]" : text);
  }
  return fmt::format("{}({})", declaration(builtin.aggregates ? "" : builtin.result, builtin.name),
                     fmt::join(parameters, ", "));
}

}  // namespace dtq
