#include "compiler/plan/numeric_uses.h"

namespace dtq {
namespace {

using tree::Node;
using tree::Op;

bool is_variable(const Node& node) {
  return node.op == Op::variable || node.op == Op::element;
}

}  // namespace

NumericUses::NumericUses(const tree::Script& script) : variables_(script.variables.size()) {
  // Each pass follows a value through one more variable. The count keeps a contrived script quick.
  bool has_grown = true;
  for (int pass = 0; pass < 16 && has_grown; ++pass) {
    has_grown = false;
    for (const tree::Clause& clause : script.clauses) {
      has_grown |= clause.predicate != nullptr && mark_variables(*clause.predicate, false);
      has_grown |= mark_variables(*clause.body, false);
    }
  }
}

bool NumericUses::mark_variables(const Node& node, bool is_node_numeric) {
  bool has_grown = is_node_numeric && is_variable(node) && !variables_[node.index];
  if (has_grown) {
    variables_[node.index] = true;
  }
  for (std::size_t i = 0; i < node.operands.size(); ++i) {
    has_grown |= mark_variables(node[i], is_numeric(node, i, is_node_numeric));
  }
  return has_grown;
}

bool NumericUses::is_numeric(const Node& parent, std::size_t position,
                             bool is_parent_numeric) const {
  switch (parent.op) {
    case Op::retype:
    case Op::witness:
    case Op::sequence:
      return is_parent_numeric;
    case Op::assign:
      return position == 1 &&
             (is_parent_numeric || (is_variable(parent[0]) && variables_[parent[0].index]));
    case Op::narrow:
      return is_parent_numeric || parent.type->size < sizeof(Word);
    case Op::conditional:
      return is_parent_numeric && position > 0;
    case Op::string_at:
    case Op::dereference:
      return false;
    case Op::call:
      // format_call() leaves out an address that is made up.
      return (parent.builtin->effect != Effect::copies_in || position > 0) &&
             !parent.builtin->name.starts_with("__format ");
    case Op::arithmetic:
      if (parent.arithmetic == tree::Arithmetic::add) {
        return is_parent_numeric;
      }
      return parent.arithmetic < tree::Arithmetic::equal || !parent[1].is_constant() ||
             parent[1].value != 0;
    default:
      return true;
  }
}

}  // namespace dtq
