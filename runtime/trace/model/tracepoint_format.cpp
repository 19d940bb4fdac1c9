#include "runtime/trace/model/tracepoint_format.h"

#include <fmt/core.h>
#include <fmt/format.h>
#include <traceevent/event-parse.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <cstring>
#include <memory>
#include <utility>

#include "runtime/base/input/scanning.h"

namespace dtq {
namespace {

using Kind = PayloadField::Kind;

// The longest arrays are stacks and packet dumps, which no script reads element by element.
constexpr unsigned max_elements = 64;
// A payload's length has 16 bits.
constexpr int max_payload_size = 0xffff;

bool is_word_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

// Each of these removes what it names from the start of `text`, and says whether that was there.
bool eat(std::string_view& text, std::string_view literal) {
  const bool is_there = text.starts_with(literal);
  text.remove_prefix(is_there ? literal.size() : 0);
  return is_there;
}

bool eat_word(std::string_view& text) {
  const auto length = std::ranges::find_if_not(text, is_word_character) - text.begin();
  text.remove_prefix(length);
  return length > 0;
}

bool eat_bracketed(std::string_view& text, std::string_view open, std::string_view close) {
  if (!text.starts_with(open)) {
    return false;
  }
  const std::string_view inside = text.substr(0, text.find(close)).substr(open.size());
  const bool is_expression = std::ranges::all_of(inside, [](char c) {
    return is_word_character(c) || std::string_view(" ()+-*/<").find(c) != std::string_view::npos;
  });
  text.remove_prefix(is_expression ? open.size() + inside.size() : 0);
  return is_expression && eat(text, close);
}

// "const char * name;", "u8 name[4];" or "__data_loc char[] name;".
bool eat_declaration(std::string_view& text) {
  int words = 0;
  while (eat_word(text)) {
    ++words;
    if (eat_bracketed(text, "[", "]")) {
      return words >= 2 && (!eat(text, " ") || eat_word(text)) && eat(text, ";");
    }
    eat_bracketed(text, "((", "))");  // of an __attribute__
    text.remove_prefix(std::min(text.find_first_not_of(" *"), text.size()));
  }
  return words >= 2 && eat(text, ";");
}

bool eat_fields(std::string_view& text) {
  while (eat(text, "\tfield:")) {
    const bool is_sound = eat_declaration(text) && eat(text, "\toffset:") && eat_word(text) &&
                          eat(text, ";\tsize:") && eat_word(text) && eat(text, ";\tsigned:") &&
                          eat_word(text) && eat(text, ";\n");
    if (!is_sound) {
      return false;
    }
  }
  return true;
}

// libtraceevent trusts the kernel to have written a format, and crashes on many a damaged one.
bool is_well_formed(std::string_view text) {
  return eat(text, "name: ") && eat_word(text) && eat(text, "\nID: ") && eat_word(text) &&
         eat(text, "\nformat:\n") && eat_fields(text) && eat(text, "\n") && eat_fields(text) &&
         text.empty();
}

bool is_integer_size(unsigned size) {
  return std::has_single_bit(size) && size <= sizeof(Word);
}

// libtraceevent takes every array of bytes for a string, IP addresses included.
bool holds_text(const tep_format_field& field) {
  const std::string_view type = field.type;
  return (field.flags & TEP_FIELD_IS_STRING) != 0 && type.find("char") != std::string_view::npos &&
         type.find("unsigned") == std::string_view::npos;
}

Kind text_kind(const tep_format_field& field) {
  if ((field.flags & TEP_FIELD_IS_DYNAMIC) == 0) {
    return Kind::inline_text;
  }
  return (field.flags & TEP_FIELD_IS_RELATIVE) != 0 ? Kind::relative_text : Kind::located_text;
}

void add_elements(const PayloadField& array, unsigned count, std::vector<PayloadField>& fields) {
  const unsigned size = count == 0 ? 0 : array.size / count;
  for (unsigned i = 0; i < std::min(count, max_elements) && is_integer_size(size); ++i) {
    fields.push_back(
        {fmt::format("{}[{}]", array.name, i), array.offset + (i * size), size, array.is_signed});
  }
}

// Structures and arrays of varying length have no field.
void add_field(const tep_format_field& parsed, std::vector<PayloadField>& fields) {
  PayloadField field = {parsed.name, static_cast<std::uint32_t>(parsed.offset),
                        static_cast<std::uint32_t>(parsed.size),
                        (parsed.flags & TEP_FIELD_IS_SIGNED) != 0};
  const bool is_dynamic = (parsed.flags & TEP_FIELD_IS_DYNAMIC) != 0;
  if (holds_text(parsed) && (!is_dynamic || field.size == 4)) {
    field.kind = text_kind(parsed);
    fields.push_back(std::move(field));
  } else if (is_dynamic) {
    return;
  } else if ((parsed.flags & TEP_FIELD_IS_ARRAY) != 0) {
    add_elements(field, parsed.arraylen, fields);
  } else if (is_integer_size(field.size)) {
    fields.push_back(std::move(field));
  }
}

std::vector<PayloadField> fields_of(const tep_format_field* field) {
  std::vector<PayloadField> fields;
  for (; field != nullptr; field = field->next) {
    if (field->offset >= 0 && field->offset <= max_payload_size && field->size >= 0 &&
        field->size <= max_payload_size) {
      add_field(*field, fields);
    }
  }
  return fields;
}

}  // namespace

PayloadField::Slot PayloadField::slot_in(std::string_view payload) const {
  const std::size_t slots_end = Cursor(payload).u32();
  return offset + sizeof(Slot) <= std::min(slots_end, payload.size()) ? load<Slot>(payload, offset)
                                                                      : Slot();
}

std::optional<Word> PayloadField::other_integer(std::string_view payload) const {
  if (is_slot()) {
    const Slot slot = slot_in(payload);
    return slot.has_number ? std::optional(+slot.number) : std::nullopt;
  }
  if (is_text() || end() > payload.size()) {
    return std::nullopt;
  }
  std::uint64_t value = 0;
  std::memcpy(&value, payload.data() + offset, size);
  const unsigned unused_bits = 64 - (8 * size);
  return is_signed ? static_cast<Word>(value << unused_bits) >> unused_bits
                   : static_cast<Word>(value);
}

std::optional<std::string_view> PayloadField::bytes(std::string_view payload) const {
  if (!is_slot() && end() > payload.size()) {
    return std::nullopt;
  }
  if (kind == Kind::integer || kind == Kind::inline_text) {
    return payload.substr(offset, size == 0 ? std::string_view::npos : size);
  }
  const std::uint32_t location =
      is_slot() ? slot_in(payload).location : load<std::uint32_t>(payload, offset);
  const std::size_t start = (location & 0xffff) + (kind == Kind::relative_text ? end() : 0);
  const std::size_t length = location >> 16;
  if (location == Slot::no_text || start + length > payload.size()) {
    return std::nullopt;
  }
  return payload.substr(start, length);
}

std::optional<std::string_view> PayloadField::text(std::string_view payload) const {
  const std::optional<std::string_view> all = bytes(payload);
  return all ? std::optional(all->substr(0, all->find('\0'))) : std::nullopt;
}

std::optional<TracepointFormat> TracepointFormat::parse(std::string_view group,
                                                        std::string_view text, int long_size) {
  // The print format is C, of which we need nothing, and takes most of the time to parse.
  const std::size_t print_format = text.find("\nprint fmt:");
  if (print_format == std::string_view::npos || !is_well_formed(text.substr(0, print_format))) {
    return std::nullopt;
  }
  const std::string layout = fmt::format("{}\nprint fmt: \"\"\n", text.substr(0, print_format));

  tep_set_loglevel(TEP_LOG_NONE);
  const std::unique_ptr<tep_handle, decltype(&tep_free)> parser(tep_alloc(), tep_free);
  tep_set_long_size(parser.get(), long_size);
  tep_event* event = nullptr;
  // Under the group "ftrace" the library would make up print formats of its own.
  if (tep_parse_format(parser.get(), &event, layout.data(), layout.size(), "any") != 0) {
    return std::nullopt;
  }
  return TracepointFormat{std::string(group), event->name, static_cast<std::uint64_t>(event->id),
                          fields_of(event->format.common_fields), fields_of(event->format.fields)};
}

const PayloadField* TracepointFormat::find(std::string_view field_name) const {
  for (const std::vector<PayloadField>* list : {&fields, &common_fields}) {
    const auto found = std::ranges::find(*list, field_name, &PayloadField::name);
    if (found != list->end()) {
      return &*found;
    }
  }
  return nullptr;
}

bool TracepointFormat::has_integers(std::initializer_list<std::string_view> names) const {
  return std::ranges::all_of(names, [this](std::string_view field_name) {
    const PayloadField* field = find(field_name);
    return field != nullptr && !field->is_text() && !field->is_real();
  });
}

std::size_t TracepointFormat::fixed_size() const {
  std::size_t size = 0;
  for (const std::vector<PayloadField>* list : {&fields, &common_fields}) {
    for (const PayloadField& field : *list) {
      size = std::max(size, field.is_slot() ? 0 : field.end());
    }
  }
  return size;
}

}  // namespace dtq
