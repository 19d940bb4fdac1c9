// A script's named parameters:
//
//   #pragma D parameter threshold 1ms "Waits longer than this show their stack"
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/word.h"

namespace dtq {

struct ParameterDeclaration {
  // The default decides it.
  enum class Kind : std::uint8_t { number, real, time, text };

  std::string name;
  Kind kind;
  // As a user would give it, so text is without its quotes.
  std::string default_value;
  std::string doc;
};

// A parameter's value for one run.
struct ScriptParameter {
  // As it was given.
  std::string text;
  // Unless it is text, the number as a script would have it. A time is in nanoseconds.
  std::optional<std::string> literal;
  // What stands for it in a probe description.
  std::string in_description;
};

// "0.5", "-3" or "1e-3", if a double holds it.
std::optional<double> parse_real(std::string_view text);

// Nothing unless the line is such a pragma, and well formed.
std::optional<ParameterDeclaration> parse_parameter(std::string_view line);

// Those of all of a script's lines.
std::vector<ParameterDeclaration> parameters_of(std::string_view script);

// Throws Error if the text is not of the parameter's kind.
ScriptParameter parameter_value(const ParameterDeclaration& declaration, std::string_view text);

// The name, if the argument reads NAME=VALUE.
std::optional<std::string_view> assigned_name(std::string_view argument);

}  // namespace dtq
