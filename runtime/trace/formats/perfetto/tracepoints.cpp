#include "runtime/trace/formats/perfetto/tracepoints.h"

#include <fmt/format.h>
#include <sys/sysmacros.h>

#include <algorithm>
#include <cstddef>
#include <utility>

#include "runtime/base/error.h"
#include "runtime/base/input/scanning.h"
#include "runtime/trace/formats/kernel/event_writer.h"
#include "runtime/trace/model/event_kinds.h"
#include "runtime/trace/model/span_marker.h"

namespace dtq::perfetto {
namespace {

using kernel::Value;

enum GenericField : std::uint8_t { generic_name = 1, generic_fields = 2 };

Word kernel_device(std::uint64_t device) {
  constexpr int minor_bits = 20;
  return (Word{major(device)} << minor_bits) | minor(device);
}

}  // namespace

std::string_view text_among(std::span<const Value> values, std::string_view name) {
  const auto found = std::ranges::find(values, name, &Value::name);
  return found == values.end() ? "" : found->text;
}

Tracepoints::Kind* Tracepoints::keep(FtraceSchema schema) {
  if (kinds_.size() == kernel::EventWriter::max_types) {
    throw Error(fmt::format("{} has more than {} kinds of event, which is more than dtq reads",
                            contents_->name, kinds_.size()));
  }
  return &kinds_.emplace_back(Kind{std::move(schema)});
}

void Tracepoints::describe(std::string_view descriptor) {
  enum : std::uint8_t { field_id = 1, event_descriptor = 2, group_name = 3 };
  const Message message(descriptor);
  if (const std::uint32_t id = int32_of(message[field_id]); !by_id_.contains(id)) {
    Kind* kind =
        keep(FtraceSchema::described(message[group_name].bytes, message[event_descriptor].bytes));
    by_id_[id] = kind;
  }
}

Tracepoints::Kind* Tracepoints::find(const ProtoField& event) {
  if (event.tag == generic_id) {
    const std::string_view name = Message(event.bytes)[generic_name].bytes;
    const auto found = generic_.find(name);
    return found != generic_.end()
               ? found->second
               : generic_[std::string(name)] =
                     keep({std::string(kernel::group_of(name)), std::string(name)});
  }
  if (const auto found = by_id_.find(event.tag); found != by_id_.end()) [[likely]] {
    return found->second;
  }
  std::optional<FtraceSchema> schema = FtraceSchema::known(event.tag);
  return schema ? by_id_[event.tag] = keep(std::move(*schema)) : nullptr;
}

void Tracepoints::add_generic_value(std::string_view field) {
  enum : std::uint8_t { name = 1, str_value = 3, int_value = 4, uint_value = 5 };
  Value value = {"", Value::Type::integer};
  visit_fields(field, [&](const ProtoField& part) {
    if (part.tag == name) {
      value.name = part.bytes;
    } else if (part.tag == str_value) {
      value.type = Value::Type::text;
      value.text = part.bytes;
    } else if (part.tag == int_value || part.tag == uint_value) {
      value.type = part.tag == int_value ? Value::Type::integer : Value::Type::unsigned_integer;
      value.number = int64_of(part);
    }
  });
  values_.push_back(value);
}

void Tracepoints::add_value(const FtraceField& field, std::string_view name,
                            const ProtoField& value, const SequenceState& state) {
  using enum FtraceField::Type;
  switch (field.type) {
    case int32:
      return values_.push_back({name, Value::Type::integer, int32_of(value)});
    case int64:
      return values_.push_back({name, Value::Type::integer, int64_of(value)});
    case uint64:
      return values_.push_back({name, Value::Type::unsigned_integer, int64_of(value)});
    case device:
      return values_.push_back({name, Value::Type::integer, kernel_device(value.number)});
    case text: {
      std::string_view line = value.bytes;
      take_suffix(line, "\n");
      return values_.push_back({name, Value::Type::text, {}, line});
    }
    case kernel_symbol:
      return values_.push_back(
          {name,
           Value::Type::text,
           {},
           state.find(Table::kernel_symbols, value.number).value_or("<unknown>")});
  }
}

std::span<const Value> Tracepoints::values_of(const Kind& kind, const ProtoField& event,
                                              const SequenceState& state) {
  values_.clear();
  const FtraceField* repeated = nullptr;
  std::size_t index = 0;
  const auto add_element = [&](const FtraceField& field, const ProtoField& element) {
    index = std::exchange(repeated, &field) == &field ? index + 1 : 0;
    if (index < field.elements.size()) {
      add_value(field, field.elements[index], element, state);
    }
  };
  visit_fields(event.bytes, [&](const ProtoField& value) {
    const auto field = std::ranges::find(kind.schema.fields, value.tag, &FtraceField::id);
    if (event.tag == generic_id && value.tag == generic_fields) {
      add_generic_value(value.bytes);
    } else if (field == kind.schema.fields.end()) {
      return;
    } else if (field->elements.empty()) {
      add_value(*field, field->name, value, state);
    } else if (field->type == FtraceField::Type::text) {
      add_element(*field, value);
    } else {
      visit_numbers(value, [&](std::uint64_t number) { add_element(*field, {.number = number}); });
    }
  });
  return values_;
}

void Tracepoints::note_marker(std::string_view text) {
  const std::optional<SpanMarker> marker = SpanMarker::parse(text);
  if (marker && marker_keys_.insert(marker->key()).second) {
    contents_->markers.emplace_back(text);
  }
}

void Tracepoints::learn(Kind& kind, std::span<const Value> values) {
  if (!kind.number) {
    kind.number = contents_->types.size();
    contents_->types.push_back(kernel::tracepoint_type({kind.schema.group, kind.schema.name}));
    contents_->has_bare_tids = contents_->has_cpu = contents_->tasks.is_system_wide = true;
  }
  if (!kind.format.place(values)) {
    kind.format.learn(values, contents_->types[*kind.number].format);
  }
  if (kind.schema.group == "ftrace") {
    note_marker(text_among(values, "buf"));
  }
}

bool Tracepoints::is_wanted(const Kind& kind, EventBlock& events) const {
  // The survey has met with damage here, and so will the decoding.
  if (!kind.number || contents_->types[*kind.number].want.is_wanted) {
    return true;
  }
  events.skipped_types.add(*kind.number);
  return false;
}

void Tracepoints::add(Kind& kind, EventHeader header, std::span<const Value> values,
                      EventBlock& events) {
  if (!kind.number || !kind.format.place(values) || !kind.format.pack(values, payload_)) {
    throw Damage("an ftrace event with more fields or more text than dtq reads");
  }
  header.kind = tracepoint_hit;
  header.number = *kind.number;
  events.add(header);
  events.add_part({payload_part, payload_.bytes()});
}

}  // namespace dtq::perfetto
