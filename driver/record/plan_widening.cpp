#include "driver/record/plan_widening.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <memory>

#include "runtime/base/error.h"

namespace dtq {
namespace {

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

Column add_column(CapturePlan& plan, const Field& field) {
  const Column column = field.type == FieldType::string ? plan.string_column(field.name)
                                                        : plan.integer_column(field.name);
  if (column) {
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
  const auto extras = std::make_shared<std::map<std::pair<std::string, bool>, Column>>();
  plan.open_column = [closed = CapturePlan{.columns = plan.columns}, extras, prefix](
                         std::string_view name, bool is_string) {
    const Column column = is_string ? closed.string_column(name) : closed.integer_column(name);
    if (column || !name.starts_with(prefix)) {
      return column;
    }
    return extras->try_emplace({std::string(name), is_string}, max_columns + extras->size())
        .first->second;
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
