// Reads protobuf without its schema. Bytes that make no sense throw Damage, which gives up on one
// packet.
#pragma once

#include <protozero/exception.hpp>
#include <protozero/varint.hpp>

#include <cstdint>
#include <optional>
#include <string_view>

#include "runtime/trace/formats/documents/damage.h"
#include "runtime/trace/formats/documents/protobuf.h"

namespace dtq::perfetto {

using documents::Damage;
using documents::ProtoField;
using documents::visit_fields;
using documents::visit_numbers;

inline std::int32_t int32_of(const ProtoField& field) {
  return static_cast<std::int32_t>(field.number);
}

inline std::int64_t int64_of(const ProtoField& field) {
  return static_cast<std::int64_t>(field.number);
}

inline std::uint64_t take_varint(std::string_view& packed) {
  try {
    const char* next = packed.data();
    const std::uint64_t number = protozero::decode_varint(&next, next + packed.size());
    packed.remove_prefix(next - packed.data());
    return number;
  } catch (const protozero::exception&) {
    throw Damage(documents::broken_message);
  }
}

// For a small or a rare message, since each look-up goes through all of it.
class Message {
 public:
  explicit Message(std::string_view bytes) : bytes_(bytes) {}

  template <typename Visit>
  void for_each(std::uint32_t id, Visit visit) const {
    visit_fields(bytes_, [&](const ProtoField& field) {
      if (field.tag == id) {
        visit(field);
      }
    });
  }

  // Of several, the last counts.
  std::optional<ProtoField> find(std::uint32_t id) const {
    std::optional<ProtoField> found;
    for_each(id, [&](const ProtoField& field) { found = field; });
    return found;
  }

  ProtoField operator[](std::uint32_t id) const { return find(id).value_or(ProtoField()); }
  Message child(std::uint32_t id) const { return Message((*this)[id].bytes); }

 private:
  std::string_view bytes_;
};

}  // namespace dtq::perfetto
