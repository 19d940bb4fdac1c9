// logfmt, as Go's slog, logrus and go-kit write it: pairs such as key=value and key="any text", and
// keys alone, which are true. A quoted value has Go's or JSON's escapes.
#include <boost/locale/utf.hpp>

#include <algorithm>
#include <iterator>

#include "runtime/base/input/scanning.h"
#include "runtime/trace/formats/text_logs/text_formats.h"
#include "runtime/trace/formats/text_logs/text_records.h"

namespace dtq::text_logs {
namespace {

ByteVector is_invisible(ByteVector bytes) {
  return bytes >= 0 && bytes <= ' ';
}

template <typename Test>
[[gnu::always_inline]] inline std::string_view take_before(std::string_view& text, Test test) {
  const std::string_view taken(text.begin(), find_byte(text.begin(), text.end(), test));
  text.remove_prefix(taken.size());
  return taken;
}

std::optional<std::uint32_t> take_hex(std::string_view& text, char letter, std::size_t digits) {
  const std::optional<std::uint32_t> value =
      text.size() > digits && text[0] == letter
          ? parse_as<std::uint32_t>(text.substr(1, digits), 16)
          : std::nullopt;
  text.remove_prefix(value ? digits + 1 : 0);
  return value;
}

// The text is what follows the backslash. An escape that is unknown stays as it is.
void append_escaped(std::string_view& text, std::string& out) {
  constexpr std::string_view letters = R"(abfnrtv"\/)";
  constexpr std::string_view meanings = "\a\b\f\n\r\t\v\"\\/";
  if (const std::size_t index = letters.find(text[0]); index != std::string_view::npos) {
    out += meanings[index];
    text.remove_prefix(1);
  } else if (const std::optional<std::uint32_t> byte = take_hex(text, 'x', 2)) {
    out += static_cast<char>(*byte);
  } else if (const std::optional<std::uint32_t> code = take_hex(text, 'u', 4)) {
    boost::locale::utf::utf_traits<char>::encode(*code, std::back_inserter(out));
  } else {
    out += '\\';
  }
}

std::string_view unescaped(std::string_view text, std::string& buffer) {
  buffer.clear();
  while (!text.empty()) {
    buffer += take_until(text, "\\");
    if (!text.empty()) {
      append_escaped(text, buffer);
    }
  }
  return buffer;
}

class Logfmt final : public Syntax {
 public:
  explicit Logfmt(const Setting& setting) : Syntax(setting) {
    for (const Alias& alias : aliases_) {
      table_.always_want(alias.key);
    }
  }

  Outcome read(std::string_view line) override {
    table_.begin_record(line);
    pairs_ = lone_keys_ = 0;
    for (line = trimmed(line); !line.empty(); take_while(line, is_space)) {
      if (!take_pair(line) || pairs_ == 0) {
        return Outcome::mismatch;
      }
    }
    for (const Alias& alias : aliases_) {
      if (table_[alias.key] && !table_[alias.field]) {
        set_text(alias.field, table_[alias.key].text);
      }
    }
    return Outcome::record;
  }

  // Settings have one pair to a line, and a shell's commands have many words.
  bool is_typical() const override { return pairs_ >= 2 && pairs_ > lone_keys_; }

 private:
  // Another name of a field that all kinds of log share.
  struct Alias {
    FieldId key;
    FieldId field;
  };

  // A key with its equals sign.
  struct Opening {
    ShortText text;
    std::optional<FieldId> field;
  };

  bool take_pair(std::string_view& text) {
    // Most lines have the keys of the last, and where a known one ends needs no search.
    Opening& last = openings_[pairs_ % openings_.size()];
    const std::string_view start = text;
    const bool is_known = last.text.size - 1 < text.size() &&
                          ShortText::of_padded({text.data(), last.text.size}) == last.text;
    text.remove_prefix(is_known ? last.text.size - 1 : 0);
    if (!is_known) {
      take_before(text, [](ByteVector c) { return is_invisible(c) || c == '=' || c == '"'; });
    }
    const std::string_view key(start.begin(), text.begin());
    const bool has_value = take(text, "=");
    const bool has_quote = text.starts_with('"');
    const std::optional<std::string_view> quoted = has_value ? take_quoted(text) : std::nullopt;
    if (key.empty() || (has_quote && !quoted)) {
      return false;
    }
    ++(has_value ? pairs_ : lone_keys_);
    const std::string_view plain = has_value && !quoted ? take_before(text, is_invisible) : "true";
    std::optional<FieldId> field = last.field;
    if (!is_known) {
      field = pairs_ > 0 ? field_of_key(key) : std::nullopt;
      if (has_value && field && key.size() < ShortText::capacity) {
        last = {ShortText::of_padded({key.data(), key.size() + 1}), field};
      }
    }
    if (field && table_.is_wanted(*field)) {
      if (!quoted) {
        set_cell(*field, plain);
      } else {
        set_text(*field, contains(*quoted, "\\") ? unescaped(*quoted, buffer_of(*field)) : *quoted);
      }
    }
    return true;
  }

  std::array<Alias, 2> aliases_ = {
      {{field("lvl"), field("level")}, {field("msg"), field("message")}}};
  // By the number of pairs before it.
  std::array<Opening, 32> openings_;
  std::size_t pairs_ = 0;
  std::size_t lone_keys_ = 0;
};

constexpr Kind logfmt = {"logfmt", {"logfmt file"}, "not a line of key=value pairs", make<Logfmt>};

}  // namespace
}  // namespace dtq::text_logs

dtq::Format dtq::logfmt_format() {
  return text_logs::format_of<text_logs::logfmt>();
}
