#include "runtime/trace/formats/records/value.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>
#include <initializer_list>

#include "runtime/base/spelling.h"

namespace dtq::records {
namespace {

// Takes a sign, and says whether it is a minus. Spreadsheets write U+2212.
bool take_sign(std::string_view& text) {
  return !take(text, "+") && (take(text, "-") || take(text, "\u2212"));
}

std::optional<Number> shift(Wide digits, int exponent, bool is_exact) {
  if (digits == 0 || exponent < -max_digits) {
    return Number{0, is_exact && digits == 0};
  }
  if (exponent < 0) {
    const Wide divisor = powers_of_ten[-exponent];
    return Number{(digits + (divisor / 2)) / divisor, is_exact && digits % divisor == 0};
  }
  if (exponent > max_digits || digits >= powers_of_ten[max_digits - exponent]) {
    return std::nullopt;
  }
  return Number{digits * powers_of_ten[exponent], is_exact};
}

std::optional<int> parse_exponent(std::string_view text) {
  if (text.empty()) {
    return 0;
  }
  if (!take(text, "e") && !take(text, "E")) {
    return std::nullopt;
  }
  const bool is_negative = take_sign(text);
  const std::optional<std::uint16_t> size = parse_as<std::uint16_t>(text);
  return size ? std::optional(is_negative ? -*size : +*size) : std::nullopt;
}

std::optional<Number> parse_unsigned(std::string_view text, int scale) {
  if (take(text, "0x") || take(text, "0X")) {
    const std::optional<std::uint64_t> value = parse_as<std::uint64_t>(text, 16);
    return value ? shift(*value, scale, true) : std::nullopt;
  }
  const std::string_view whole = take_while(text, is_digit);
  const std::string_view fraction = take(text, ".") ? take_while(text, is_digit) : "";
  const std::optional<int> exponent = parse_exponent(text);
  if (!exponent || (whole.empty() && fraction.empty())) {
    return std::nullopt;
  }
  Wide digits = 0;
  bool is_exact = true;
  for (const std::string_view part : {whole, fraction}) {
    for (const char digit : part) {
      if (digits < powers_of_ten[max_digits - 1]) {
        digits = (digits * 10) + (digit - '0');
      } else {
        is_exact &= digit == '0';
        ++scale;
      }
    }
  }
  return shift(digits, scale + *exponent - static_cast<int>(fraction.size()), is_exact);
}

std::optional<Number> parse_plain(std::string_view text, int scale) {
  const bool is_negative = take_sign(text);
  std::optional<Number> number = parse_unsigned(text, scale);
  if (number && is_negative) {
    number->value = -number->value;
  }
  return number;
}

std::optional<double> parse_real(std::string_view text) {
  double real = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = fast_float::from_chars(text.data(), end, real);
  // Later releases of the library also give the 0 or the infinity for what is out of range.
  const bool is_number = stop == end && error != std::errc::invalid_argument && !std::isnan(real);
  return is_number ? std::optional(real) : std::nullopt;
}

std::optional<double> parse_signed_real(std::string_view text) {
  const bool is_negative = take_sign(text);
  const std::optional<double> real = text.starts_with('-') ? std::nullopt : parse_real(text);
  return real && is_negative ? std::optional(-*real) : real;
}

// Reads 1,234.5, 1.234,5, 1 234,5 or 1'234.5, given which mark begins the fraction. `parse` gets it
// as 1234.5.
template <typename Parse>
auto parse_grouped(std::string_view text, char decimal_mark, Parse parse) -> decltype(parse(text)) {
  std::string plain = take_sign(text) ? "-" : "";
  const std::string_view first = take_while(text, is_digit);
  if (first.empty() && !text.starts_with(decimal_mark)) {
    return std::nullopt;
  }
  plain += first;
  const std::string_view other_mark = decimal_mark == ',' ? "." : ",";
  while (take(text, other_mark) || take(text, "'") || take(text, "\u00a0") ||
         take(text, "\u202f")) {
    const std::string_view group = take_while(text, is_digit);
    if (group.size() != 3 || first.empty() || first.size() > 3 || first[0] == '0') {
      return std::nullopt;
    }
    plain += group;
  }
  if (take(text, {&decimal_mark, 1})) {
    plain += '.';
  }
  return parse(plain.append(text));
}

template <typename Parse>
auto parse_cell(std::string_view text, char decimal_mark, Parse parse) -> decltype(parse(text)) {
  const auto plain = decimal_mark != ',' ? parse(text) : std::nullopt;
  if (plain && decimal_mark != either_mark) {
    return plain;
  }
  if (decimal_mark == '.' || decimal_mark == ',') {
    return parse_grouped(text, decimal_mark, parse);
  }
  const auto with_point = plain ? plain : parse_grouped(text, '.', parse);
  // Points alone are no sign of thousands: 192.168.100.200 is an address.
  const bool may_be_other = contains(text, ",") || (with_point && decimal_mark == either_mark);
  const auto with_comma = may_be_other ? parse_grouped(text, ',', parse) : std::nullopt;
  if (with_point && with_comma && with_point != with_comma) {
    return std::nullopt;
  }
  return with_point ? with_point : with_comma;
}

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) {
    return std::ranges::equal(text, word, {}, [](char c) { return is_upper(c) ? c | 0x20 : c; });
  });
}

