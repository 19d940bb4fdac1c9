#include "runtime/abi/capture_plan.h"

namespace dtq {
namespace {

Column find_column(const CapturePlan& plan, std::string_view name, bool is_string) {
  if (plan.open_column) {
    return plan.open_column(name, is_string);
  }
  const std::vector<Field>& columns = plan.columns;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (columns[i].name == name && (columns[i].type == FieldType::string) == is_string) {
      return Column(i);
    }
  }
  return {};
}

// A log may well have events called BEGIN or ERROR, which must not run the clauses of that name.
bool means_own_probe(const ProbeName& pattern) {
  return pattern.provider.empty() && pattern.module.empty() && pattern.function.empty() &&
         (pattern.name == "BEGIN" || pattern.name == "END" || pattern.name == "ERROR");
}

}  // namespace

bool Enabling::matches(const Probe& probe) const {
  if (probe.audience == Audience::nobody ||
      (probe.audience == Audience::libraries && !is_library)) {
    return false;
  }
  if (means_own_probe(pattern) && probe.name.provider != "dtrace") {
    return false;
  }
  if (probe.sample_rate && pattern.name.starts_with("profile-")) {
    return pattern_matches({pattern.provider, pattern.module, pattern.function, ""}, probe.name);
  }
  if (pattern.provider == "sdt") {
    return pattern_matches({"event", pattern.module, pattern.function, pattern.name}, probe.name);
  }
  return pattern_matches(pattern, probe.name);
}

std::vector<ProbeId> Enabling::matches_in(const Catalogue& catalogue) const {
  std::vector<ProbeId> probes;
  for (ProbeId probe = begin_probe; probe < catalogue.size(); ++probe) {
    if (matches(catalogue[probe])) {
      probes.push_back(probe);
    }
  }
  return probes;
}

Column CapturePlan::integer_column(std::string_view name) const {
  return find_column(*this, name, false);
}

Column CapturePlan::string_column(std::string_view name) const {
  return find_column(*this, name, true);
}

Column CapturePlan::argument_column(int index) const {
  return integer_column("arg" + std::to_string(index));
}

bool is_implicit_field(std::string_view name) {
  const bool is_argument =
      name.size() == 4 && name.starts_with("arg") && name[3] >= '0' && name[3] <= '9';
  return is_argument || name == "errno";
}

}  // namespace dtq
