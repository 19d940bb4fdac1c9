#include "runtime/trace/formats/records/field_columns.h"

#include <fmt/format.h>

#include <algorithm>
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

bool is_real(const Field& field) {
  return field.type == FieldType::real;
}

// A clause whose probes have an integer here and a double there reads whichever is present.
Column real_in_place_of(Column integer, const Field& field, const CapturePlan& plan) {
  // An open plan would make a column, and has no need of one.
  const Column real = plan.open_column ? Column() : plan.real_column(field.name);
  const bool is_read = std::ranges::all_of(plan.enablings, [&](const Enabling& enabling) {
    return (enabling.columns & integer.mask()) == 0 || (enabling.columns & real.mask()) != 0;
  });
  return is_read ? real : Column();
}

}  // namespace

void start_over(std::string_view input_name, const Place& place, std::string_view path,
                const Value& fraction) {
  throw LateFraction(fmt::format(
      "{}: {}: `{}` is `{}` after only whole numbers; starting over with it as a double",
      input_name, place.text(), path, excerpt(fraction.text)));
}

// A field that has one type at one probe and another at the next has a column for each.
FieldColumns::FieldColumns(const Schema& schema, const CapturePlan& plan, TraceReport& report,
                           std::string input_name)
    : report_(&report),
      input_name_(std::move(input_name)),
      decimal_mark_(schema.decimal_mark()),
      kinds_(schema.kind_count()) {
  std::map<std::pair<std::string_view, FieldType>, std::optional<Use>> uses;
  for (Schema::Kind kind = 0; kind < schema.kind_count(); ++kind) {
    for (const Field& field : schema.signature(kind)->fields) {
      const auto [entry, is_new] = uses.try_emplace({field.name, column_type(field.type)});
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

std::optional<FieldColumns::Use> FieldColumns::bind(const CapturePlan& plan, const Field& field,
                                                    Schema::Reading reading) {
  const Column column = plan.column(field);
  if (!column) {
    return std::nullopt;
  }
  const Binding& binding = bindings_.emplace_back(
      Binding{column, field, std::move(reading), real_in_place_of(column, field, plan)});
  const FieldRule& rule = binding.reading.rule;
  if (is_real(field) && rule.scale) {
    throw Error(fmt::format("--scale makes `{}` an integer, so it cannot be a double", field.name));
  }
  if (rule.fallback && !is_string(field)) {
    const Value fallback = {Value::Kind::bare, *rule.fallback};
    if (is_real(field) ? !to_real(fallback) : !number_for(binding, fallback)) {
      throw Error(fmt::format("`{}` is {}, so its --default cannot be `{}`", field.name,
                              is_real(field) ? "a double" : "an integer", fallback.text));
    }
  }
  return Use{column.mask(), column, binding.reading.field,
             static_cast<std::uint32_t>(bindings_.size() - 1), form_of(binding)};
}

FieldColumns::Use::Form FieldColumns::form_of(const Binding& binding) const {
  if (is_string(binding.field)) {
    return Use::Form::text;
  }
  if (is_real(binding.field)) {
    return decimal_mark_ == 0 || decimal_mark_ == '.' ? Use::Form::real : Use::Form::other;
  }
  return binding.reading.rule.scale ? Use::Form::other : Use::Form::integer;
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
  return !(is_real(binding.field) && to_real(value, decimal_mark_)) &&
         shape_of(value, decimal_mark_) == Shape::nothing;
}

[[gnu::always_inline]] inline bool FieldColumns::add_value(Binding& binding, const Value& value,
                                                           const Place& place, EventBlock& events) {
  if (is_string(binding.field)) {
    events.add_field(binding.column, value.text);
    return true;
  }
  if (is_real(binding.field)) {
    const std::optional<double> real = to_real(value, decimal_mark_);
    events.add_field(binding.column, real ? std::optional(word_of(*real)) : std::nullopt);
    return real.has_value();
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

void FieldColumns::add_other(Binding& binding, const FieldTable& table, const Place& place,
                             EventBlock& events) {
  Value value = table[binding.reading.field];
  if (binding.reading.rule.fallback && is_blank(binding, value)) {
    value = {Value::Kind::bare, *binding.reading.rule.fallback};
  }
  if (value && !add_value(binding, value, place, events)) {
    add_misfit(binding, value, place, events);
  }
}

void FieldColumns::add_supplement(const FieldTable& table, const Place& place, EventBlock& events) {
  for (Binding& binding : bindings_) {
    if (const Value value = table[binding.reading.field]) {
      add_value(binding, value, place, events);
    }
  }
}

void FieldColumns::add_misfit(Binding& binding, const Value& value, const Place& place,
                              EventBlock& events) {
  const FieldRule& rule = binding.reading.rule;
  if (!rule.type && !rule.scale && is_fraction(value, decimal_mark_)) {
    add_fraction(binding, value, place, events);
  } else if (!binding.has_told_of_misfit &&
             (!is_blank(binding, value) || to_real(value, decimal_mark_))) {
    binding.has_told_of_misfit = true;
    tell_of_misfit(binding, value, place);
  }
}

// The field has had only whole numbers where its type was worked out.
void FieldColumns::add_fraction(Binding& binding, const Value& value, const Place& place,
                                EventBlock& events) {
  const std::optional<double> real = to_real(value, decimal_mark_);
  if (binding.real_column && real) {
    events.add_field(binding.real_column, word_of(*real));
  } else if (can_start_over_) {
    start_over(input_name_, place, binding.field.name, value);
  } else if (!std::exchange(binding.has_told_of_fraction, true)) {
    ++lessons_;
    report_->add_notice(Notice::gap(
        "late-fraction",
        "{}: {}: `{}` is `{}` after only whole numbers, and the input cannot be read again; such "
        "values are a fault to read without `--field-type {}=double`",
        input_name_, place.text(), binding.field.name, excerpt(value.text),
        binding.reading.rule.field));
  }
}

void FieldColumns::tell_of_misfit(const Binding& binding, const Value& value, const Place& place) {
  ++lessons_;
  const std::string& field = binding.reading.rule.field;
  const Shape shape = shape_of(value, decimal_mark_);
  std::string fix = fmt::format("--field-type {}=string", field);
  if (shape == Shape::ambiguous) {
    fix = "--decimal-mark";
  } else if (shape == Shape::large) {
    fix = fmt::format("--field-type {}=uint", field);
  } else if (to_real(value, decimal_mark_) && !binding.reading.rule.scale) {
    fix = fmt::format("--field-type {}=double", field);
  }
  report_->add_notice(Notice::remark(
      "field-misfit",
      "{}: {}: `{}` is `{}`, which {} cannot hold; such values are a fault to read without `{}`",
      input_name_, place.text(), binding.field.name, excerpt(value.text),
      is_real(binding.field) ? "a double" : "its integer type", fix));
}

}  // namespace dtq::records