bool is_blank_word(std::string_view text) {
  return is_one_of(text, {"", "-", "na", "n/a", "#n/a", "null", "none", "nan", "inf", "-inf",
                          "+inf", "infinity", "-infinity"});
}

// Most texts soon show that they are no number, in any of its spellings.
bool is_surely_text(std::string_view text) {
  const auto is_in_number = [](char c) {
    return (c >= '+' && c <= '9' && c != '/') || c == '\'' || (c | 0x20) == 'e' ||
           static_cast<signed char>(c) <= ' ';
  };
  std::string_view rest = text;
  take_while(rest, is_in_number);
  return !rest.empty() && (rest[0] | 0x20) != 'x' && !is_one_of(trimmed(text), {"true", "false"}) &&
         !is_blank_word(text);
}

// Such digits are a code, which a number would not spell again.
bool has_leading_zero(std::string_view text) {
  return text.size() > 1 && text[0] == '0' && is_digit(text[1]);
}

// Of a value that no integer type holds. Digits alone are a code, and so is a cell such as 1234e56,
// which may be the start of a hash.
Shape shape_of_wide(const Value& value, char decimal_mark) {
  const char* marks = value.kind == Value::Kind::cell ? ".,+" : ".eE";
  const bool is_real =
      value.text.find_first_of(marks) != std::string_view::npos && to_real(value, decimal_mark);
  return is_real ? Shape::fraction : Shape::text;
}

[[gnu::noinline]] std::optional<double> to_real_slowly(const Value& value, char decimal_mark) {
  const std::string_view text = trimmed(value.text);
  if (const std::optional<double> real = value.kind == Value::Kind::cell
                                             ? parse_cell(text, decimal_mark, parse_signed_real)
                                             : parse_signed_real(text)) {
    return real;
  }
  // Hexadecimal, true or false.
  const std::optional<Number> number = to_number(value, 0, decimal_mark);
  return number && number->is_exact ? std::optional(static_cast<double>(number->value))
                                    : std::nullopt;
}

}  // namespace

std::optional<Number> to_number_slowly(const Value& value, int scale, char decimal_mark) {
  // Times such as 1700.250 are in most records of their traces.
  if (const std::size_t point = value.text.rfind('.');
      point != std::string_view::npos && value.kind != Value::Kind::cell) {
    const std::string_view decimals = value.text.substr(point + 1);
    const std::optional<std::uint64_t> whole = plain_digits(value.text.substr(0, point));
    const std::optional<std::uint64_t> fraction = plain_digits(decimals);
    if (whole && fraction && std::ssize(decimals) <= scale && point < max_digits / 2) {
      return Number{
          (*whole * powers_of_ten[scale]) + (*fraction * powers_of_ten[scale - decimals.size()]),
          true};
    }
  }
  const std::string_view text = trimmed(value.text);
  if (!text.empty() && is_letter(text[0])) {
    return is_one_of(text, {"true", "false"})
               ? shift(is_one_of(text, {"true"}) ? 1 : 0, scale, true)
               : std::nullopt;
  }
  const auto parse = [scale](std::string_view plain) { return parse_plain(plain, scale); };
  return value.kind == Value::Kind::cell ? parse_cell(text, decimal_mark, parse) : parse(text);
}

std::optional<double> to_real(const Value& value, char decimal_mark) {
  if (value.kind != Value::Kind::cell || decimal_mark == 0 || decimal_mark == '.') {
    if (const std::optional<double> real = parse_real(value.text)) {
      return real;
    }
  }
  return to_real_slowly(value, decimal_mark);
}

Shape shape_of(const Value& value, char decimal_mark) {
  if (value.text.empty() && value.kind != Value::Kind::quoted) {
    return Shape::nothing;
  }
  if (value.kind == Value::Kind::quoted) {
    // JSON has no such numbers, so dtq and many others write them as strings.
    const bool is_number =
        value.text == "NaN" || value.text == "Infinity" || value.text == "-Infinity";
    return is_number ? Shape::nothing : Shape::text;
  }
  if (has_leading_zero(value.text)) {
    return Shape::text;
  }
  if (value.text.size() <= std::numeric_limits<Word>::digits10 && plain_digits(value.text)) {
    return Shape::natural;
  }
  if (is_surely_text(value.text)) {
    return Shape::text;
  }
  const std::optional<Number> number = to_number(value, 0, decimal_mark);
  if (!number) {
    if (is_blank_word(value.text)) {
      return Shape::nothing;
    }
    return (decimal_mark == 0 || decimal_mark == either_mark) && to_number(value, 0, '.')
               ? Shape::ambiguous
               : shape_of_wide(value, decimal_mark);
  }
  if (!number->is_exact) {
    return Shape::fraction;
  }
  if (number->fits<std::int64_t>()) {
    return number->value < 0 ? Shape::negative : Shape::natural;
  }
  return number->fits<std::uint64_t>() ? Shape::large : shape_of_wide(value, decimal_mark);
}

std::string excerpt(std::string_view text, std::size_t size) {
  if (text.size() <= size) {
    return std::string(text);
  }
  while (size > 0 && (text[size] & 0xc0) == 0x80) {
    --size;  // to the start of a UTF-8 character
  }
  return std::string(text.substr(0, size)) + "...";
}

}  // namespace dtq::records
