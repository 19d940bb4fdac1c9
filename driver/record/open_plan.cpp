#include "driver/record/open_plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <set>
#include <string>

#include "runtime/base/error.h"

namespace dtq {
namespace {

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

// Renumbers one plan's columns and slots for another.
class PlanMerger {
 public:
  PlanMerger(CapturePlan& plan, const CapturePlan& more) {
    for (const Field& field : more.columns) {
      columns_.push_back(add_column(plan, field));
    }
    for (const Enabling& enabling : plan.enablings) {
      for (const SavedValue& save : enabling.saves) {
        first_slot_ = std::max(first_slot_, save.slot + 1);
      }
    }
  }

  // The script's own pointers come first. Without a slot, a path is kept at the call's entry only.
  Enabling renumbered(const Enabling& from) const {
    Enabling to = {from.pattern, mask(from.columns), from.memory, mask(from.numeric_columns)};
    to.is_library = true;
    for (SavedValue save : from.saves) {
      save.slot += first_slot_;
      if (save.slot < SavedValue::slots && renumber(save.value)) {
        to.saves.push_back(std::move(save));
      }
    }
    for (MemoryRead read : from.reads) {
      if (renumber(read.address) && renumber(read.size)) {
        to.reads.push_back(std::move(read));
      }
    }
    return to;
  }

 private:
  ColumnMask mask(ColumnMask old) const {
    ColumnMask result = old & Column(max_columns).mask();
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      result |= (old & Column(i).mask()) != 0 ? columns_[i].mask() : 0;
    }
    return result;
  }

  bool renumber(EventValue& value) const {
    if (value.base == EventValue::Base::field) {
      value.index = columns_[value.index].index();
    } else if (value.base == EventValue::Base::saved) {
      value.index += first_slot_;
      return value.index < SavedValue::slots;
    }
    return true;
  }

  std::vector<Column> columns_;
  std::size_t first_slot_ = 0;
};

}  // namespace

CapturePlan make_open_plan(const Catalogue& catalogue, const std::vector<ProbeName>& patterns) {
  CapturePlan plan = {
      .reads_ids = true, .reads_execname = true, .reads_timestamp = true, .reads_symbols = true};
  for (const ProbeName& pattern : patterns) {
    plan.enablings.push_back({.pattern = pattern, .columns = ~ColumnMask{0}, .memory = true});
  }

  // The last bit of a mask is left to the extra columns.
  for (const Field& field : known_fields(catalogue)) {
    if (plan.columns.size() + 1 < max_columns) {
      add_column(plan, field);
    }
  }
  open_plan_to(plan, "");
  return plan;
}

Column add_column(CapturePlan& plan, const Field& field) {
  if (const Column column = plan.column(field)) {
    return column;
  }
  if (plan.columns.size() == max_columns) {
    throw Error(fmt::format("a recording of running processes holds at most {} different fields",
                            max_columns));
  }
  plan.columns.push_back(field);
  return Column(plan.columns.size() - 1);
}

void open_plan_to(CapturePlan& plan, std::string_view prefix) {
  const auto known = std::make_shared<std::map<std::pair<std::string, FieldType>, Column>>();
  for (std::size_t i = 0; i < plan.columns.size(); ++i) {
    known->try_emplace({plan.columns[i].name, column_type(plan.columns[i].type)}, i);
  }
  plan.open_column = [known, prefix, own = known->size()](std::string_view name, FieldType type) {
    const std::pair key(std::string(name), type);
    if (const auto found = known->find(key); found != known->end()) {
      return found->second;
    }
    const Column extra(max_columns + known->size() - own);
    return name.starts_with(prefix) ? known->emplace(key, extra).first->second : Column();
  };
}

void widen_plan(CapturePlan& plan, const CapturePlan& more) {
  const PlanMerger merger(plan, more);
  for (const Enabling& enabling : more.enablings) {
    plan.enablings.push_back(merger.renumbered(enabling));
  }
  if (more.open_column) {
    open_plan_to(plan, "args->");
  }
  plan.reads_ids |= more.reads_ids;
  plan.reads_execname |= more.reads_execname;
  plan.reads_timestamp |= more.reads_timestamp;
  plan.reads_symbols |= more.reads_symbols;
}

}  // namespace dtq
