#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>

#include "compiler/check/checker.h"
#include "compiler/check/fold.h"

namespace dtq {
namespace {

using tree::Arithmetic;

// In the order of Arithmetic.
constexpr auto spellings = std::to_array<std::string_view>(
    {"+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^", "==", "!=", "<", "<=", ">", ">="});

bool are_comparable_as_strings(const tree::Node& left, const tree::Node& right) {
  const auto is_text = [](const tree::Node& node) { return node.type.is_text() || is_null(node); };
  return is_text(left) && is_text(right) && (left.type.is_string() || right.type.is_string());
}

bool are_comparable_as_pointers(const tree::Node& left, const tree::Node& right) {
  return are_compatible_pointers(left.type, right.type) ||
         (left.type.is(TypeKind::pointer) && is_null(right)) ||
         (right.type.is(TypeKind::pointer) && is_null(left));
}

}  // namespace

Arithmetic arithmetic_of(std::string_view spelling) {
  return static_cast<Arithmetic>(std::ranges::find(spellings, spelling) - spellings.begin());
}

void refuse_operands(const syntax::Expression& expression, Type left, Type right) {
  std::string_view hint;
  const bool is_arithmetic =
      !expression.text.empty() && expression.text.find_first_of("+-*/%") == 0;
  if (left.is_string() && right.is_string() && expression.text.starts_with('+')) {
    hint = "strjoin() joins strings, and strtoll() reads the number in one";
  } else if ((left.is_string() || right.is_string()) && is_arithmetic) {
    hint = number_hint;
  } else if (left.is_number() && right.is_number()) {
    hint = cast_hint;
  } else if (left.is_real() || right.is_real()) {
    hint = left.is_string() || right.is_string() ? "strtod() reads the number in a string" : "";
  } else if (left.is_string() != right.is_string()) {
    hint = "copyinstr() gives the string at an address, and lltostr() a number's digits";
  }
  fail(expression.location,
       fmt::format("`{}` cannot be applied to `{}` and `{}`",
                   expression.text.empty() ? "?:" : expression.text, left.name(), right.name()),
       hint);
}

const tree::Node& Checker::arithmetic(Arithmetic how, const Node& left, const Node& right,
                                      Type type, bool is_signed, const Location& where) {
  if ((how == Arithmetic::divide || how == Arithmetic::remainder) && is_null(right)) {
    fail(where, "this divides by zero");
  }
  if (left.is_constant() && right.is_constant() && left.type.is_real()) {
    return constant(fold_reals(how, real_of(left.value), real_of(right.value)), type, where);
  }
  if (left.is_constant() && right.is_constant()) {
    if (const std::optional<Word> folded = fold(how, left.value, right.value, is_signed)) {
      return constant(*folded, type, where);
    }
  }
  return make({.op = Op::arithmetic,
               .type = type,
               .location = where,
               .operands = {&left, &right},
               .arithmetic = how,
               .is_signed = is_signed});
}

// One of the operands is a double.
const tree::Node& Checker::real_arithmetic(Arithmetic how, const Node& left, const Node& right,
                                           const Expression& expression) {
  const bool compares = how >= Arithmetic::equal;
  if (!left.type.is_number() || !right.type.is_number() ||
      (how > Arithmetic::divide && !compares)) {
    refuse_operands(expression, left.type, right.type);
  }
  return arithmetic(how, to_real(left, double_), to_real(right, double_), compares ? int_ : double_,
                    false, expression.location);
}

const tree::Node& Checker::truth(const Node& node) {
  const Node& zero = constant(0, node.type.is_real() ? double_ : int_, node.location);
  return arithmetic(Arithmetic::not_equal, node, zero, int_, false, node.location);
}

// A field that holds digits must not be taken for a pointer to them.
void Checker::refuse_arithmetic_on_fields() const {
  if (const Nodes texts = flow_.field_texts(moved_strings_); !texts.empty()) {
    fail(texts[0]->location, "this is a string, so no number can be added to it or taken from it",
         fmt::format("{}; substr() gives the rest of a string", number_hint));
  }
}

// A number of elements as a number of bytes.
const tree::Node& Checker::scale(const Node& count, Type pointer, const Location& where) {
  const auto size = static_cast<Word>(pointer->element->size);
  if (size == 0) {
    fail(where, fmt::format("`{}` points to something of unknown size", pointer.name()),
         "cast it to `char *` to count in bytes");
  }
  return size == 1 ? count
                   : arithmetic(Arithmetic::multiply, count, constant(size, long_, where), long_,
                                false, where);
}

const tree::Node& Checker::check_prefix(const Expression& expression) {
  const std::string& op = expression.text;
  const Location& where = expression.location;
  if (op == "++" || op == "--") {
    return check_step(expression);
  }
  if (op == "sizeof") {
    return check_size_of(expression);
  }
  if (op == "*") {
    return dereference(anything(expression.operands[0]), where);
  }
  // As in DTrace, `!` declares an element or a `self->` or `this->` variable, as a 64-bit integer.
  if (op == "!") {
    const Expression& tested = expression.operands[0];
    const bool has_keys = tested.kind == Expression::Kind::subscript;
    if ((has_keys || tested.kind != Expression::Kind::identifier) &&
        is_undeclared(has_keys ? tested.operands[0] : tested)) {
      target(tested, long_);
    }
    const Node& operand = condition(expression.operands[0], "the operand of `!`");
    return arithmetic(Arithmetic::equal, operand, constant(0, int_, where), int_, false, where);
  }
  const Node& operand = value(expression.operands[0]);
  if (op == "&") {
    return take_address(operand, where);
  }
  const Type type = operand.type;
  if (op == "stringof" && !type.is(TypeKind::record) && !type.is_real()) {
    return to_string(operand);
  }
  if (type.is_real() && (op == "+" || op == "-")) {
    return real_arithmetic(Arithmetic::multiply, constant(op == "+" ? 1 : -1, int_, where), operand,
                           expression);
  }
  if (!type.is_integer()) {
    fail(where, fmt::format("`{}` cannot be applied to `{}`", op, type.name()));
  }
  if (op == "~") {
    return arithmetic(Arithmetic::bit_xor, operand, constant(-1, type, where), type, false, where);
  }
  // The least integer has no literal but this.
  if (op == "-" && operand.is_constant() && operand.value == std::numeric_limits<Word>::min()) {
    return constant(operand.value, long_, where);
  }
  const Type signed_type = type->is_signed ? types_->with_room(type) : type;
  const Node& result = arithmetic(arithmetic_of(op), constant(0, type, where), operand, signed_type,
                                  type->is_signed, where);
  // DTrace keeps a negated unsigned constant within its type.
  return result.is_constant() && !type->is_signed
             ? constant(wrap_to(type, result.value), type, where)
             : result;
}

const tree::Node& Checker::check_binary(const Expression& expression) {
  const std::string& op = expression.text;
  if (op == "&&" || op == "||" || op == "^^") {
    return check_logical(expression);
  }
  const Node& left = value(expression.operands[0]);
  const Node& right = value(expression.operands[1]);
  if (op == ",") {
    return make({Op::sequence, right.type, expression.location, {&left, &right}});
  }
  const Arithmetic how = arithmetic_of(op);
  if (left.type.is_real() || right.type.is_real()) {
    return real_arithmetic(how, left, right, expression);
  }
  if (how >= Arithmetic::equal) {
    return compare(how, left, right, expression);
  }
  if (!left.type.is_integer() || !right.type.is_integer()) {
    return offset_pointer(how, left, right, expression);
  }
  const bool is_shift = how == Arithmetic::shift_left || how == Arithmetic::shift_right;
  Type type = is_shift ? left.type : types_->promote(left.type, right.type);
  // Only `unsigned int` and wider unsigned types wrap around, as C has them do.
  if (tree::may_outgrow(how) && (type->is_signed || type->size < int_->size)) {
    type = types_->with_room(type);
  }
  // In `(1L << 63) - 1` the top bit stands for 2^63.
  const bool is_from_top_bit = how == Arithmetic::subtract && left.is_constant() &&
                               left.value == std::numeric_limits<Word>::min() &&
                               expression.operands[0].text == "<<";
  return arithmetic(how, left, right, type, type->is_signed && !is_from_top_bit,
                    expression.location);
}

const tree::Node& Checker::check_logical(const Expression& expression) {
  const std::string role = fmt::format("an operand of `{}`", expression.text);
  const Node& left = truth(condition(expression.operands[0], role));
  if (expression.text != "^^" && left.is_constant() &&
      is_false(left) == (expression.text == "&&")) {
    const Restore outer(clause_.is_dead, true);
    try {
      condition(expression.operands[1], role);
    } catch (const UnknownArguments&) {
      has_dropped_statement_ = true;
    }
    return left;
  }
  const Node& right = truth(condition(expression.operands[1], role));
  if (expression.text == "^^") {
    return arithmetic(Arithmetic::bit_xor, left, right, int_, false, expression.location);
  }
  const bool is_and = expression.text == "&&";
  if (left.is_constant() || (is_and && is_false(right) && !has_stores(left))) {
    return right;
  }
  return make(
      {is_and ? Op::logical_and : Op::logical_or, int_, expression.location, {&left, &right}});
}

const tree::Node& Checker::compare(Arithmetic how, const Node& left, const Node& right,
                                   const Expression& expression) {
  const Location& where = expression.location;
  if (left.type.is_integer() && right.type.is_integer()) {
    return arithmetic(how, left, right, int_, types_->promote(left.type, right.type)->is_signed,
                      where);
  }
  if (are_comparable_as_strings(left, right)) {
    const Node& first = to_string(left);
    const Node& second = to_string(right);
    if (how == Arithmetic::equal || how == Arithmetic::not_equal) {
      if (first.op == Op::literal && second.op == Op::literal) {
        return constant((first.name == second.name) == (how == Arithmetic::equal) ? 1 : 0, int_,
                        where);
      }
      return arithmetic(how, first, second, int_, false, where);  // strings are interned
    }
    const Node& order = make({Op::compare_strings, long_, where, {&first, &second}});
    return arithmetic(how, order, constant(0, int_, where), int_, true, where);
  }
  const Node& first = decay(left);
  const Node& second = decay(right);
  if (!are_comparable_as_pointers(first, second)) {
    refuse_operands(expression, left.type, right.type);
  }
  return arithmetic(how, first, second, int_, false, where);
}

const tree::Node& Checker::offset_pointer(Arithmetic how, const Node& left, const Node& right,
                                          const Expression& expression) {
  const Location& where = expression.location;
  const Node& first = to_pointer(left);
  const Node& second = to_pointer(right);
  // Each string lies somewhere else, so the distance between two means nothing.
  const bool are_strings = left.type.is_string() && right.type.is_string();
  if (how == Arithmetic::subtract && !are_strings &&
      are_compatible_pointers(first.type, second.type)) {
    const Node& bytes = arithmetic(how, first, second, long_, false, where);
    const Node& size = scale(constant(1, long_, where), first.type, where);
    return arithmetic(Arithmetic::divide, bytes, size, long_, true, where);
  }
  const bool is_swapped = how == Arithmetic::add && first.type.is_integer();
  const Type pointer = is_swapped ? second.type : first.type;
  const Node& count = is_swapped ? first : second;
  if (how > Arithmetic::subtract || !pointer.is(TypeKind::pointer) || !count.type.is_integer()) {
    refuse_operands(expression, left.type, right.type);
  }
  const Node& bytes = scale(count, pointer, where);
  const Node& moved = arithmetic(how, is_swapped ? bytes : first, is_swapped ? second : bytes,
                                 pointer, false, where);
  if (!left.type.is_string() && !right.type.is_string()) {
    return moved;
  }
  moved_strings_.push_back(is_swapped ? &right : &left);
  return to_string(moved);  // the rest of the string
}

const tree::Node& Checker::check_conditional(const Expression& expression) {
  const Node& test = condition(expression.operands[0], "a condition");
  if (test.is_constant()) {
    return anything(expression.operands[test.value != 0 ? 1 : 2]);  // as in DTrace, type and all
  }
  const Node* left = &value(expression.operands[1]);
  const Node* right = &value(expression.operands[2]);
  Type type = left->type;
  if (type.is_integer() && right->type.is_integer()) {
    type = types_->promote(type, right->type);
  } else if (type.is_number() && right->type.is_number()) {
    type = double_;
    left = &to_real(*left, type);
    right = &to_real(*right, type);
  } else if (are_comparable_as_strings(*left, *right)) {
    type = is_null(*left) ? right->type : type;
    const bool are_alike = is_null(*right) || type.info() == right->type.info();
    type = type.is_string() && are_alike ? type : string_;
    left = &to_string(*left);
    right = &to_string(*right);
  } else if (!type.is(TypeKind::record) || !are_compatible(type, right->type)) {
    left = &decay(*left);
    right = &decay(*right);
    if (!are_comparable_as_pointers(*left, *right)) {
      refuse_operands(expression, left->type, right->type);
    }
    const bool is_vague = is_null(*left) || left->type->element.is(TypeKind::nothing);
    type = is_vague && !is_null(*right) ? right->type : left->type;
  }
  return make({Op::conditional, type, expression.location, {&test, left, right}});
}

}  // namespace dtq
