#include "runtime/base/regular_expression.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/base/error.h"
#include "runtime/base/output/visible_text.h"
#include "runtime/base/spelling.h"
#include "runtime/base/unicode.h"

namespace dtq {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

// Most strings are short and ASCII, for which this loop is several times as fast as is_utf8().
bool has_no_strays(std::string_view text) {
  unsigned char bits = 0;
  for (const char byte : text) {
    bits |= static_cast<unsigned char>(byte);
  }
  return bits < 0x80 || is_utf8(text);
}

// To RE2, not even `.` matches a stray byte. So each becomes the surrogate U+DC00 plus its value,
// which RE2 takes for a character and which no valid text holds.
std::string with_surrogates(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const std::size_t length = character_length(text);
    if (length == 0) {
      const auto byte = static_cast<unsigned char>(text[0]);
      result +=
          {'\xed', static_cast<char>(0xb0 | (byte >> 6)), static_cast<char>(0x80 | (byte & 0x3f))};
    }
    result += text.substr(0, length);
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return result;
}

std::string without_surrogates(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const bool is_surrogate =
        text.size() >= 3 && (text.starts_with("\xed\xb2") || text.starts_with("\xed\xb3"));
    result += is_surrogate ? static_cast<char>(((text[1] & 3) << 6) | (text[2] & 0x3f)) : text[0];
    text.remove_prefix(is_surrogate ? 3 : 1);
  }
  return result;
}

// Outside a literal that is given straight to a function, `\b` and `\1` are C's control characters.
void refuse_spent_escapes(std::string_view text, int highest) {
  for (const char byte : text) {
    if (byte > 0 && byte <= highest) {
      throw Error(fmt::format(
          R"(`\{0}` has become a control character; write `\\{0}` in a string that is kept for later)",
          byte == '\b' ? 'b' : static_cast<char>('0' + byte)));
    }
  }
}

std::string_view advice_on(const RE2& refused) {
  const std::string& part = refused.error_arg();
  switch (refused.error_code()) {
    case RE2::ErrorBadPerlOp:
      return "; RE2 cannot look ahead or behind, and names a group with (?P<name>...)";
    case RE2::ErrorBadEscape:
      return part.find_first_of("123456789") == 1 ? "; RE2 has no back-references" : "";
    case RE2::ErrorRepeatArgument:
      return part == "*" ? "; write `.*` for any text, or use glob()" : "";
    case RE2::ErrorTrailingBackslash:
      return R"(; a backslash itself is written `\\\\`)";
    default:
      return "";
  }
}

// Takes one character from the glob, or a backslash and the one that it quotes.
std::string take_quoted(std::string_view& glob) {
  glob.remove_prefix(glob.size() > 1 && glob[0] == '\\' ? 1 : 0);
  const std::string_view byte = glob.substr(0, 1);
  glob.remove_prefix(1);
  return RE2::QuoteMeta(piece_of(byte));
}

// Takes a set such as `[!a-z[:digit:]]`. A `]` that comes first is a member.
std::string take_set(std::string_view& glob) {
  const bool is_negated = glob.find_first_of("!^", 1) == 1;
  glob.remove_prefix(is_negated ? 2 : 1);
  std::string members;
  while (!glob.starts_with(']') || members.empty()) {
    if (glob.empty()) {
      throw Error(R"(a `[` of the glob is not closed; write `\[` for the bracket itself)");
    }
    const std::size_t class_end = glob.starts_with("[:") ? glob.find(":]") : nowhere;
    if (class_end != nowhere || glob[0] == '-') {
      const std::size_t length = class_end != nowhere ? class_end + 2 : 1;
      members += glob.substr(0, length);
      glob.remove_prefix(length);
    } else {
      members += take_quoted(glob);
    }
  }
  glob.remove_prefix(1);
  return fmt::format("[{}{}]", is_negated ? "^" : "", members);
}

}  // namespace

RegularExpression::RegularExpression(std::string_view pattern)
    : compiled_(with_surrogates(pattern), RE2::Quiet) {
  refuse_spent_escapes(pattern, '\b');
  if (!compiled_.ok()) {
    constexpr std::size_t most_shown = 200;
    throw Error(fmt::format("the pattern is not valid: {}{}",
                            visible(without_surrogates(compiled_.error()).substr(0, most_shown)),
                            advice_on(compiled_)));
  }
}

void RegularExpression::check_group(Word group) const {
  if (group < 0 || group > groups()) {
    throw Error(fmt::format("the pattern has {}, so there is no group {}; 0 is the whole match",
                            counted(groups(), "group"), group));
  }
}

void RegularExpression::check_rewrite(std::string_view rewrite) const {
  refuse_spent_escapes(rewrite, std::min(groups(), 7));
  check_group(RE2::MaxSubmatch(piece_of(rewrite)));
  if (std::string cause; !compiled_.CheckRewriteString(piece_of(rewrite), &cause)) {
    throw Error(R"(in a replacement, `\0` to `\9` are groups, and a backslash itself is `\\\\`)");
  }
}

bool RegularExpression::occurs_in(std::string_view text) const {
  const auto search = [&](std::string_view valid) {
    return compiled_.Match(piece_of(valid), 0, valid.size(), RE2::UNANCHORED, nullptr, 0);
  };
  return has_no_strays(text) ? search(text) : search(with_surrogates(text));
}

bool RegularExpression::find(std::string_view text, int last, Groups& groups) const {
  const bool is_valid = has_no_strays(text);
  const std::string mended = is_valid ? "" : with_surrogates(text);
  const std::string_view subject = is_valid ? text : mended;
  groups.parts_.resize(last + 1);
  if (!compiled_.Match(piece_of(subject), 0, subject.size(), RE2::UNANCHORED, groups.parts_.data(),
                       last + 1)) {
    return false;
  }
  const auto place_in_text = [&](const char* at) {
    return without_surrogates({subject.data(), at}).size();
  };
  for (re2::StringPiece& part : groups.parts_) {
    if (!is_valid && part.data() != nullptr) {
      const std::size_t start = place_in_text(part.begin());
      part = piece_of(text.substr(start, place_in_text(part.end()) - start));
    }
  }
  return true;
}

std::optional<std::string> RegularExpression::capture(std::string_view text, Word group) const {
  check_group(group);
  Groups groups;
  const bool is_found = find(text, static_cast<int>(group), groups);
  return is_found ? std::optional<std::string>(groups[group]) : std::nullopt;
}

std::string RegularExpression::replace(std::string_view text, std::string_view rewrite) const {
  check_rewrite(rewrite);
  // There may be a match at every byte.
  constexpr std::size_t longest_result = std::size_t{1} << 30;
  if (text.size() * rewrite.size() > longest_result) {
    throw Error("the string and its replacement are so long that the result could pass 1 GB");
  }
  const bool is_valid = has_no_strays(text);
  std::string result = is_valid ? std::string(text) : with_surrogates(text);
  if (is_valid) {
    RE2::GlobalReplace(&result, compiled_, piece_of(rewrite));
    return result;
  }
  RE2::GlobalReplace(&result, compiled_, with_surrogates(rewrite));
  return without_surrogates(result);
}

std::string pattern_of_glob(std::string_view glob) {
  std::string pattern = R"((?s)\A)";
  while (!glob.empty()) {
    if (glob[0] == '*' || glob[0] == '?') {
      pattern += glob[0] == '*' ? ".*" : ".";
      glob.remove_prefix(1);
    } else {
      pattern += glob[0] == '[' ? take_set(glob) : take_quoted(glob);
    }
  }
  return pattern + R"(\z)";
}

}  // namespace dtq
