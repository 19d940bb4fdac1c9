// Protocol buffers, field by field. A file is one message of any size, so its own fields are taken
// from the input one at a time. Bytes that make no message throw Damage.
#pragma once

#include <protozero/pbf_reader.hpp>

#include <cstdint>
#include <optional>
#include <string_view>

#include "runtime/base/input/input.h"
#include "runtime/trace/formats/documents/damage.h"

namespace dtq::documents {

inline constexpr const char* broken_message = "a broken protobuf message";

// A field of the wrong wire type reads as if it had its default value.
struct ProtoField {
  std::uint32_t tag = 0;
  protozero::pbf_wire_type type = protozero::pbf_wire_type::varint;
  // A varint, or the bits of a fixed number.
  std::uint64_t number = 0;
  std::string_view bytes = {};

  bool has_bytes() const { return type == protozero::pbf_wire_type::length_delimited; }
};

[[gnu::always_inline, gnu::flatten]] inline bool has_field(protozero::pbf_reader& reader) {
  return reader.next();
}

[[gnu::always_inline, gnu::flatten]] inline ProtoField take_field(protozero::pbf_reader& reader) {
  using enum protozero::pbf_wire_type;
  ProtoField field = {reader.tag(), reader.wire_type()};
  if (field.has_bytes()) {
    const protozero::data_view view = reader.get_view();
    field.bytes = {view.data(), view.size()};
  } else if (field.type == varint) {
    field.number = reader.get_uint64();
  } else {
    field.number = field.type == fixed64 ? reader.get_fixed64() : reader.get_fixed32();
  }
  return field;
}

// Calls `visit(field)` for each field of a whole message.
template <typename Visit>
void visit_fields(std::string_view message, Visit visit) {
  try {
    for (protozero::pbf_reader reader(message.data(), message.size()); has_field(reader);) {
      visit(take_field(reader));
    }
  } catch (const protozero::exception&) {
    throw Damage(broken_message);
  }
}

// Within visit_fields(): calls `visit(number)` for each varint of a repeated field, packed or not.
template <typename Visit>
void visit_numbers(const ProtoField& field, Visit visit) {
  if (!field.has_bytes()) {
    visit(field.number);
  }
  for (const char* next = field.bytes.begin(); next != field.bytes.end();) {
    visit(protozero::decode_varint(&next, field.bytes.end()));
  }
}

// Takes a field from the start of a file, which may end within the field. Its bytes are then those
// that are there, and `is_cut` is set. Nothing if the field cannot be told, or is none.
std::optional<ProtoField> take_from_head(std::string_view& head, bool& is_cut);

// Consumes the next field, whose bytes last until the input is read again. Nothing at the end.
std::optional<ProtoField> read_field(Input& input);

}  // namespace dtq::documents
