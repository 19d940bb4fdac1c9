#include "runtime/trace/formats/kernel/event_probe.h"

#include <algorithm>

namespace dtq::kernel {
namespace {

constexpr std::size_t max_positions = 10;

FieldType type_of(const PayloadField& field) {
  if (field.is_text()) {
    return FieldType::string;
  }
  return !field.is_signed && field.size == sizeof(Word) ? FieldType::uint64 : FieldType::int64;
}

}  // namespace

EventProbe::EventProbe(Catalogue& catalogue, const Kind& kind)
    : kind_(&kind),
      signature_(catalogue.add_signature({})),
      id_(catalogue.add({{"event", kind.format.group, "", kind.format.name}, signature_})) {}

void EventProbe::describe(const Signature& context) {
  *signature_ = context;
  for (const PayloadField& field : all_fields(kind_->format)) {
    signature_->fields.push_back({"args->" + field.name, type_of(field)});
  }
}

void EventProbe::plan(ProbeFilter& filter) {
  const TracepointFormat& format = kind_->format;
  const std::vector<PayloadField> fields = all_fields(format);
  columns_ = {};
  columns_.bind_names(fields, filter, id_);
  columns_.bind_positions(format.fields, filter, id_);

  optional_.clear();
  const auto add_optional = [&](const PayloadField& field, Column column) {
    if ((column.mask() & filter[id_].columns) != 0) {
      optional_.emplace_back(field, column);
    }
  };
  for (std::size_t i = 0; i < fields.size() && kind_->learned; ++i) {
    if (fields[i].is_text()) {
      continue;
    }
    add_optional(fields[i], filter.plan().integer_column("args->" + fields[i].name));
    if (i < std::min(format.fields.size(), max_positions)) {
      add_optional(fields[i], filter.plan().argument_column(static_cast<int>(i)));
    }
  }
}

void EventProbe::set(std::string_view payload, Batch& batch) const {
  columns_.set(payload, batch);
  for (const auto& [field, column] : optional_) {
    if (!LearnedFormat::has(payload, field)) {
      batch.set_missing(column);
    }
  }
}

}  // namespace dtq::kernel
