#include "runtime/abi/capture_plan.h"

namespace dtq {
namespace {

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

Column CapturePlan::column(std::string_view name, FieldType type) const {
  if (open_column) {
    return open_column(name, column_type(type));
  }
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (columns[i].name == name && column_type(columns[i].type) == column_type(type)) {
      return Column(i);
    }
  }
  return {};
}

Column CapturePlan::integer_column(std::string_view name) const {
  return column(name, FieldType::int64);
}

Column CapturePlan::real_column(std::string_view name) const {
  return column(name, FieldType::real);
}

Column CapturePlan::string_column(std::string_view name) const {
  return column(name, FieldType::string);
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
