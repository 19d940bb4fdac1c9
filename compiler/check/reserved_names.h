// Names that mean something before any script is read.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "compiler/check/tree.h"
#include "runtime/abi/catalogue.h"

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

// How D spells a name that is no variable: as a field of these probes, or in place of another
// language's word. Otherwise nothing.
std::string respelling_hint(std::string_view name, std::span<const Signature* const> signatures);

bool is_storage_class(std::string_view keyword);

}  // namespace dtq
