#include "runtime/trace/providers/event_provider.h"

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/base/word.h"
#include "runtime/trace/model/event_kinds.h"

namespace dtq {
namespace {

constexpr std::size_t max_positions = 10;

Field field_of(const PayloadField& field) {
  const bool is_unsigned = !field.is_signed && field.size == sizeof(Word);
  const FieldType integer = is_unsigned ? FieldType::uint64 : FieldType::int64;
  const FieldType number = field.is_real() ? FieldType::real : integer;
  return {"args->" + field.name, field.is_text() ? FieldType::string : number};
}

}  // namespace

EventProbe::EventProbe(RowWriter& rows, const EventType& type)
    : rows_(&rows),
      type_(&type),
      signature_(rows.add_signature()),
      id_(rows.offer(type.name, signature_)) {}

void EventProbe::refresh() {
  const TracepointFormat& format = type_->format;
  signature_->fields = rows_->context().fields;
  fields_.clear();
  measures_.clear();
  for (const std::vector<PayloadField>* fields : {&format.fields, &format.common_fields}) {
    for (const PayloadField& field : *fields) {
      signature_->fields.push_back(field_of(field));
      bind(field);
    }
  }
  for (const auto& [name, word] : type_->measures) {
    signature_->fields.push_back({"args->" + name, FieldType::uint64});
    if (const Column column = rows_->column("args->" + name); is_read(column)) {
      measures_.emplace_back(word, column);
    }
  }
  for (std::size_t i = 0; i < std::min(format.fields.size(), max_positions); ++i) {
    bind({format.fields[i], rows_->argument(i), FieldType::int64});
  }
}

// A field whose type was learnt may have turned into text since the script was compiled.
void EventProbe::bind(const PayloadField& field) {
  if (rows_->is_enabled(id_)) {
    Field offered = field_of(field);
    PayloadField as_read = field;
    if (field.kind == PayloadField::Kind::slot_text && !rows_->plan().column(offered)) {
      as_read.kind = PayloadField::Kind::slot_integer;
      offered.type = FieldType::int64;
    }
    bind({as_read, rows_->plan().column(offered), offered.type});
  }
}

bool EventProbe::is_read(Column column) const {
  return column && (column.mask() & rows_->filter()[id_].columns) != 0;
}

void EventProbe::bind(const Binding& binding) {
  if (is_read(binding.column)) {
    fields_.push_back(binding);
  }
}

// Text has no address and a double is no integer, so their argN are missing.
void EventProbe::set(const Event& event) const {
  const std::string_view payload = fields_.empty() ? "" : event.text(payload_part);
  for (const auto& [field, column, type] : fields_) {
    if (type == FieldType::string) {
      rows_->set_string(column, field.text(payload));
    } else {
      const bool fits = field.is_real() ? type == FieldType::real : !field.is_text();
      rows_->set(column, fits ? field.integer(payload) : std::nullopt);
    }
  }
  for (const auto& [word, column] : measures_) {
    rows_->set(column, event.find_word(word));
  }
}

}  // namespace dtq
