#include "runtime/trace/formats/perfetto/ftrace_schema.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <iterator>

#include "runtime/base/input/scanning.h"
#include "runtime/trace/formats/kernel/event_text.h"
#include "runtime/trace/formats/perfetto/message.h"

namespace dtq::perfetto {
namespace {

// The text has the group, the name, and then the fields. Each of those is its number, the letter of
// its type, a star if it is repeated, a colon and its name.
struct Listed {
  std::uint32_t id;
  const char* text;
};

constexpr Listed listed_events[] = {
#include "runtime/trace/formats/perfetto/ftrace_events.inc"
};

FtraceField parse_field(std::string_view word) {
  constexpr std::size_t most_elements = 16;
  const auto id = parse_as<std::uint32_t>(take_while(word, is_digit));
  const std::string_view type = take_until(word, ":");
  FtraceField field = {*id, FtraceField::Type{type[0]}, std::string(word)};
  for (std::size_t index = 0; type.ends_with('*') && index < most_elements; ++index) {
    field.elements.push_back(fmt::format("{}[{}]", word, index));
  }
  return field;
}

}  // namespace

std::optional<FtraceSchema> FtraceSchema::known(std::uint32_t id) {
  const Listed* found = std::ranges::lower_bound(listed_events, id, {}, &Listed::id);
  if (found == std::end(listed_events) || found->id != id) {
    return std::nullopt;
  }
  std::string_view text = found->text;
  FtraceSchema schema = {std::string(take_word(text)), std::string(take_word(text))};
  while (!text.empty()) {
    schema.fields.push_back(parse_field(take_word(text)));
  }
  return schema;
}

FtraceSchema FtraceSchema::described(std::string_view group, std::string_view descriptor) {
  enum : std::uint8_t { name_field = 1, members = 2, number = 3, type = 5 };
  enum : std::uint8_t { type_uint64 = 4, type_string = 9 };
  const Message message(descriptor);
  FtraceSchema schema = {
      std::string(group.empty() ? kernel::group_of(message[name_field].bytes) : group),
      std::string(message[name_field].bytes)};
  message.for_each(members, [&](const ProtoField& each) {
    using enum FtraceField::Type;
    const Message field(each.bytes);
    const FtraceField::Type integer = field[type].number == type_uint64 ? uint64 : int64;
    schema.fields.push_back({static_cast<std::uint32_t>(field[number].number),
                             field[type].number == type_string ? text : integer,
                             std::string(field[name_field].bytes)});
  });
  return schema;
}

}  // namespace dtq::perfetto
