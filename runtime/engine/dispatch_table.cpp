#include "runtime/engine/dispatch_table.h"

#include <algorithm>
#include <utility>

namespace dtq {

bool is_library_clause(const Program& program, std::size_t clause) {
  const std::vector<std::size_t>& enablings = program.clauses[clause].enablings;
  return !enablings.empty() && program.plan.enablings[enablings[0]].is_library;
}

const ProbeEntry* DispatchTable::entries() {
  while (entries_.size() < catalogue_.size()) {
    entries_.push_back(make_entry(static_cast<ProbeId>(entries_.size())));
  }
  return entries_.data();
}

ProbeEntry DispatchTable::make_entry(ProbeId probe) {
  std::vector<std::uint32_t> clauses;
  if (probe == thread_gone_probe) {
    clauses.push_back(forget_thread_clause);
  }
  const auto matches = [&](std::size_t enabling) {
    return program_.plan.enablings[enabling].matches(catalogue_[probe]);
  };
  std::ptrdiff_t library_clauses = 0;
  for (std::uint32_t i = 0; i < program_.clauses.size() && probe != thread_gone_probe; ++i) {
    // As in DTrace, a clause runs once for each of its descriptions that matches.
    const auto count = std::ranges::count_if(program_.clauses[i].enablings, matches);
    // The script sees what the libraries make of an event, though their clauses are numbered last.
    const bool is_library = is_library_clause(program_, i);
    clauses.insert(is_library ? clauses.begin() + library_clauses : clauses.end(), count, i);
    library_clauses += is_library ? count : 0;
  }

  ProbeEntry entry = {};
  if (!clauses.empty()) {
    const ProbeName& name = catalogue_[probe].name;
    const auto pin = [&](std::string_view part) {
      return strings_.pin(part.substr(0, program_.options.longest_string()));
    };
    entry.names = {pin(name.provider), pin(name.module), pin(name.function), pin(name.name)};
  }
  clauses.push_back(end_of_clauses);
  entry.clauses = lists_.insert(std::move(clauses)).first->data();
  return entry;
}

}  // namespace dtq
