#include "driver/record/open_plan.h"

#include <array>
#include <map>
#include <memory>
#include <set>
#include <string>

namespace dtq {
namespace {

// For integers, then for strings.
using ColumnsByName = std::array<std::map<std::string, Column, std::less<>>, 2>;

// A row is quicker with its own columns than with extra ones, so the providers' fields go first.
std::vector<Field> known_fields(const Catalogue& catalogue) {
  std::vector<Field> fields = {{"errno"}};
  for (int i = 0; i < 10; ++i) {
    fields.push_back({"arg" + std::to_string(i)});
  }
  std::vector<Field> payload;
  std::set<const Signature*> seen = {catalogue.own_signature()};
  for (ProbeId probe = 0; probe < catalogue.size(); ++probe) {
    if (seen.insert(catalogue[probe].signature).second) {
      for (const Field& field : catalogue[probe].signature->fields) {
        (field.name.starts_with("args->") ? payload : fields).push_back(field);
      }
    }
  }
  fields.insert(fields.end(), payload.begin(), payload.end());
  return fields;
}

}  // namespace

CapturePlan make_open_plan(const Catalogue& catalogue, const std::vector<ProbeName>& patterns) {
  CapturePlan plan = {
      .reads_ids = true, .reads_execname = true, .reads_timestamp = true, .reads_symbols = true};
  for (const ProbeName& pattern : patterns) {
    plan.enablings.push_back({.pattern = pattern, .columns = ~ColumnMask{0}, .memory = true});
  }

  // The last bit of a mask is left to the extra columns.
  const auto columns = std::make_shared<ColumnsByName>();
  for (const Field& field : known_fields(catalogue)) {
    auto& named = (*columns)[field.type == FieldType::string ? 1 : 0];
    if (plan.columns.size() + 1 < max_columns &&
        named.try_emplace(field.name, plan.columns.size()).second) {
      plan.columns.push_back(field);
    }
  }
  plan.open_column = [columns, own = plan.columns.size()](std::string_view name, bool is_string) {
    auto& named = (*columns)[is_string ? 1 : 0];
    if (const auto found = named.find(name); found != named.end()) {
      return found->second;
    }
    const Column extra(max_columns + (*columns)[0].size() + (*columns)[1].size() - own);
    named.emplace(name, extra);
    return extra;
  };
  return plan;
}

}  // namespace dtq
