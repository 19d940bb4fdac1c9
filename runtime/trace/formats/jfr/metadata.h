// The types of a chunk. A value has no tags: it is its members, one after another.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace dtq::jfr {

struct Type;

struct Member {
  std::string name;
  const Type* type;
  // It holds the key of a value in its type's pool of constants.
  bool is_pooled = false;
  bool is_array = false;
  bool is_unsigned = false;
  // For a time: whether it is in the chunk's ticks, or else the nanoseconds in its unit.
  bool is_in_ticks = false;
  std::int64_t nanoseconds = 0;
  // Whether a time is a point, and no length.
  bool is_instant = false;
};

struct Type {
  enum class Form : std::uint8_t { structure, byte, varint, real, string };

  std::uint64_t id = 0;
  std::string name = {};
  Form form = Form::structure;
  // Of a number, as Java has it.
  int bits = 0;
  bool is_event = false;
  std::vector<Member> members = {};
};

// By their ids.
using Types = std::map<std::uint64_t, Type>;

// Reads a metadata event, from after its size and type. Throws Damage.
Types read_metadata(std::string_view event);

}  // namespace dtq::jfr
