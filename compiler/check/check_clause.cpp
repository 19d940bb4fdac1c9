#include <algorithm>
#include <utility>

#include "compiler/check/checker.h"
#include "compiler/check/process_provider.h"

namespace dtq {
namespace {

bool assigns_aggregation(const syntax::Expression& expression) {
  using Kind = syntax::Expression::Kind;
  if (expression.kind != Kind::assignment) {
    return false;
  }
  const syntax::Expression& target = expression.operands[0];
  const syntax::Expression& name = target.kind == Kind::subscript ? target.operands[0] : target;
  return name.kind == Kind::aggregation;
}

}  // namespace

void Checker::check_item(const syntax::Clause& clause) {
  tree::Clause checked;
  for (const syntax::Name& description : clause.descriptions) {
    checked.descriptions.push_back(check_description(description, unit_->last_part));
    for (const ProbeId probe : checked.descriptions.back().probes) {
      const Signature* signature = environment_.catalogue[probe].signature;
      if (std::ranges::count(clause_.signatures, signature) == 0) {
        clause_.signatures.push_back(signature);
      }
    }
  }

  clause_.descriptions = checked.descriptions;
  clause_.is_dead = clause_.signatures.empty();

  const std::optional<Expression> predicate = predicate_of(clause);
  // A predicate may read a variable that its own clause is the first to assign. If it fails for
  // any other reason, it fails again below.
  try {
    checked.predicate = predicate ? &check_predicate(*predicate) : nullptr;
  } catch (const CompileError&) {
    checked.predicate = nullptr;
  }
  if (!clause_.is_ruled_out) {
    require_probes(checked.descriptions);
  }
  checked.body =
      &check_branch(clause.statements, checked.predicate != nullptr && is_false(*checked.predicate),
                    clause.descriptions[0].location);
  if (predicate && checked.predicate == nullptr) {
    checked.predicate = &check_predicate(*predicate);
  }

  checked.has_default_action = clause.statements.empty();
  checked.is_bare = !clause.has_braces;
  total_weight_ +=
      checked.body->weight + (checked.predicate != nullptr ? checked.predicate->weight : 0);
  script_.clauses.push_back(std::move(checked));
}

const tree::Node& Checker::check_predicate(const Expression& predicate) {
  try {
    const Node& test = condition(predicate, "a predicate");
    clause_.is_ruled_out = is_false(test);
    return test;
  } catch (const UnknownArguments&) {
    return constant(0, int_, predicate.location);
  }
}

const tree::Node& Checker::check_statements(std::span<const syntax::Statement> statements,
                                            const Location& where) {
  const Restore outer_depth(depth_, depth_ + 1);
  std::optional<Restore<Bindings>> outer_scope;
  if (std::ranges::count(statements, syntax::Statement::Kind::local, &syntax::Statement::kind) >
      0) {
    outer_scope.emplace(bindings_, bindings_);
  }
  Node block = {Op::sequence, void_, where};
  Returned returned = Returned::no;
  for (const syntax::Statement& statement : statements) {
    const Restore outer(clause_.is_dead, clause_.is_dead || returned == Returned::yes);
    clause_.returned = Returned::no;
    try {
      const Node& node = check_statement(statement);
      if (returned != Returned::yes) {
        block.operands.push_back(returned == Returned::no ? &node : &unless_returned(node));
      }
      returned = std::max(returned, clause_.returned);
    } catch (const UnknownArguments&) {
      has_dropped_statement_ = true;
    } catch (const CompileError&) {
      if (!clause_.is_trial || !passes_on_parameter(statement.expression)) {
        throw;
      }
      has_dropped_statement_ = true;
    }
  }
  clause_.returned = returned;
  return make(std::move(block));
}

const tree::Node& Checker::check_branch(std::span<const syntax::Statement> statements, bool is_dead,
                                        const Location& where) {
  const Restore outer(clause_.is_dead, clause_.is_dead || is_dead);
  return check_statements(statements, where);
}

const tree::Node& Checker::check_statement(const syntax::Statement& statement) {
  if (statement.kind == syntax::Statement::Kind::choice) {
    return check_choice(statement);
  }
  if (statement.kind == syntax::Statement::Kind::loop) {
    return check_loop(statement);
  }
  if (statement.kind == syntax::Statement::Kind::result) {
    return check_return(statement);
  }
  if (statement.kind == syntax::Statement::Kind::local) {
    return check_local(statement);
  }
  // Scripts that a shell fills in choose what to aggregate with `OPTION ? @a = count() : 1`.
  const Expression* chosen = &statement.expression;
  if (chosen->kind == Expression::Kind::conditional &&
      std::ranges::any_of(chosen->operands, assigns_aggregation)) {
    if (const Node& test = condition(chosen->operands[0], "a condition"); test.is_constant()) {
      chosen = &chosen->operands[test.value != 0 ? 1 : 2];
    }
  }
  const Expression& expression = *chosen;
  if (assigns_aggregation(expression)) {
    return check_aggregating(expression);
  }
  if (const Node* printing = check_printing_call(expression)) {
    return *printing;
  }
  const Node& node = anything(expression);
  return node.type.is(TypeKind::nothing) && node.op != Op::arguments ? node : as_value(node);
}

const tree::Node& Checker::check_choice(const syntax::Statement& statement) {
  const Expression& expression = statement.expression;

  const Node& test = condition(expression, "a condition");
  // The rules on the order of actions hold along each path, not between the branches.
  const ClauseState before = clause_;
  const Node& then_branch =
      check_branch(statement.then_branch, is_false(test), expression.location);
  const ClauseState after_then = std::exchange(clause_, before);
  const Node& else_branch = check_branch(
      statement.else_branch, test.is_constant() && !is_false(test), expression.location);
  clause_.has_recorded |= after_then.has_recorded;
  clause_.has_aggregated |= after_then.has_aggregated;
  clause_.has_speculated |= after_then.has_speculated;
  clause_.has_committed |= after_then.has_committed;
  if (test.is_constant()) {
    clause_.returned = test.value != 0 ? after_then.returned : clause_.returned;
    return test.value != 0 ? then_branch : else_branch;
  }
  clause_.returned = clause_.returned == after_then.returned ? clause_.returned : Returned::maybe;
  return make({Op::conditional, void_, expression.location, {&test, &then_branch, &else_branch}});
}

}  // namespace dtq
