#include "runtime/trace/formats/records/field_columns.h"

#include <fmt/format.h>

#include <map>
#include <string_view>
#include <utility>

#include "runtime/base/error.h"
#include "runtime/trace/model/notice.h"

namespace dtq::records {
namespace {

bool is_string(const Field& field) {
  return field.type == FieldType::string;
}

}  // namespace

// A field that is text at one probe and a number at another has a column for each.
FieldColumns::FieldColumns(const Schema& schema, const CapturePlan& plan, TraceReport& report,
                           std::string input_name)
    : report_(&report),
      input_name_(std::move(input_name)),
      decimal_mark_(schema.decimal_mark()),
      kinds_(schema.kind_count()) {
  std::map<std::pair<std::string_view, bool>, std::optional<std::size_t>> indices;
  for (Schema::Kind kind = 0; kind < schema.kind_count(); ++kind) {
    for (const Field& field : schema.signature(kind)->fields) {
      const auto [entry, is_new] = indices.try_emplace({field.name, is_string(field)});
      if (auto reading = is_new ? schema.reading(field.name) : std::nullopt) {
        entry->second = bind(plan, field, std::move(*reading));
      }
      if (entry->second) {
        kinds_[kind].push_back(*entry->second);
      }
    }
  }
  for (const std::string& field : schema.unknown_rule_fields()) {
    report.add_notice(Notice::remark(
        "field-not-found", "{}: a flag names the field `{}`, which dtq has not found in it",
        input_name_, field));
  }
}

std::optional<std::size_t> FieldColumns::bind(const CapturePlan& plan, const Field& field,
                                              Schema::Reading reading) {
  const Column column =
      is_string(field) ? plan.string_column(field.name) : plan.integer_column(field.name);
  if (!column) {
    return std::nullopt;
  }
  const Binding& binding = bindings_.emplace_back(Binding{column, field, std::move(reading)});
  const std::optional<std::string>& fallback = binding.reading.rule.fallback;
  if (fallback && !is_string(field) && !number_for(binding, {Value::Kind::bare, *fallback})) {
    throw Error(
        fmt::format("`{}` is an integer, so its --default cannot be `{}`", field.name, *fallback));
  }
  return bindings_.size() - 1;
}

std::vector<FieldId> FieldColumns::fields() const {
  std::vector<FieldId> fields;
  fields.reserve(bindings_.size());
  for (const Binding& binding : bindings_) {
    fields.push_back(binding.reading.field);
  }
  return fields;
}

std::optional<Number> FieldColumns::number_for(const Binding& binding, const Value& value) const {
  const std::optional<int> scale = binding.reading.rule.scale;
  const std::optional<Number> number = to_number(value, scale.value_or(0), decimal_mark_);
  const bool fits =
      number && (number->is_exact || scale) &&
      (binding.reading.is_unsigned ? number->fits<std::uint64_t>() : number->fits<std::int64_t>());
  return fits ? number : std::nullopt;
}

bool FieldColumns::is_blank(const Binding& binding, const Value& value) const {
  if (is_string(binding.field)) {
    return value.text.empty() && value.kind != Value::Kind::quoted;
  }
  return shape_of(value, decimal_mark_) == Shape::nothing;
}

[[gnu::always_inline]] inline bool FieldColumns::add_value(Binding& binding, const Value& value,
                                                           const Place& place, EventBlock& events) {
  if (is_string(binding.field)) {
    events.add_field(binding.column, value.text);
    return true;
  }
  const std::optional<Number> number = number_for(binding, value);
  events.add_field(binding.column,
                   number ? std::optional(static_cast<Word>(number->value)) : std::nullopt);
  if (number && !number->is_exact && !std::exchange(binding.has_told_of_rounding, true)) {
    ++lessons_;
    report_->add_notice(
        Notice::remark("field-rounded",
                       "{}: {}: `{}` is `{}`, which has more digits than its --scale keeps; such "
                       "values are rounded",
                       input_name_, place.text(), binding.field.name, excerpt(value.text)));
  }
  return number.has_value();
}

void FieldColumns::add(const FieldTable& table, const RecordType& type, const Place& place,
                       EventBlock& events) {
  for (const std::size_t index : kinds_[type.kind]) {
    Binding& binding = bindings_[index];
    if ((binding.column.mask() & type.want->columns) == 0) {
      continue;
    }
    Value value = table[binding.reading.field];
    if (binding.reading.rule.fallback && is_blank(binding, value)) {
      value = {Value::Kind::bare, *binding.reading.rule.fallback};
    }
    if (value && !add_value(binding, value, place, events) && !is_blank(binding, value) &&
        !std::exchange(binding.has_told_of_misfit, true)) {
      tell_of_misfit(binding, value, place);
    }
  }
}

void FieldColumns::add_supplement(const FieldTable& table, const Place& place, EventBlock& events) {
  for (Binding& binding : bindings_) {
    if (const Value value = table[binding.reading.field]) {
      add_value(binding, value, place, events);
    }
  }
}

void FieldColumns::tell_of_misfit(const Binding& binding, const Value& value, const Place& place) {
  ++lessons_;
  const std::string& field = binding.reading.rule.field;
  const std::optional<Number> number = to_number(value, 0, decimal_mark_);
  std::string fix = fmt::format("--field-type {}=string", field);
  if (number && !number->is_exact && !binding.reading.rule.scale) {
    fix = fmt::format("--scale {}=1000", field);
  } else if (shape_of(value, decimal_mark_) == Shape::ambiguous) {
    fix = "--decimal-mark";
  } else if (shape_of(value, decimal_mark_) == Shape::large) {
    fix = fmt::format("--field-type {}=uint", field);
  }
  report_->add_notice(Notice::remark(
      "field-misfit",
      "{}: {}: `{}` is `{}`, which its integer type cannot hold; such values are a fault to read "
      "without `{}`",
      input_name_, place.text(), binding.field.name, excerpt(value.text), fix));
}

}  // namespace dtq::records
