#include "driver/session/number_types.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/check/tree.h"

namespace dtq {
namespace {

using tree::Op;

// The type of any other field is fixed.
bool is_named_argument(std::string_view path) {
  return path.starts_with("args->");
}

template <typename Item>
void add_once(std::vector<Item>& items, Item item) {
  if (std::ranges::count(items, item) == 0) {
    items.push_back(std::move(item));
  }
}

void add_uses(const tree::Clause& clause, const tree::Node& node, NumberUses& uses) {
  if (node.op == Op::field && node.type.is_integer() && is_named_argument(node.name)) {
    for (const tree::Description& description : clause.descriptions) {
      add_once(uses.integers.reads, {description.pattern, node.name});
    }
  } else if ((node.op == Op::arithmetic || node.op == Op::update) &&
             node.arithmetic == tree::Arithmetic::divide) {
    std::string division =
        fmt::format("{} {}", clause.descriptions[0].location.text(), node.location.text());
    if (node.type.is_real()) {
      uses.real_divisions.insert(std::move(division));
    } else {
      add_once(uses.integers.divisions, std::move(division));
    }
  }
  for (const tree::Node* operand : node.operands) {
    add_uses(clause, *operand, uses);
  }
}

std::vector<ProbeField> fields_of_type(const Catalogue& catalogue, FieldType type) {
  std::vector<ProbeField> fields;
  for (ProbeId probe = 0; probe < catalogue.size(); ++probe) {
    for (const Field& field : catalogue[probe].signature->fields) {
      if (column_type(field.type) == type && is_named_argument(field.name)) {
        fields.emplace_back(catalogue[probe].name, field.name);
      }
    }
  }
  return fields;
}

}  // namespace

void IntegerUses::merge(const IntegerUses& other) {
  for (const ProbeField& read : other.reads) {
    add_once(reads, read);
  }
  for (const std::string& division : other.divisions) {
    add_once(divisions, division);
  }
}

NumberUses find_number_uses(const tree::Script& script) {
  const auto is_end = [](const tree::Description& description) {
    return description.probes == std::vector{end_probe};
  };
  NumberUses uses;
  for (const tree::Clause& clause : script.clauses) {
    if (clause.is_library || std::ranges::all_of(clause.descriptions, is_end)) {
      continue;
    }
    if (clause.predicate != nullptr) {
      add_uses(clause, *clause.predicate, uses);
    }
    add_uses(clause, *clause.body, uses);
  }
  return uses;
}

std::vector<ProbeField> real_fields(const Catalogue& catalogue) {
  return fields_of_type(catalogue, FieldType::real);
}

std::vector<ProbeField> integer_fields(const Catalogue& catalogue) {
  return fields_of_type(catalogue, FieldType::int64);
}

std::vector<ProbeField> read_by(const std::vector<ProbeField>& reads,
                                std::vector<ProbeField> fields) {
  std::erase_if(fields, [&](const ProbeField& field) {
    return std::ranges::none_of(reads, [&](const ProbeField& read) {
      return read.second == field.second && Enabling{read.first}.matches({field.first});
    });
  });
  return fields;
}

void add_real_fields(Catalogue& catalogue, const std::vector<ProbeField>& fields) {
  for (const auto& [probe, path] : fields) {
    catalogue.add({probe, catalogue.add_signature({.fields = {{path, FieldType::real}}})});
  }
  catalogue.unite_signatures();
}

}  // namespace dtq
