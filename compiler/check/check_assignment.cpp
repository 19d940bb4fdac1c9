#include <fmt/core.h>

#include <algorithm>

#include "compiler/check/checker.h"

namespace dtq {
namespace {

using Kind = syntax::Expression::Kind;
using tree::Op;

bool is_writable(const tree::Node& node) {
  if (node.op == Op::member || node.op == Op::subscript) {
    return is_writable(node[0]);
  }
  return node.op == Op::variable || node.op == Op::element || node.op == Op::dereference;
}

// Whether the place is `s[i]` for a string variable `s`.
bool is_character_of_string(const tree::Node& place) {
  return place.op == Op::dereference && place[0].op == Op::arithmetic &&
         place[0].arithmetic == tree::Arithmetic::add && place[0][0].op == Op::string_address &&
         is_writable(place[0][0][0]);
}

ValueFlow::How effect_of(tree::Arithmetic how) {
  if (how == tree::Arithmetic::subtract) {
    return ValueFlow::How::subtracted;
  }
  return tree::may_outgrow(how) ? ValueFlow::How::added : ValueFlow::How::assigned;
}

}  // namespace

bool has_stores(const tree::Node& node) {
  return node.op == Op::assign || node.op == Op::update ||
         std::ranges::any_of(node.operands,
                             [](const tree::Node* operand) { return has_stores(*operand); });
}

const tree::Node& Checker::target(const Expression& expression, Type type_if_new) {
  const bool has_keys = expression.kind == Kind::subscript;
  const Expression& name = has_keys ? expression.operands[0] : expression;
  if (name.kind == Kind::aggregation) {
    fail(expression.location, "an aggregation is assigned only in a statement of its own",
         fmt::format("as in `{} = count();`", name.text));
  }
  if (type_if_new && is_undeclared(name)) {
    const Expressions keys = Expressions(expression.operands).subspan(has_keys ? 1 : 0);
    std::vector<Type> types = key_types(keys, spelling_of(name));
    if (is_undeclared(name)) {  // the keys may have declared it
      add_variable({name.text, scope_of(name), inferred_type(spelling_of(name), type_if_new),
                    name.location, std::move(types)});
    }
  }
  const Node& place = anything(expression);
  const bool is_variable = expression.kind == Kind::identifier
                               ? find_variable(expression) || bindings_.locals.contains(name.text)
                               : expression.kind != Kind::call;
  if (!is_writable(place) || !is_variable) {
    fail(expression.location, "this cannot be assigned to",
         expression.kind == Kind::identifier
             ? "compare with `==`, or choose another name for a variable of your own"
             : "");
  }
  if (place.type.is(TypeKind::array)) {
    fail(expression.location, "an array cannot be assigned as a whole",
         "assign its elements, or use bcopy()");
  }
  return as_value(place);
}

void Checker::note_store(const Node& place, const Node& given, ValueFlow::How how) {
  if (place.op == Op::variable || place.op == Op::element) {
    flow_.note_store(script_.variables[place.index].spelling(), given, how);
  }
}

const tree::Node& Checker::check_assignment(const Expression& expression) {
  if (expression.operands[0].kind == Kind::aggregation) {
    target(expression.operands[0], {});
  }
  return assign(expression.operands[0], value(expression.operands[1]), expression.location);
}

const tree::Node& Checker::assign(const Expression& to, const Node& given, const Location& where) {
  const Node& place = target(to, decay(given).type);
  const Node* converted = convert(given, place.type);
  if (converted == nullptr && is_null(given) && place.type.is(TypeKind::record) &&
      (place.op == Op::element ||
       (place.op == Op::variable && script_.variables[place.index].scope == tree::Scope::thread))) {
    converted = &make({Op::compose, place.type, given.location});  // 0 frees a dynamic variable
  }
  if (converted == nullptr) {
    fail(where,
         fmt::format("`{}` cannot be assigned to `{}`", given.type.name(), place.type.name()),
         "a variable keeps the type of its declaration or first assignment");
  }
  if (is_character_of_string(place)) {
    return assign_character(place, *converted, where);
  }
  note_store(place, given, ValueFlow::How::assigned);
  return make({Op::assign, place.type, where, {&place, converted}});
}

// Strings are shared, so changing a character gives the variable a new string.
const tree::Node& Checker::assign_character(const Node& place, const Node& character,
                                            const Location& where) {
  const Node& variable = place[0][0][0];
  if (has_stores(variable)) {
    fail(variable.location, "this must not assign while it selects the string to change",
         "compute the key in a statement of its own");
  }
  const Node& changed =
      make({Op::replace_character, string_, where, {&variable, &place[0][1], &character}});
  return wrap(Op::sequence, void_, make({Op::assign, string_, where, {&variable, &changed}}));
}

const tree::Node& Checker::updated(const Expression& expression, Type type_if_new) {
  const Node& place = target(expression, type_if_new);
  if (is_character_of_string(place)) {
    fail(expression.location, "a string's character can be changed only with `=`");
  }
  return place;
}

const tree::Node& Checker::check_update(const Expression& expression) {
  const Node& place = updated(expression.operands[0], {});
  const Node& given = value(expression.operands[1]);
  const tree::Arithmetic how = arithmetic_of(expression.text.substr(0, expression.text.size() - 1));
  const bool moves_pointer = place.type.is(TypeKind::pointer) && how <= tree::Arithmetic::subtract;
  const bool is_real = place.type.is_real() || given.type.is_real();
  if (!is_real && (!given.type.is_integer() || (!place.type.is_integer() && !moves_pointer))) {
    refuse_operands(expression, place.type, given.type);
  }
  // This refuses what the operator cannot do, such as a division by zero.
  const Node& result = is_real
                           ? real_arithmetic(how, place, given, expression)
                           : arithmetic(how, place, given, place.type, false, expression.location);
  note_store(place, given, effect_of(how));
  const Node& amount = moves_pointer ? scale(given, place.type, expression.location) : result[1];
  return make({.op = Op::update,
               .type = place.type,
               .location = expression.location,
               .operands = {&place, &amount},
               .arithmetic = how,
               .is_signed = place.type->is_signed});
}

// ++ and --, before or after.
const tree::Node& Checker::check_step(const Expression& expression) {
  const Node& place = updated(expression.operands[0], long_);
  if (!place.type.is_scalar() && !place.type.is_real()) {
    fail(expression.location,
         fmt::format("`{}` cannot be applied to `{}`", expression.text, place.type.name()));
  }
  const Node& one = constant(1, int_, expression.location);
  const tree::Arithmetic how = arithmetic_of(expression.text.substr(1));
  note_store(place, one, effect_of(how));
  const Node& amount = place.type.is_number() ? *convert(one, place.type.is_real() ? double_ : int_)
                                              : scale(one, place.type, expression.location);
  return make({.op = Op::update,
               .type = place.type,
               .location = expression.location,
               .operands = {&place, &amount},
               .value = expression.kind == Kind::postfix ? 1 : 0,
               .arithmetic = how,
               .is_signed = place.type->is_signed});
}

}  // namespace dtq
