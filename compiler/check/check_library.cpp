// What the bundled libraries add to a script: the clauses that keep track of what it reads, and the
// members of DTrace's structures that no probe carries.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "compiler/check/checker.h"
#include "compiler/check/named_arguments.h"
#include "compiler/libraries.h"

namespace dtq {
namespace {

using Uses = std::map<std::string, Location, std::less<>>;

// The functions and variables that a tree uses, each with its first place.
void collect_uses(const tree::Node& node, const tree::Script& script, Uses& uses) {
  if (node.op == tree::Op::call) {
    uses.try_emplace(std::string(node.builtin->name), node.location);
  } else if (node.op == tree::Op::element) {
    uses.try_emplace(script.variables[node.index].name, node.location);
  }
  for (const tree::Node* operand : node.operands) {
    collect_uses(*operand, script, uses);
  }
}

const syntax::Translator::Member* find_entry(const syntax::Translator& translator,
                                             std::string_view name) {
  const auto found = std::ranges::find_if(
      translator.members, [&](const auto& entry) { return entry.name.text == name; });
  return found == translator.members.end() ? nullptr : &*found;
}

}  // namespace

// BEGIN, END and ticks fire in dtq's own process, of which there is nothing to follow.
bool Checker::fires_on_trace(const tree::Clause& clause) const {
  const Catalogue& catalogue = environment_.catalogue;
  const auto is_traced = [&](ProbeId probe) {
    return catalogue[probe].signature != catalogue.own_signature();
  };
  return std::ranges::any_of(clause.descriptions, [&](const tree::Description& description) {
    return std::ranges::any_of(description.probes, is_traced) ||
           std::ranges::count(awaited_, description.pattern) != 0;
  });
}

void Checker::add_followers(const Followers& followers) {
  const bool has_trace = std::ranges::any_of(
      script_.clauses, [this](const tree::Clause& clause) { return fires_on_trace(clause); });
  Uses uses;
  for (const tree::Clause& clause : script_.clauses) {
    const bool is_error = std::ranges::any_of(clause.descriptions, [](const auto& description) {
      return std::ranges::count(description.probes, error_probe) != 0;
    });
    if (!(fires_on_trace(clause) || (is_error && has_trace)) ||
        (clause.predicate != nullptr && is_false(*clause.predicate))) {
      continue;
    }
    if (clause.predicate != nullptr) {
      collect_uses(*clause.predicate, script_, uses);
    }
    collect_uses(*clause.body, script_, uses);
  }

  const auto own_clauses = std::ssize(script_.clauses);
  // A library's `self->` and `this->` variables are not the script's, whatever their names.
  const Restore thread_variables(thread_variables_, {});
  const Restore local_variables(local_variables_, {});
  for (const ScriptText& library : followers.libraries) {
    const auto use =
        std::ranges::find_if(uses, [&](const auto& entry) { return serves(library, entry.first); });
    if (use != uses.end()) {
      add_follower(followers.parse(library), requirements_of(library), use->second);
    }
  }
  // The libraries may read named arguments too.
  const std::vector<tree::Clause> keepers = named_arguments().take_clauses();
  script_.clauses.insert(script_.clauses.begin() + own_clauses, keepers.begin(), keepers.end());
}

// The library's clauses come after the script's, so that those keep their numbers. They run first.
void Checker::add_follower(const Unit& unit, std::span<const std::string> requirements,
                           const Location& use) {
  announce(unit);
  const std::size_t first = script_.clauses.size();
  check_unit(unit);
  const std::span<tree::Clause> added = std::span(script_.clauses).subspan(first);
  for (const std::string& requirement : requirements) {
    if (!require_for_library(requirement, use)) {
      break;
    }
  }
  for (tree::Clause& clause : added) {
    clause.is_library = true;
    if (environment_.trace && environment_.trace->is_live) {
      std::erase_if(clause.descriptions, [](const tree::Description& description) {
        return description.probes.empty();
      });
    }
  }
  const auto is_idle = [](const tree::Clause& clause) { return clause.descriptions.empty(); };
  std::erase_if(script_.clauses, is_idle);
}

// A requirement is a description, or "memory". Says whether it is met.
bool Checker::require_for_library(const std::string& requirement, const Location& use) {
  const bool is_memory = requirement == "memory";
  std::vector<const Signature*> signatures;
  if (has_probes({is_memory ? "syscall::openat:entry" : requirement, use}, false, signatures) &&
      (!is_memory || std::ranges::any_of(signatures, &Signature::has_memory))) {
    return true;
  }
  const std::string cause =
      fmt::format("this is worked out from {}, which this {} does not hold",
                  is_memory ? "the strings of system calls" : "`" + requirement + "`",
                  environment_.trace ? environment_.trace->format : "run");
  const std::string advice = environment_.advice(requirement.substr(0, requirement.find(':')));
  if (!options_.allow_unmatched_probes) {
    fail(use, cause, advice);
  }
  warnings_.add(use, cause, advice);
  return false;
}

const tree::Node& Checker::lacking_member(const Member& member, const Location& where) {
  const bool is_text = member.type.is_string() || member.type.is_text();
  warnings_.add(expansion_site_.value_or(where),
                fmt::format("dtq has no value for `{}` on Linux, so this is {}", member.name,
                            is_text ? "\"<unknown>\"" : "0"));
  if (is_text) {
    return literal("<unknown>", where);
  }
  return member.type.is_composite() ? make({Op::compose, member.type, where})
                                    : constant(0, member.type, where);
}

// The structure that `argument`, such as "args[1]", points to in all of the clause's probes.
Type Checker::argument_record(std::string_view argument) const {
  constexpr std::string_view prefix = "args[";
  std::size_t index = 0;
  if (!argument.starts_with(prefix) ||
      std::from_chars(argument.data() + prefix.size(), argument.data() + argument.size(), index)
              .ptr != &argument.back()) {
    return {};
  }
  std::set<std::string> names;
  for (const Signature* signature : clause_.signatures) {
    if (index < signature->argument_types.size()) {
      names.insert(signature->argument_types[index]);
    }
  }
  const std::string name = names.size() == 1 ? *names.begin() : "";
  const Type type = name.ends_with(" *") ? types_->find(name.substr(0, name.size() - 2)) : Type();
  return type && type.is(TypeKind::record) ? type : Type();
}

const tree::Node* Checker::library_member(const std::string& path, const Location& where) {
  const std::size_t arrow = path.rfind("->");
  const std::string argument = path.substr(0, arrow);
  const Type record = arrow == std::string::npos ? Type() : argument_record(argument);
  const Member* member = record ? record->find_member(path.substr(arrow + 2)) : nullptr;
  if (member == nullptr) {
    return nullptr;
  }
  bool is_known_elsewhere = false;
  for (const Translator& translator : translators_) {
    const auto* entry = find_entry(*translator.syntax, member->name);
    if (entry == nullptr || !translator.is_bundled || !are_compatible(translator.output, record)) {
      continue;
    }
    if (translator.input.type.name() == "struct probe_argument *") {
      const Node& input =
          make({.op = Op::arguments, .type = void_, .location = where, .name = argument});
      return &expand(entry->value, {{{translator.input.name, &input}}, true}, member->type, where);
    }
    is_known_elsewhere = true;
  }
  // What Linux has, but this probe does not carry, is refused.
  return is_known_elsewhere ? nullptr : &lacking_member(*member, where);
}

}  // namespace dtq
