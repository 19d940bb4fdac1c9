#include "compiler/check/clock_variables.h"

#include <algorithm>
#include <span>

namespace dtq {
namespace {

using syntax::Expression;
using Kind = Expression::Kind;

const Expression& name_of(const Expression& place) {
  return place.kind == Kind::subscript ? place.operands[0] : place;
}

// A clock, or a sum or a difference with one.
bool is_time(const Expression& value) {
  if (value.kind == Kind::identifier) {
    return value.text == "timestamp" || value.text == "vtimestamp" || value.text == "walltimestamp";
  }
  return value.kind == Kind::binary && (value.text == "+" || value.text == "-") &&
         std::ranges::any_of(value.operands, is_time);
}

bool assigns_time(const Expression& expression, const Expression& name) {
  if (expression.kind == Kind::assignment && is_time(expression.operands[1])) {
    const Expression& assigned = name_of(expression.operands[0]);
    if (assigned.kind == name.kind && assigned.text == name.text) {
      return true;
    }
  }
  return std::ranges::any_of(
      expression.operands, [&](const Expression& operand) { return assigns_time(operand, name); });
}

bool assigns_time(std::span<const syntax::Statement> statements, const Expression& name) {
  return std::ranges::any_of(statements, [&](const syntax::Statement& statement) {
    return assigns_time(statement.expression, name) || assigns_time(statement.then_branch, name) ||
           assigns_time(statement.else_branch, name);
  });
}

}  // namespace

bool holds_time(const Expression& variable, const syntax::Script& script) {
  return std::ranges::any_of(script.items, [&](const syntax::Item& item) {
    const auto* clause = std::get_if<syntax::Clause>(&item);
    return clause != nullptr && assigns_time(clause->statements, name_of(variable));
  });
}

}  // namespace dtq
