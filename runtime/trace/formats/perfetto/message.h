// Reads protobuf without its schema. A field of another wire type than was expected is 0, or empty.
#pragma once

#include <protozero/exception.hpp>
#include <protozero/pbf_reader.hpp>
#include <protozero/varint.hpp>

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string_view>

namespace dtq::perfetto {

// Gives up on one packet, as a protozero::exception does. Its text is the cause of the loss.
class Damage : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The cause to give for a protozero::exception.
inline constexpr std::string_view not_protobuf = "a packet that is not protobuf";

struct WireField {
  std::uint32_t id = 0;
  bool is_bytes = false;
  // The bits of a number of any type.
  std::uint64_t number = 0;
  // A string, a message or packed numbers.
  std::string_view bytes = {};

  std::int32_t int32() const { return static_cast<std::int32_t>(number); }
  std::int64_t int64() const { return static_cast<std::int64_t>(number); }
};

template <typename Visit>
[[gnu::always_inline]] inline void for_each_field(std::string_view message, Visit visit) {
  using protozero::pbf_wire_type;
  for (protozero::pbf_reader reader(message.data(), message.size()); reader.next();) {
    WireField field = {reader.tag(), reader.wire_type() == pbf_wire_type::length_delimited};
    if (field.is_bytes) {
      const protozero::data_view view = reader.get_view();
      field.bytes = {view.data(), view.size()};
    } else if (reader.wire_type() == pbf_wire_type::varint) {
      field.number = reader.get_uint64();
    } else if (reader.wire_type() == pbf_wire_type::fixed64) {
      field.number = reader.get_fixed64();
    } else {
      field.number = reader.get_fixed32();
    }
    visit(field);
  }
}

inline std::uint64_t take_varint(std::string_view& packed) {
  const char* next = packed.data();
  const std::uint64_t number = protozero::decode_varint(&next, next + packed.size());
  packed.remove_prefix(next - packed.data());
  return number;
}

// For a repeated number, which a writer may or may not pack.
template <typename Visit>
void for_each_number(const WireField& field, Visit visit) {
  if (!field.is_bytes) {
    visit(field.number);
  }
  for (std::string_view packed = field.bytes; !packed.empty();) {
    visit(take_varint(packed));
  }
}

// For a small or a rare message, since each look-up goes through all of it.
class Message {
 public:
  explicit Message(std::string_view bytes) : bytes_(bytes) {}

  template <typename Visit>
  void for_each(std::uint32_t id, Visit visit) const {
    for_each_field(bytes_, [&](const WireField& field) {
      if (field.id == id) {
        visit(field);
      }
    });
  }

  // Of several, the last counts.
  std::optional<WireField> find(std::uint32_t id) const {
    std::optional<WireField> found;
    for_each(id, [&](const WireField& field) { found = field; });
    return found;
  }

  WireField operator[](std::uint32_t id) const { return find(id).value_or(WireField()); }
  Message child(std::uint32_t id) const { return Message((*this)[id].bytes); }

 private:
  std::string_view bytes_;
};

}  // namespace dtq::perfetto
