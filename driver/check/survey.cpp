#include "driver/check/survey.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

namespace dtq::check {
namespace {

using tree::Op;

struct Effects {
  // But for `this->` variables, which last for one firing and are set before they are read.
  std::set<std::string> assigned;
  std::set<std::string> reset;
};

void find_effects(const tree::Script& tree, const tree::Node& node, Effects& effects) {
  if (node.op == Op::aggregate) {
    effects.assigned.insert(tree.aggregations[node.index].name);
  } else if (node.op == Op::call &&
             (node.builtin->name == "clear" || node.builtin->name == "trunc")) {
    effects.reset.insert(
        tree.aggregations[tree.actions[node.index].aggregations[0]].name.substr(1));
  } else if ((node.op == Op::assign || node.op == Op::update) &&
             (node[0].op == Op::variable || node[0].op == Op::element)) {
    const tree::Variable& variable = tree.variables[node[0].index];
    if (variable.scope != tree::Scope::local) {
      effects.assigned.insert((variable.scope == tree::Scope::thread ? "self->" : "") +
                              variable.name);
    }
  }
  for (const tree::Node* operand : node.operands) {
    find_effects(tree, *operand, effects);
  }
}

bool can_run_before_end(const tree::Clause& clause) {
  return std::ranges::any_of(clause.descriptions, [](const tree::Description& description) {
    return description.probes != std::vector{end_probe};
  });
}

bool is_about_trace(const tree::Description& description, const Catalogue& catalogue) {
  return description.probes.empty() || std::ranges::any_of(description.probes, [&](ProbeId probe) {
           return catalogue[probe].signature != catalogue.own_signature();
         });
}

Survey::Script& entry_of(Survey& survey, const std::string& name) {
  const auto found = std::ranges::find(survey.scripts, name, &Survey::Script::name);
  return found != survey.scripts.end() ? *found : survey.scripts.emplace_back(Survey::Script{name});
}

}  // namespace

Survey survey_scripts(const tree::Script& tree, const Catalogue& catalogue) {
  Survey survey;
  std::map<std::string, std::set<std::string>> assigners;
  for (const tree::Clause& clause : tree.clauses) {
    const tree::Node* predicate = clause.predicate;
    if (clause.is_library || clause.descriptions.empty() ||
        (predicate != nullptr && predicate->is_constant() && predicate->value == 0)) {
      continue;
    }
    Survey::Script& script = entry_of(survey, clause.descriptions[0].location.file->name());
    for (const tree::Description& description : clause.descriptions) {
      if (is_about_trace(description, catalogue)) {
        script.descriptions.push_back({description.pattern});
        if (predicate == nullptr || predicate->is_constant()) {
          script.unfiltered.push_back({description.pattern});
        }
      }
    }
    Effects effects;
    find_effects(tree, *clause.body, effects);
    for (const std::string& name : effects.reset) {
      survey.resets[name] |= can_run_before_end(clause);
    }
    for (const std::string& name : effects.assigned) {
      assigners[name].insert(script.name);
    }
  }
  for (const auto& [name, scripts] : assigners) {
    if (scripts.size() > 1) {
      survey.clashes.push_back(
          fmt::format("{} assign to `{}`, which they share; rename it if each means its own",
                      fmt::join(scripts, " and "), name));
    }
  }
  return survey;
}

}  // namespace dtq::check
