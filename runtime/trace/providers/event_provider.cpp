#include "runtime/trace/providers/event_provider.h"

#include <algorithm>
#include <utility>

namespace dtq {
namespace {

constexpr std::size_t max_positions = 10;

Field field_of(const PayloadField& field) {
  FieldType type = FieldType::int64;
  if (field.is_text()) {
    type = FieldType::string;
  } else if (!field.is_signed && field.size == sizeof(Word)) {
    type = FieldType::uint64;
  }
  return {"args->" + field.name, type};
}

}  // namespace

std::vector<PayloadField> all_fields(const TracepointFormat& format) {
  std::vector<PayloadField> fields = format.fields;
  fields.insert(fields.end(), format.common_fields.begin(), format.common_fields.end());
  return fields;
}

ProbeId offer_event(Catalogue& catalogue, std::string group, std::string name,
                    std::span<const PayloadField> fields, const Signature& context) {
  Signature signature = context;
  for (const PayloadField& field : fields) {
    signature.fields.push_back(field_of(field));
  }
  return catalogue.add({.name = {"event", std::move(group), "", std::move(name)},
                        .signature = catalogue.add_signature(std::move(signature))});
}

void PayloadColumns::bind_names(std::span<const PayloadField> fields, ProbeFilter& filter,
                                ProbeId probe) {
  for (const PayloadField& field : fields) {
    const std::string name = field_of(field).name;
    const Column column =
        field.is_text() ? filter.plan().string_column(name) : filter.plan().integer_column(name);
    bind({field, column, field.is_text()}, filter[probe].columns);
  }
}

void PayloadColumns::bind_positions(std::span<const PayloadField> fields, ProbeFilter& filter,
                                    ProbeId probe) {
  for (std::size_t i = 0; i < std::min(fields.size(), max_positions); ++i) {
    const Column column = filter.plan().argument_column(static_cast<int>(i));
    bind({fields[i], column, false}, filter[probe].columns);
  }
}

void PayloadColumns::bind(const Binding& binding, ColumnMask wanted) {
  if ((binding.column.mask() & wanted) != 0) {
    bindings_.push_back(binding);
  }
}

void PayloadColumns::set(std::string_view payload, Batch& batch) const {
  for (const auto& [field, column, is_string_column] : bindings_) {
    batch.set_missing(column);
    if (is_string_column) {
      if (const std::optional<std::string_view> text = field.text(payload)) {
        batch.set_string(column, *text);
      }
    } else if (!field.is_text()) {
      if (const std::optional<Word> value = field.integer(payload)) {
        batch.set(column, *value);
      }
    }
  }
}

}  // namespace dtq
