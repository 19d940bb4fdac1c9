#include "driver/check/survey.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

namespace dtq::check {
namespace {

using tree::Op;

struct Effects {
  // But for `this->` variables, which last for one firing and are set before they are read.
  std::set<std::string> assigned;
  std::set<std::string> reset;
  std::set<std::string> shortened;
  bool asserts = false;
  bool exits = false;
};

void find_effects(const tree::Script& tree, const tree::Node& node, Effects& effects) {
  if (node.op == Op::aggregate) {
    effects.assigned.insert(tree.aggregations[node.index].name);
  } else if (node.op == Op::call &&
             (node.builtin->name == "clear" || node.builtin->name == "trunc")) {
    const std::string name =
        tree.aggregations[tree.actions[node.index].aggregations[0]].name.substr(1);
    effects.reset.insert(name);
    if (!node.operands.empty() && (!node[0].is_constant() || node[0].value != 0)) {
      effects.shortened.insert(name);
    }
  } else if (node.op == Op::assertion) {
    effects.asserts = true;
  } else if (node.op == Op::call && node.builtin->name == "exit") {
    effects.exits = true;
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

// The aggregation that a statement feeds whenever it runs.
std::optional<std::string> tally_of(const tree::Script& tree, const tree::Node& node) {
  if (node.op == Op::aggregate) {
    return tree.aggregations[node.index].name.substr(1);
  }
  for (const tree::Node* statement : node.operands) {
    if (auto name = node.op == Op::sequence ? tally_of(tree, *statement) : std::nullopt) {
      return name;
    }
  }
  return std::nullopt;
}

// Such a clause only prepares for another, as a call's entry does for its return.
bool only_prepares(const Effects& effects) {
  return !effects.assigned.empty() && !effects.asserts &&
         std::ranges::all_of(effects.assigned,
                             [](const std::string& name) { return name.starts_with("self->"); });
}

// An assert(0) is there not to be reached, and in END a loop may rightly have no key to run over.
void find_conclusions(const tree::Script& tree, const tree::Node& node, bool is_tick,
                      std::vector<Site>& places) {
  if (node.op == Op::assertion) {
    const std::optional<AssertionSpec>& spec = tree.actions[node[1].index].assertion;
    if (spec && spec->condition != "0") {
      places.push_back(spec->place);
    }
  } else if (node.op != Op::loop || is_tick) {
    for (const tree::Node* operand : node.operands) {
      find_conclusions(tree, *operand, is_tick, places);
    }
  }
}

void survey_purpose(const tree::Script& tree, const tree::Clause& clause, const Effects& effects,
                    bool is_on_events, Survey::Script& script) {
  const bool is_tick = std::ranges::any_of(clause.descriptions, [](const auto& description) {
    return description.pattern.name.starts_with("tick-");
  });
  if (is_on_events) {
    if (const std::optional<std::string> tally = tally_of(tree, *clause.body)) {
      script.tallies.insert(*tally);
    } else {
      script.has_untallied_clause |= !only_prepares(effects);
    }
  } else if (is_tick || !can_run_before_end(clause)) {
    script.concludes |= effects.asserts;
    find_conclusions(tree, *clause.body, is_tick, script.conclusions);
  }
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
    const std::size_t earlier = script.descriptions.size();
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
    survey_purpose(tree, clause, effects, script.descriptions.size() > earlier, script);
    survey.can_fail |= effects.asserts || effects.exits;
    survey.shortened.merge(effects.shortened);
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
