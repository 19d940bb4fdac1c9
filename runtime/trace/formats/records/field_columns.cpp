#include "runtime/trace/formats/records/field_columns.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "runtime/base/error.h"
#include "runtime/trace/formats/records/packing.h"

namespace dtq::records {
namespace {

// Comes before each packed value.
struct Tag {
  std::uint32_t binding : 31;
  // Then nothing follows.
  std::uint32_t is_misfit : 1;
};

bool is_string(const Field& field) {
  return field.type == FieldType::string;
}

}  // namespace

FieldColumns::FieldColumns(const Schema& schema, ProbeFilter& filter, TraceReport& report,
                           std::string input_name)
    : schema_(&schema), filter_(&filter), report_(&report), input_name_(std::move(input_name)) {
  for (Schema::Kind kind = 0; kind < schema.kind_count(); ++kind) {
    for (const Field& field : schema.signature(kind)->fields) {
      bind(field);
    }
  }
  for (const std::string& field : schema.unknown_rule_fields()) {
    report.add_notice(Notice::remark(
        "field-not-found", "{}: a flag names the field `{}`, which dtq has not found in it",
        input_name_, field));
  }
}

// A field that is text at one probe and a number at another has a column for each.
void FieldColumns::bind(const Field& field) {
  if (indices_.contains({field.name, is_string(field)})) {
    return;
  }
  std::optional<Schema::Reading> reading = schema_->reading(field.name);
  const CapturePlan& plan = filter_->plan();
  Column column;
  if (reading) {
    column = is_string(field) ? plan.string_column(field.name) : plan.integer_column(field.name);
  }
  if (!column) {
    return;
  }
  indices_[{field.name, is_string(field)}] = bindings_.size();
  const Binding& binding = bindings_.emplace_back(Binding{column, field, std::move(*reading)});
  const std::optional<std::string>& fallback = binding.reading.rule.fallback;
  if (fallback && !is_string(field) && !number_for(binding, {Value::Kind::bare, *fallback})) {
    throw Error(
        fmt::format("`{}` is an integer, so its --default cannot be `{}`", field.name, *fallback));
  }
}

std::vector<FieldId> FieldColumns::fields() const {
  std::vector<FieldId> fields;
  fields.reserve(bindings_.size());
  for (const Binding& binding : bindings_) {
    fields.push_back(binding.reading.field);
  }
  return fields;
}

const FieldColumns::Selection& FieldColumns::select_slowly(ProbeId probe, Schema::Kind kind) {
  const ColumnMask wanted = (*filter_)[probe].columns;
  const auto [entry, is_new] = selections_.try_emplace({kind, wanted});
  if (is_new) {
    for (const Field& field : schema_->signature(kind)->fields) {
      const auto found = indices_.find({field.name, is_string(field)});
      if (found != indices_.end() && (bindings_[found->second].column.mask() & wanted) != 0) {
        entry->second.push_back(found->second);
      }
    }
  }
  selection_of_.resize(std::max<std::size_t>(selection_of_.size(), probe + 1));
  selection_of_[probe] = &entry->second;
  return entry->second;
}

std::optional<Number> FieldColumns::number_for(const Binding& binding, const Value& value) const {
  const std::optional<int> scale = binding.reading.rule.scale;
  const std::optional<Number> number = to_number(value, scale.value_or(0), schema_->decimal_mark());
  const bool fits =
      number && (number->is_exact || scale) &&
      (binding.reading.is_unsigned ? number->fits<std::uint64_t>() : number->fits<std::int64_t>());
  return fits ? number : std::nullopt;
}

bool FieldColumns::is_blank(const Binding& binding, const Value& value) const {
  if (is_string(binding.field)) {
    return value.text.empty() && value.kind != Value::Kind::quoted;
  }
  return shape_of(value, schema_->decimal_mark()) == Shape::nothing;
}

bool FieldColumns::pack_value(std::uint32_t index, const Value& value, const Place& place,
                              ByteBuffer& out) {
  Binding& binding = bindings_[index];
  if (is_string(binding.field)) {
    records::pack(Tag{index, false}, out);
    pack_text(value.text, out);
    return true;
  }
  const std::optional<Number> number = number_for(binding, value);
  records::pack(Tag{index, !number}, out);
  if (!number) {
    return false;
  }
  records::pack(static_cast<Word>(number->value), out);
  if (!number->is_exact && !std::exchange(binding.has_told_of_rounding, true)) {
    report_->add_notice(
        Notice::remark("field-rounded",
                       "{}: {}: `{}` is `{}`, which has more digits than its --scale keeps; such "
                       "values are rounded",
                       input_name_, place.text(), binding.field.name, excerpt(value.text)));
  }
  return true;
}

void FieldColumns::pack(const FieldTable& table, const Selection& selection, const Place& place,
                        ByteBuffer& out) {
  for (const std::uint32_t index : selection) {
    Binding& binding = bindings_[index];
    const Value& value = table[binding.reading.field];
    const std::optional<std::string>& fallback = binding.reading.rule.fallback;
    if (fallback && is_blank(binding, value)) {
      pack_value(index, {Value::Kind::bare, *fallback}, place, out);
    } else if (value && !pack_value(index, value, place, out) && !is_blank(binding, value) &&
               !std::exchange(binding.has_told_of_misfit, true)) {
      tell_of_misfit(binding, value, place);
    }
  }
}

void FieldColumns::pack_supplement(const FieldTable& table, const Place& place, ByteBuffer& out) {
  for (std::uint32_t index = 0; index < bindings_.size(); ++index) {
    if (const Value& value = table[bindings_[index].reading.field]) {
      pack_value(index, value, place, out);
    }
  }
}

void FieldColumns::tell_of_misfit(const Binding& binding, const Value& value, const Place& place) {
  const std::string& field = binding.reading.rule.field;
  const std::optional<Number> number = to_number(value, 0, schema_->decimal_mark());
  std::string fix = fmt::format("--field-type {}=string", field);
  if (number && !number->is_exact && !binding.reading.rule.scale) {
    fix = fmt::format("--scale {}=1000", field);
  } else if (shape_of(value, schema_->decimal_mark()) == Shape::ambiguous) {
    fix = "--decimal-mark";
  } else if (shape_of(value, schema_->decimal_mark()) == Shape::large) {
    fix = fmt::format("--field-type {}=uint", field);
  }
  report_->add_notice(Notice::remark(
      "field-misfit",
      "{}: {}: `{}` is `{}`, which its integer type cannot hold; such values are a fault to read "
      "without `{}`",
      input_name_, place.text(), binding.field.name, excerpt(value.text), fix));
}

void FieldColumns::unpack_value(std::string_view& bytes, const Selection* selection,
                                Batch& batch) const {
  const auto tag = records::unpack<Tag>(bytes);
  const std::uint32_t index = tag.binding;
  const bool is_selected = selection == nullptr || std::ranges::count(*selection, index) != 0;
  const Column column = is_selected ? bindings_[index].column : Column();
  if (tag.is_misfit) {
    batch.set_missing(column);
  } else if (is_string(bindings_[index].field)) {
    batch.set_string(column, unpack_text(bytes));
  } else {
    batch.set(column, records::unpack<Word>(bytes));
  }
}

void FieldColumns::unpack(std::string_view bytes, Batch& batch) const {
  while (!bytes.empty()) {
    unpack_value(bytes, nullptr, batch);
  }
}

void FieldColumns::unpack_supplement(std::string_view bytes, const Selection& selection,
                                     Batch& batch) const {
  while (!bytes.empty()) {
    unpack_value(bytes, &selection, batch);
  }
}

}  // namespace dtq::records
