// Names that mean something before any script is read.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "compiler/check/tree.h"

namespace dtq {

struct BuiltinVariable {
  std::string_view name;
  std::string_view type;
  // Otherwise it is the field of the same name, or is worked out from a stack.
  std::optional<tree::Context> context = {};
};

std::span<const BuiltinVariable> builtin_variables();

// These, and `args` and NULL.
bool is_builtin_variable(std::string_view name);

// A variable or a function of DTrace's that dtq cannot give.
struct Unavailable {
  std::string_view cause;
  std::string_view alternative;
};

std::optional<Unavailable> find_unavailable(std::string_view name);

bool is_storage_class(std::string_view keyword);

}  // namespace dtq
