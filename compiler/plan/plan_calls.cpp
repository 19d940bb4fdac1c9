// A clause ends where it reads an argument that its call does not have. If it has done nothing by
// then, no source need fire it for such calls: ptrace does not even stop at them. Likewise if its
// predicate lets only failures pass.
#include <algorithm>

#include "compiler/plan/plan.h"

namespace dtq {
namespace {

using tree::Node;
using tree::Op;

// An action is only queued, and is dropped if the clause ends early.
bool has_lasting_effect(const Node& node) {
  return node.op == Op::assign || node.op == Op::update || node.op == Op::aggregate ||
         node.op == Op::loop || node.op == Op::assertion ||
         (node.op == Op::call && node.builtin->evaluate != nullptr && !node.builtin->is_stateless);
}

bool is_guard(const Node& node) {
  return node.op == Op::conditional && node[2].op == Op::call &&
         node[2].builtin->name == "__lack argument";
}

class NeedFinder {
 public:
  std::vector<std::string> needs_of(const tree::Clause& clause) {
    if (clause.predicate != nullptr) {
      visit_predicate(*clause.predicate);
    }
    visit(*clause.body, true);
    return needs_;
  }

 private:
  // The clause ends just the same if an operand of && is not reached.
  void visit_predicate(const Node& node) {
    if (node.op == Op::logical_and) {
      visit_predicate(node[0]);
      visit_predicate(node[1]);
    } else if (node.op == Op::arithmetic && node.arithmetic == tree::Arithmetic::not_equal &&
               node[0].op == Op::logical_and && node[1].is_constant() && node[1].value == 0) {
      visit_predicate(node[0]);
    } else {
      visit(node, true);
    }
  }

  void visit(const Node& node, bool is_sure) {
    if (is_guard(node) && is_sure && !has_acted_) {
      needs_.push_back(node[2][1].name.substr(std::string_view("args->").size()));
    }
    const bool branches = node.op == Op::conditional || node.op == Op::logical_and ||
                          node.op == Op::logical_or || node.op == Op::assertion;
    for (std::size_t i = 0; i < node.operands.size() && !has_acted_; ++i) {
      visit(node[i], is_sure && node.op != Op::loop && (!branches || i == 0));
    }
    has_acted_ |= has_lasting_effect(node);
  }

  std::vector<std::string> needs_;
  bool has_acted_ = false;
};

// Whether evaluating it can neither fault nor change anything.
bool is_harmless(const Node& node) {
  const bool is_test = node.op == Op::logical_and || node.op == Op::logical_or ||
                       (node.op == Op::arithmetic && node.arithmetic >= tree::Arithmetic::equal);
  return node.is_constant() || node.op == Op::literal || node.op == Op::context ||
         (is_test &&
          std::ranges::all_of(node.operands, [](const Node* part) { return is_harmless(*part); }));
}

// Whether it is false, and no more, wherever errno is 0 and arg0 and arg1 are not negative.
bool needs_failure(const Node& test) {
  using enum tree::Arithmetic;
  if (test.op == Op::logical_and) {
    return needs_failure(test[0]) || (is_harmless(test[0]) && needs_failure(test[1]));
  }
  if (test.op == Op::retype) {
    return needs_failure(test[0]);
  }
  if (test.op != Op::arithmetic || !test[1].is_constant() || test[1].type.is_real()) {
    return test.op == Op::field && test.name == "errno";
  }
  const Node& left = test[0].op == Op::retype ? test[0][0] : test[0];
  const Word right = test[1].value;
  if (left.op == Op::field && (left.name == "arg0" || left.name == "arg1")) {
    return test.is_signed &&
           ((test.arithmetic == less && right <= 0) || (test.arithmetic == equal && right < 0));
  }
  const bool excludes_zero = right == 0 ? test.arithmetic == not_equal || test.arithmetic == greater
                                        : test.arithmetic == equal;
  return excludes_zero && needs_failure(left);
}

}  // namespace

void plan_calls(const tree::Script& script, Plan& plan) {
  for (std::size_t clause = 0; clause < script.clauses.size(); ++clause) {
    const std::vector<std::string> needs = NeedFinder().needs_of(script.clauses[clause]);
    const Node* const predicate = script.clauses[clause].predicate;
    for (const std::size_t enabling : plan.program.clauses[clause].enablings) {
      plan.program.plan.enablings[enabling].needed_arguments = needs;
      plan.program.plan.enablings[enabling].needs_failure =
          predicate != nullptr && needs_failure(*predicate);
    }
  }
}

}  // namespace dtq
