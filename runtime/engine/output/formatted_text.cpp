#include "runtime/engine/output/formatted_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <ctime>

#include "runtime/abi/stack_text.h"
#include "runtime/base/output/output_file.h"
#include "runtime/base/output/real_text.h"
#include "runtime/base/output/visible_text.h"

namespace dtq {
namespace {

bool is_left_aligned(const FieldLayout& field) {
  return field.width < 0 || field.conversion.flags.find('-') != std::string::npos;
}

void append_padded(std::string& out, const FieldLayout& field, std::string_view text) {
  if (field.width == 0) {
    out += text;
    return;
  }
  const std::size_t padding =
      std::max<std::size_t>(std::abs(field.width), text.size()) - text.size();
  out.append(is_left_aligned(field) ? 0 : padding, ' ');
  out += text;
  out.append(is_left_aligned(field) ? padding : 0, ' ');
}

void append_text(std::string& out, const FieldLayout& field, std::string_view text) {
  append_padded(out, field, text.substr(0, field.precision.value_or(-1)));
}

template <int Base, typename Number>
void append_digits(std::string& out, const FieldLayout& field, Number number) {
  std::array<char, 24> digits;
  const char* end = std::to_chars(digits.begin(), digits.end(), number, Base).ptr;
  append_padded(out, field, {digits.data(), end});
}

// Leaves the finer points of C's flags to the C library.
template <typename Number>
void append_by_libc(std::string& out, const FieldLayout& field, std::string_view letters,
                    Number value) {
  const std::string format = fmt::format("%{}*.*{}", field.conversion.flags, letters);
  const int precision = field.precision.value_or(-1);
  std::array<char, 64> text;
  const std::size_t length =
      std::snprintf(text.data(), text.size(), format.c_str(), field.width, precision, value);
  if (length < text.size()) {
    out.append(text.data(), length);
    return;
  }
  const std::size_t start = out.size();
  out.resize(start + length);
  std::snprintf(out.data() + start, length + 1, format.c_str(), field.width, precision, value);
}

std::string escaped(std::string_view text) {
  constexpr std::string_view special("\a\b\f\n\r\t\v\"\\\0", 10);
  constexpr std::string_view letters = "abfnrtv\"\\0";
  std::string result;
  for (const unsigned char c : text) {
    if (const std::size_t index = special.find(static_cast<char>(c));
        index != std::string_view::npos) {
      append(result, "\\{}", letters[index]);
    } else if (c < ' ' || c > '~') {
      append(result, "\\{:03o}", c);
    } else {
      result += static_cast<char>(c);
    }
  }
  return result;
}

std::string local_time(Word nanoseconds, const char* layout) {
  const std::time_t seconds = nanoseconds / 1'000'000'000;
  std::tm parts = {};
  localtime_r(&seconds, &parts);
  std::array<char, 64> text = {};
  return {text.data(), std::strftime(text.data(), text.size(), layout, &parts)};
}

// As in DTrace, the width is that of each frame, and with `-` it is their indentation too.
void append_frames(std::string& out, const FieldLayout& field, std::string_view stack) {
  out += '\n';
  while (!stack.empty()) {
    out.append(is_left_aligned(field) ? std::abs(field.width) : 0, ' ');
    append_text(out, field, visible(take_frame(stack)));
    out += '\n';
  }
}

void append_value(std::string& out, const FieldLayout& field, Type type, Word word,
                  const StringPool& strings, const AddressNamer& name_address) {
  const char letter = field.conversion.letter;
  const bool is_address = letter == 'a' || letter == 'A';
  if (letter == 'k') {
    append_frames(out, field, strings[word]);
  } else if (is_address && !type.is_string() && name_address) {
    const AddressSpace space = letter == 'a' ? AddressSpace::kernel : AddressSpace::user;
    append_text(out, field,
                visible(name_address(space, extend(word, type->size * 8, false)).text()));
  } else if (letter == 's' && type.is_real()) {
    append_text(out, field, real_text(real_of(word)));
  } else if (letter == 's' || (is_address && type.is_string())) {
    append_text(out, field, strings[word]);
  } else if (letter == 'S') {
    append_text(out, field, escaped(strings[word]));
  } else if (type.is_real()) {
    append_real(out, field, real_of(word));
  } else if (field.conversion.is_real()) {
    append_real(out, field, static_cast<double>(widen(word, type->is_signed && word < 0)));
  } else {
    append_integer(out, field, word, type->size, type->is_signed);
  }
}

// Scripts often write printf("%c[2J", 27).
bool begins_escape_sequence(const PrintFormat& format, const Conversion& conversion, Word value) {
  const bool is_last = &conversion == &format.conversions.back();
  return conversion.letter == 'c' && value == '\033' &&
         (is_last ? format.suffix : std::next(&conversion)->prefix).starts_with('[');
}

// `file` is null, or has `out` as its text.
void convert(std::string& out, OutputFile* file, const PrintFormat& format,
             std::span<const Type> types, std::span<const Word> words, const StringPool& strings,
             const AggregatedWriter& write_aggregated, const AddressNamer& name_address) {
  std::size_t next = 0;
  const auto take_width = [&] {
    const Word width = wrap_to(types[next], words[next]);
    ++next;
    return static_cast<int>(
        std::clamp<Word>(width, -PrintFormat::max_width, PrintFormat::max_width));
  };
  const auto append_own = [&](const std::string& text) {
    out += text;
    if (file != nullptr) {
      file->mark_as_own(out.size() - text.size());
    }
  };
  for (const Conversion& conversion : format.conversions) {
    append_own(conversion.prefix);
    FieldLayout field = {conversion, conversion.takes_width ? take_width() : conversion.width,
                         conversion.precision};
    if (conversion.takes_precision) {
      field.precision = take_width();
    }
    if (field.precision < 0) {
      field.precision.reset();
    }
    if (conversion.is_aggregated) {
      write_aggregated(field);
    } else {
      const std::size_t begin = out.size();
      append_value(out, field, types[next].shown_for(words[next]), words[next], strings,
                   name_address);
      if (file != nullptr && conversion.letter == 's' && types[next].is_string()) {
        file->mark_if_literal(begin, strings[words[next]]);
      } else if (file != nullptr && begins_escape_sequence(format, conversion, words[next])) {
        file->mark_as_own(begin);
      }
      ++next;
    }
  }
  append_own(format.suffix);
}

}  // namespace

void append_real(std::string& out, const FieldLayout& field, double real) {
  const Conversion& conversion = field.conversion;
  // The sign of a NaN differs between processors.
  real = std::isnan(real) ? std::abs(real) : real;
  if (conversion.letter == 'f' && (conversion.flags.empty() || conversion.flags == "-")) {
    append_padded(out, field, fmt::format("{:.{}f}", real, field.precision.value_or(6)));
  } else {
    append_by_libc(out, field, {&conversion.letter, 1}, real);
  }
}

void append_integer(std::string& out, const FieldLayout& field, Word value, std::size_t size,
                    bool is_signed) {
  const Conversion& conversion = field.conversion;
  const char letter = conversion.letter;
  const auto character = static_cast<char>(value);
  const bool is_decimal = letter == 'd' || letter == 'i';
  const bool as_signed = is_decimal && (is_signed || conversion.has_length);
  const Word number = extend(value, size * 8, as_signed && is_signed);
  const auto bits = static_cast<unsigned long long>(number);
  const bool is_plain = !field.precision && (conversion.flags.empty() || conversion.flags == "-");

  if (letter == 'c') {
    append_padded(out, field, {&character, 1});
  } else if (letter == 'C') {
    append_text(out, field, escaped({&character, 1}));
  } else if (letter == 'Y' || letter == 'T') {
    append_text(out, field,
                local_time(value, letter == 'Y' ? "%Y %b %e %T" : "%a, %d %b %Y %T %Z"));
  } else if (letter == 'a' || letter == 'A') {
    append_text(out, field, fmt::format("{:#x}", bits));  // as DTrace shows an unknown symbol
  } else if (is_plain && as_signed) {
    append_digits<10>(out, field, number);
  } else if (is_plain && (is_decimal || letter == 'u')) {
    append_digits<10>(out, field, bits);
  } else if (is_plain && letter == 'x') {
    append_digits<16>(out, field, bits);
  } else if (is_decimal) {
    append_by_libc(out, field, as_signed ? "lld" : "llu", bits);
  } else {
    append_by_libc(out, field, std::string("ll") + (letter == 'p' ? 'x' : letter), bits);
  }
}

void append_formatted(std::string& out, const PrintFormat& format, std::span<const Type> types,
                      std::span<const Word> words, const StringPool& strings,
                      const AggregatedWriter& write_aggregated, const AddressNamer& name_address) {
  convert(out, nullptr, format, types, words, strings, write_aggregated, name_address);
}

void write_formatted(OutputFile& output, const PrintFormat& format, std::span<const Type> types,
                     std::span<const Word> words, const StringPool& strings,
                     const AggregatedWriter& write_aggregated, const AddressNamer& name_address) {
  convert(output.text(), &output, format, types, words, strings, write_aggregated, name_address);
}

}  // namespace dtq
