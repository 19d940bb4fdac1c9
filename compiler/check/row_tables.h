#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "compiler/check/tree.h"

namespace dtq {

// as_duration() or one of its kin. A call of it is an Op::retype node that has the function as its
// `builtin` and the decimals as its `value`.
struct FormFunction {
  std::string_view name;
  ColumnSpec::Form form;
  int decimals = 0;
};

// Null for any other function.
const FormFunction* find_form_function(std::string_view name);

inline bool is_written_null(const tree::Node& node) {
  return node.is_constant() && node.name == "NULL";
}

// The checker's own ways to add to the tree.
struct NodeMaker {
  std::function<const tree::Node&(tree::Node)> make;
  // A new `int` that lasts for a firing.
  std::function<const tree::Node&(const Location&)> make_flag;
};

// Once all clauses are checked, finds the calls of row() that can run and gives those that name one
// table the same TableSpec. Each number gets its unit, and a flag if it may stand for NULL.
void settle_tables(tree::Script& script, const NodeMaker& maker);

}  // namespace dtq
