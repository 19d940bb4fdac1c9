#include "runtime/trace/formats/jfr/bytes.h"

#include <algorithm>

#include "runtime/base/unicode.h"

namespace dtq::jfr {
namespace {

std::string to_utf8(std::u16string_view units) {
  if (std::ranges::all_of(units, [](char16_t unit) { return unit < 0x80; })) {
    return {units.begin(), units.end()};
  }
  const std::u16string marked = u'\ufeff' + std::u16string(units);
  std::string text;
  Utf16Reader().append({reinterpret_cast<const char*>(marked.data()), 2 * marked.size()}, text);
  return text;
}

}  // namespace

std::string take_string(std::string_view& bytes) {
  const std::uint8_t form = take_byte(bytes);
  if (form == null_form || form == empty_form) {
    return "";
  }
  if (form == pooled_form || form > latin1_form) {
    throw documents::Damage("a string of no known form");
  }
  const std::uint64_t length = take_varint(bytes);
  if (form == utf8_form) {
    return std::string(take_bytes(bytes, length));
  }
  std::u16string units;
  while (units.size() < length) {
    units += static_cast<char16_t>(form == utf16_form ? take_varint(bytes) : take_byte(bytes));
  }
  return to_utf8(units);
}

void skip_string(std::string_view& bytes) {
  const std::uint8_t form = take_byte(bytes);
  if (form > latin1_form) {
    throw documents::Damage("a string of no known form");
  }
  const std::uint64_t number = form >= pooled_form ? take_varint(bytes) : 0;
  if (form == utf8_form || form == latin1_form) {
    take_bytes(bytes, number);
  }
  for (std::uint64_t i = 0; form == utf16_form && i < number; ++i) {
    take_varint(bytes);
  }
}

}  // namespace dtq::jfr
