#include <fmt/core.h>

#include <cmath>

#include "compiler/check/checker.h"

namespace dtq {
namespace {

// Whether every value of one integer type is a value of the other, with the same 64 bits. A cast
// then does nothing, not even to a result that has outgrown its type.
bool keeps_bits(Type from, Type to) {
  if (to->size == sizeof(Word)) {
    return true;
  }
  return to->size > from->size ? to->is_signed || !from->is_signed
                               : to->size == from->size && to->is_signed == from->is_signed;
}

}  // namespace

bool are_compatible_pointers(Type left, Type right) {
  return left.is(TypeKind::pointer) && right.is(TypeKind::pointer) &&
         (left->element.is(TypeKind::nothing) || right->element.is(TypeKind::nothing) ||
          are_compatible(left->element, right->element));
}

const tree::Node& Checker::decay(const Node& node) {
  if (!node.type.is(TypeKind::array)) {
    return node;
  }
  return wrap(Op::address_of, types_->pointer_to(node.type->element), node);
}

const tree::Node& Checker::to_string(const Node& node) {
  if (node.type.is_string()) {
    return node.type->text == Text::plain ? node : wrap(Op::retype, string_, node);
  }
  if (is_null(node)) {
    return constant(null_string, string_, node.location);
  }
  const bool is_bounded = node.type.is(TypeKind::array) && node.type->count > 1;
  return wrap(Op::string_at, string_, is_bounded ? node : decay(node));
}

const tree::Node& Checker::to_pointer(const Node& node) {
  return node.type.is_string() ? wrap(Op::string_address, (*types_)["char *"], node) : decay(node);
}

// It keeps its name, by which row() knows a NULL.
const tree::Node& Checker::changed_constant(Node node, Word number, Type type) {
  node.value = number;
  node.type = type;
  return make(std::move(node));
}

const tree::Node& Checker::to_real(const Node& node, Type type) {
  if (node.type.is_real() && node.type->size <= type->size) {
    return node.is_constant() ? changed_constant(node, node.value, type)
                              : as_value(wrap(Op::retype, type, node));
  }
  if (!node.is_constant()) {
    return as_value(wrap(Op::to_real, type, node));
  }
  const double real =
      node.type.is_real()
          ? real_of(node.value)
          : static_cast<double>(widen(node.value, node.type->is_signed && node.value < 0));
  const bool is_float = type->size == sizeof(float);
  return as_value(changed_constant(node, word_of(is_float ? static_cast<float>(real) : real), type));
}

const tree::Node& Checker::truncated(const Node& real, Type type) {
  const auto [low, high] = tree::truncation_bounds(type);
  if (real.is_constant() && real_of(real.value) > low && real_of(real.value) < high) {
    return constant(static_cast<Word>(static_cast<Wide>(real_of(real.value))), type, real.location);
  }
  return wrap(Op::truncate, type, real);
}

const tree::Node& Checker::whole_if_possible(const Node& node) {
  const bool is_whole = node.is_constant() && node.type.is_real() &&
                        std::trunc(real_of(node.value)) == real_of(node.value);
  const Node& whole = is_whole ? truncated(node, long_) : node;
  return whole.is_constant() ? whole : node;
}

const tree::Node& Checker::to_integer(const Node& node, Type type) {
  if (node.type.is_real()) {
    return truncated(node, type);
  }
  const bool is_kept = keeps_bits(node.type, type);
  if (node.is_constant()) {
    return changed_constant(node, is_kept ? node.value : wrap_to(type, node.value), type);
  }
  return wrap(is_kept ? Op::retype : Op::narrow, type, node);
}

const tree::Node* Checker::convert(const Node& node, Type type) {
  if (type.is_integer()) {
    return node.type.is_number() ? &to_integer(node, type) : nullptr;
  }
  if (type.is_real()) {
    return node.type.is_number() ? &to_real(node, type) : nullptr;
  }
  if (type.is_stack() && !is_null(node)) {
    return node.type.is_stack() ? &node : nullptr;
  }
  if (type.is_string()) {
    return node.type.is_text() || is_null(node) ? &to_string(node) : nullptr;
  }
  if (!type.is(TypeKind::pointer)) {
    return are_compatible(node.type, type) ? &node : nullptr;
  }
  const Node& pointer = to_pointer(node);
  const bool is_allowed = is_null(node) || are_compatible_pointers(pointer.type, type) ||
                          (pointer.type.is_text() && type.is_text());
  return is_allowed ? &wrap(Op::retype, type, pointer) : nullptr;
}

const tree::Node& Checker::check_cast(const Expression& expression) {
  const Type type = abstract_type(*expression.type);
  const Node& operand = value(expression.operands[0]);
  const bool is_address = operand.type.is_scalar() || operand.type.is(TypeKind::array);
  if (type.is(TypeKind::nothing)) {
    return wrap(Op::sequence, type, operand);
  }
  if (type.is_stack() && operand.op == Op::literal && operand.name.empty()) {
    return wrap(Op::retype, type, operand);
  }
  if (type.is_string() && (is_address || operand.type.is_string())) {
    return to_string(operand);
  }
  if (type.is_number() && operand.type.is_number()) {
    return *convert(operand, type);
  }
  if (type.is_integer() && is_address) {
    return to_integer(decay(operand), type);
  }
  if (type.is(TypeKind::pointer) && (is_address || operand.type.is_string())) {
    return wrap(Op::retype, type, to_pointer(operand));
  }
  if (!are_compatible(operand.type, type)) {
    fail(expression.location,
         fmt::format("`{}` cannot be cast to `{}`", operand.type.name(), type.name()),
         operand.type.is_string() ? "strtoll() and strtod() read a number from a string" : "");
  }
  return operand;
}

}  // namespace dtq
