#include "compiler/parameters.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>

#include "compiler/parse/literals.h"
#include "runtime/abi/options.h"
#include "runtime/base/duration.h"
#include "runtime/base/error.h"

namespace dtq {
namespace {

using Kind = ParameterDeclaration::Kind;

constexpr std::string_view blanks = " \t\r\n";

// A quoted stretch is one word.
std::string_view take_word(std::string_view& rest) {
  rest.remove_prefix(std::min(rest.find_first_not_of(blanks), rest.size()));
  std::size_t end = rest.find_first_of(blanks);
  if (rest.starts_with('"')) {
    for (end = 1; end < rest.size() && rest[end] != '"';) {
      end += rest[end] == '\\' ? 2 : 1;
    }
    ++end;
  }
  const std::string_view word = rest.substr(0, end);
  rest.remove_prefix(word.size());
  return word;
}

bool is_quoted(std::string_view word) {
  return word.size() > 1 && word.starts_with('"') && word.ends_with('"');
}

bool is_identifier(std::string_view word) {
  const auto is_allowed = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  return !word.empty() && (word[0] < '0' || word[0] > '9') && std::ranges::all_of(word, is_allowed);
}

// "-3", "0x1f", "64k" or "2M". A small `m` is left to times.
std::optional<Word> parse_number(std::string_view text) {
  const bool is_hexadecimal = text.starts_with("0x");
  text.remove_prefix(is_hexadecimal ? 2 : 0);
  Word number = 0;
  const auto [end, status] =
      std::from_chars(text.data(), text.data() + text.size(), number, is_hexadecimal ? 16 : 10);
  const std::string_view suffix = text.substr(end - text.data());
  const std::size_t power =
      suffix.empty() ? 0 : std::string_view("KMGT").find(suffix == "k" ? "K" : suffix) + 1;
  if (status != std::errc() || suffix.size() > 1 || (!suffix.empty() && power == 0) ||
      __builtin_mul_overflow(number, Word{1} << (10 * power), &number)) {
    return std::nullopt;
  }
  return number;
}

std::optional<Kind> kind_of(std::string_view value) {
  if (is_quoted(value)) {
    return Kind::text;
  }
  if (parse_number(value)) {
    return Kind::number;
  }
  if (parse_real(value)) {
    return Kind::real;
  }
  return parse_duration(value) ? std::optional(Kind::time) : std::nullopt;
}

}  // namespace

std::optional<double> parse_real(std::string_view text) {
  double real = 0;
  const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), real);
  const bool is_whole_text = status == std::errc() && end == text.data() + text.size();
  return is_whole_text && std::isfinite(real) ? std::optional(real) : std::nullopt;
}

std::optional<ParameterDeclaration> parse_parameter(std::string_view line) {
  if (!line.starts_with('#')) {
    return std::nullopt;
  }
  line.remove_prefix(1);
  for (const std::string_view expected : {"pragma", "D", "parameter"}) {
    if (take_word(line) != expected) {
      return std::nullopt;
    }
  }
  const std::string_view name = take_word(line);
  const std::string_view value = take_word(line);
  const std::string_view doc = take_word(line);
  const std::optional<Kind> kind = kind_of(value);
  if (!is_identifier(name) || !kind || (!doc.empty() && !is_quoted(doc)) ||
      !take_word(line).empty()) {
    return std::nullopt;
  }
  return ParameterDeclaration{std::string(name), *kind,
                              kind == Kind::text ? unquote(value) : std::string(value),
                              doc.empty() ? "" : unquote(doc)};
}

std::vector<ParameterDeclaration> parameters_of(std::string_view script) {
  std::vector<ParameterDeclaration> declarations;
  while (!script.empty()) {
    const std::string_view line = script.substr(0, script.find('\n'));
    script.remove_prefix(std::min(line.size() + 1, script.size()));
    if (std::optional<ParameterDeclaration> declaration = parse_parameter(line)) {
      declarations.push_back(std::move(*declaration));
    }
  }
  return declarations;
}

ScriptParameter parameter_value(const ParameterDeclaration& declaration, std::string_view text) {
  const std::string given(text);
  if (declaration.kind == Kind::text) {
    return {given, std::nullopt, given};
  }
  if (declaration.kind == Kind::number) {
    const std::optional<Word> number = parse_number(text);
    if (!number) {
      throw Error(
          fmt::format("`{}` takes a whole number, with K, M or G after it if wanted, not `{}`",
                      declaration.name, text));
    }
    return {given, std::to_string(*number), std::to_string(*number)};
  }
  if (declaration.kind == Kind::real) {
    const std::optional<double> real = parse_real(text);
    if (!real) {
      throw Error(
          fmt::format("`{}` takes a number, such as 2 or 0.25, not `{}`", declaration.name, text));
    }
    return {given, fmt::format("{:.17e}", *real), given};
  }
  const std::optional<Time> time = parse_duration(text);
  if (!time || (*time != 0 && std::isalpha(static_cast<unsigned char>(text.back())) == 0)) {
    throw Error(
        fmt::format("`{}` takes a time with its unit, such as 250us, 10ms or 1.5s, not `{}`",
                    declaration.name, text));
  }
  return {given, std::to_string(static_cast<Word>(*time)),
          parse_interval(text) == time ? given : fmt::format("{}ns", *time)};
}

std::optional<std::string_view> assigned_name(std::string_view argument) {
  const std::string_view name = argument.substr(0, argument.find('='));
  return name.size() < argument.size() && is_identifier(name) ? std::optional(name) : std::nullopt;
}

}  // namespace dtq
