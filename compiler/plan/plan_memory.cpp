// Clauses run after the event, so a live source must be told beforehand which bytes of the process
// to copy. A pointer that a variable carries from one event to another gets a slot in each thread.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "compiler/plan/address_flow.h"
#include "compiler/plan/plan.h"

namespace dtq {
namespace {

using Base = EventValue::Base;
using Kind = Provenance::Kind;

template <typename Item>
void add_once(std::vector<Item>& items, const Item& item) {
  if (std::ranges::count(items, item) == 0) {
    items.push_back(item);
  }
}

// What `outer` does to a variable's value, done to `inner`.
Provenance substituted(const Provenance& outer, const Provenance& inner) {
  Provenance result = inner.moved(outer.value.offset);
  for (const Word distance : outer.value.loads) {
    result = result.loaded().moved(distance);
  }
  if (outer.kind == Kind::copy && result.kind == Kind::number) {
    result.kind = Kind::copy;
  }
  return result;
}

class MemoryPlanner {
 public:
  MemoryPlanner(const tree::Script& script, Plan& plan) : script_(script), plan_(plan) {
    for (std::size_t clause = 0; clause < script.clauses.size(); ++clause) {
      std::set<ProbeId>& probes = probes_.emplace_back();
      for (const tree::Description& description : script.clauses[clause].descriptions) {
        probes.insert(description.probes.begin(), description.probes.end());
      }
      flows_.push_back(plan.heat[clause] == Heat::never
                           ? AddressFlow()
                           : follow_addresses(script, script.clauses[clause], plan.program,
                                              locals_before(clause)));
    }
  }

  void plan_clause(std::size_t clause) {
    for (const MemoryUse& use : flows_[clause].uses) {
      for (const Provenance& address : resolve(use.addresses, use.location)) {
        if (address.kind == Kind::unknown && use.is_explicit) {
          fail(use.location, "dtq cannot tell, while the event happens, which address this will be",
               "live, an address is an argument, a variable set from one, or a pointer read with "
               "copyin(), plus a constant");
        }
        const bool is_null = address.is_constant() && address.value.offset == 0;
        if (address.kind == Kind::number && !is_null) {
          add_reads(clause, use, address.value);
        }
      }
    }
  }

 private:
  struct Slot {
    std::size_t variable;
    std::vector<std::pair<std::size_t, EventValue>> saves;
  };

  // Probes that appear during the run may be any clause's.
  bool share_a_probe(std::size_t one, std::size_t other) const {
    return (probes_[one].empty() && probes_[other].empty()) ||
           std::ranges::any_of(probes_[one],
                               [&](ProbeId probe) { return probes_[other].contains(probe); });
  }

  std::map<std::size_t, Provenances> locals_before(std::size_t clause) const {
    std::map<std::size_t, Provenances> locals;
    for (std::size_t earlier = 0; earlier < clause; ++earlier) {
      if (flows_[earlier].assigned.empty() || !share_a_probe(earlier, clause)) {
        continue;
      }
      for (const auto& [variable, values] : flows_[earlier].assigned) {
        if (script_.variables[variable].scope == tree::Scope::local) {
          add_alternatives(locals[variable], values);
        }
      }
    }
    return locals;
  }

  // Replaces each variable with the slots and constants that stand for it.
  Provenances resolve(const Provenances& values, const Location& where) {
    Provenances result;
    for (const Provenance& value : values) {
      if (value.kind == Kind::unknown || value.value.base != Base::saved) {
        add_alternatives(result, {value});
        continue;
      }
      for (const Provenance& held : held_by(value.value.index, where)) {
        add_alternatives(result, {substituted(value, held)});
      }
    }
    return result;
  }

  const Provenances& held_by(std::size_t variable, const Location& where) {
    // A variable that is computed from itself finds this.
    const auto [entry, is_new] = held_.try_emplace(variable, Provenances(1));
    if (!is_new) {
      return entry->second;
    }
    const Provenance unchanged = {Kind::number, {Base::saved, variable}};
    Provenances result;
    for (std::size_t clause = 0; clause < flows_.size(); ++clause) {
      const auto assigned = flows_[clause].assigned.find(variable);
      for (const Provenance& value :
           assigned == flows_[clause].assigned.end() ? Provenances() : assigned->second) {
        const bool is_cleared = value.is_constant() && value.value.offset == 0;
        if (value != unchanged && !is_cleared) {
          add_alternatives(result, keep(variable, clause, value, where));
        }
      }
    }
    return entry->second = std::move(result);
  }

  Provenances keep(std::size_t variable, std::size_t clause, const Provenance& value,
                   const Location& where) {
    if (value.kind == Kind::unknown || value.is_constant() || value.value.base == Base::saved) {
      return resolve({value}, where);
    }
    // One event may save two values for a variable, under different conditions.
    const auto is_free = [&](const Slot& slot) {
      return slot.variable == variable && std::ranges::none_of(slot.saves, [&](const auto& save) {
               return save.second != value.value && share_a_probe(save.first, clause);
             });
    };
    const std::size_t slot = std::ranges::find_if(slots_, is_free) - slots_.begin();
    if (slot == SavedValue::slots) {
      fail(where, fmt::format("live, at most {} variables can carry an address or a size from one "
                              "event to another",
                              SavedValue::slots));
    }
    if (slot == slots_.size()) {
      slots_.push_back({variable, {}});
    }
    slots_[slot].saves.emplace_back(clause, value.value);
    for (const std::size_t enabling : plan_.program.clauses[clause].enablings) {
      add_once(plan_.program.plan.enablings[enabling].saves, {slot, value.value});
    }
    return {{value.kind, {Base::saved, slot}}};
  }

  void add_reads(std::size_t clause, const MemoryUse& use, const EventValue& address) {
    const Options& options = plan_.program.options;
    const auto longest_string = static_cast<Word>(options.copied_string_size());
    for (Provenance size : resolve(use.sizes, use.location)) {
      if (size.kind != Kind::number) {
        size = {Kind::number, {.offset = static_cast<Word>(options.copy_size)}};
      }
      if (use.is_string && size.is_constant()) {
        size.value.offset = std::min(size.value.offset, longest_string);
      }
      for (const std::size_t enabling : plan_.program.clauses[clause].enablings) {
        add_once(plan_.program.plan.enablings[enabling].reads,
                 {address, size.value, use.is_string, use.unit, use.most});
      }
    }
  }

  const tree::Script& script_;
  Plan& plan_;
  // By clause.
  std::vector<std::set<ProbeId>> probes_;
  std::vector<AddressFlow> flows_;
  std::map<std::size_t, Provenances> held_;
  std::vector<Slot> slots_;
};

}  // namespace

void plan_memory(const tree::Script& script, const Catalogue& catalogue, Plan& plan) {
  if (std::ranges::none_of(plan.program.plan.enablings, &Enabling::memory)) {
    return;
  }
  const auto is_traced = [&](const tree::Description& description) {
    return description.probes.empty() ||
           std::ranges::any_of(description.probes, [&](ProbeId probe) {
             return catalogue[probe].signature != catalogue.own_signature();
           });
  };
  MemoryPlanner planner(script, plan);
  for (std::size_t clause = 0; clause < script.clauses.size(); ++clause) {
    if (std::ranges::any_of(script.clauses[clause].descriptions, is_traced)) {
      planner.plan_clause(clause);
    }
  }
}

}  // namespace dtq
