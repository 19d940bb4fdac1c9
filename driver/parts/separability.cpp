#include "driver/parts/separability.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "compiler/check/tree.h"

namespace dtq::parts {
namespace {

using tree::Node;
using tree::Op;

[[noreturn]] void refuse(const Node& node, std::string_view cause, std::string_view hint) {
  try {
    fail(node.location, fmt::format("this script cannot run in parts: {}", cause), hint);
  } catch (const CompileError& error) {
    throw Inseparable(error.what());
  }
}

// Calls `visit` with each node, and whether it is only stored to.
template <typename Visit>
void walk(const Node& node, const Visit& visit, bool is_target = false) {
  visit(node, is_target);
  for (std::size_t i = 0; i < node.operands.size(); ++i) {
    walk(node[i], visit, i == 0 && node.op == Op::assign);
  }
}

template <typename Visit>
void walk(const tree::Clause& clause, const Visit& visit) {
  if (clause.predicate != nullptr) {
    walk(*clause.predicate, visit);
  }
  walk(*clause.body, visit);
}

bool is_variable(const Node& node) {
  return node.op == Op::variable || node.op == Op::element;
}

// The variable that the node may change, if any.
const Node* changed_variable(const Node& node) {
  if (node.op != Op::assign && node.op != Op::update && node.op != Op::address_of) {
    return nullptr;
  }
  const Node* place = node.operands[0];
  while (place->op == Op::member || place->op == Op::subscript) {
    place = place->operands[0];
  }
  return is_variable(*place) ? place : nullptr;
}

bool differs_by_input(const Node& node) {
  const auto context = static_cast<tree::Context>(node.index);
  const std::string_view text = node.location.text();
  return (node.op == Op::context &&
          (context == tree::Context::timestamp || context == tree::Context::walltimestamp)) ||
         (node.op == Op::literal && text == "inputname") || text == "$target";
}

// A loop with a value of 1 goes over a stack or a string.
bool reads_aggregation(const Node& node) {
  return (node.op == Op::loop && node.value == 0) ||
         (node.op == Op::call &&
          std::ranges::count(node.builtin->parameters, Takes::readable_aggregation,
                             &Parameter::takes) != 0);
}

class Examiner {
 public:
  explicit Examiner(const tree::Script& script) : script_(script) {}

  void examine() {
    for (const tree::Clause& clause : script_.clauses) {
      if (is_alive(clause) && fires_before_end(clause)) {
        examine_early(clause);
      }
    }
    for (const tree::Clause& clause : script_.clauses) {
      if (is_alive(clause) && fires_on(clause, end_probe)) {
        walk(clause, [&](const Node& node, bool is_target) { examine_in_end(node, is_target); });
      }
    }
  }

 private:
  static bool is_alive(const tree::Clause& clause) {
    return clause.predicate == nullptr || !clause.predicate->is_constant() ||
           clause.predicate->value != 0;
  }

  static bool fires_on(const tree::Clause& clause, ProbeId probe) {
    return std::ranges::any_of(clause.descriptions, [&](const tree::Description& description) {
      return std::ranges::count(description.probes, probe) != 0;
    });
  }

  static bool fires_only_on(const tree::Clause& clause, std::initializer_list<ProbeId> probes) {
    return std::ranges::all_of(clause.descriptions, [&](const tree::Description& description) {
      return description.probes.size() == 1 &&
             std::ranges::count(probes, description.probes[0]) != 0;
    });
  }

  static bool fires_before_end(const tree::Clause& clause) {
    return !fires_only_on(clause, {end_probe});
  }

  bool outlives_firing(const Node& variable) const {
    return script_.variables[variable.index].scope != tree::Scope::local;
  }

  bool is_alike_for_all(const Node& root) const {
    bool is_alike = true;
    walk(root, [&](const Node& node, bool is_target) {
      is_alike &= !differs_by_input(node) &&
                  (!is_variable(node) || is_target || !unshared_.contains(node.index));
    });
    return is_alike;
  }

  void examine_early(const tree::Clause& clause) {
    const bool is_begin = fires_only_on(clause, {begin_probe, end_probe});
    walk(clause,
         [&](const Node& node, bool /*is_target*/) { require_no_use_of_parts(node, is_begin); });
    // BEGIN fires once more before END, so what it sets is there, if that is always the same.
    bool is_repeatable = is_begin;
    const auto note_changes = [&](const Node& root) {
      const bool is_shared = is_repeatable && is_alike_for_all(root);
      walk(root, [&](const Node& node, bool /*is_target*/) {
        const Node* variable = changed_variable(node);
        if (variable != nullptr && !is_shared && (outlives_firing(*variable) || is_begin)) {
          unshared_.try_emplace(variable->index, variable);
        }
      });
      return is_shared;
    };
    is_repeatable &= clause.predicate == nullptr || note_changes(*clause.predicate);
    for (const Node* statement : clause.body->operands) {
      note_changes(*statement);
    }
  }

  void require_no_use_of_parts(const Node& node, bool is_in_begin) const {
    if (reads_aggregation(node)) {
      refuse(node, "before END, an aggregation holds only one input's share", "read it in END");
    }
    if (node.op == Op::call && node.builtin->perform != nullptr &&
        !script_.actions[node.index].aggregations.empty() &&
        !(is_in_begin && node.builtin->name == "normalize")) {
      refuse(
          node,
          fmt::format("before END, {}() would act on one input's share alone", node.builtin->name),
          "move it to END");
    }
  }

  void examine_in_end(const Node& node, bool is_target) const {
    if (differs_by_input(node)) {
      refuse(node,
             fmt::format("END runs once for all inputs, so it has no `{}`", node.location.text()),
             "keep it in an aggregation, as a key or with min() or max()");
    }
    if (is_variable(node) && !is_target && outlives_firing(node) &&
        unshared_.contains(node.index)) {
      const Location& assignment = unshared_.at(node.index)->location;
      refuse(node,
             fmt::format("END reads `{}`, which line {} sets for each input by itself",
                         script_.variables[node.index].name,
                         assignment.file->position(assignment.offset).line),
             "only aggregations are merged; use `@name = sum(x)` or the like, and `aggval(@name)`");
    }
    if (node.op == Op::call && node.builtin->perform != nullptr &&
        names_numbers(script_.actions[node.index])) {
      refuse(node, "an address has a name only within its own input",
             "make the name the key, with func() or ufunc()");
    }
  }

  // Whether it is a printa() that shows a number with %a or %A.
  bool names_numbers(const Action& action) const {
    if (!action.format || action.aggregations.empty()) {
      return false;
    }
    const std::vector<Type>& keys = script_.aggregations[action.aggregations[0]].keys;
    std::size_t key = 0;
    for (const Conversion& conversion : action.format->conversions) {
      key += (conversion.takes_width ? 1 : 0) + (conversion.takes_precision ? 1 : 0);
      if (conversion.is_aggregated) {
        continue;
      }
      if (key < keys.size() && !keys[key].is_string() &&
          (conversion.letter == 'a' || conversion.letter == 'A')) {
        return true;
      }
      ++key;
    }
    return false;
  }

  const tree::Script& script_;
  // By index: the variables whose value depends on the input, and where each is first set.
  std::map<std::size_t, const Node*> unshared_;
};

}  // namespace

NumberUses compile_for_parts(Session& session, CompileRequest script) {
  NumberUses uses;
  script.review = [&](const tree::Script& tree, CapturePlan& /*plan*/) {
    Examiner(tree).examine();
    uses = find_number_uses(tree);
  };
  session.compile(std::move(script), true);
  return uses;
}

}  // namespace dtq::parts
