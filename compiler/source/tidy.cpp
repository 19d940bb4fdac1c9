#include "compiler/source/tidy.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "runtime/base/spelling.h"
#include "runtime/base/unicode.h"

namespace dtq {
namespace {

std::string decode(std::string_view bytes) {
  std::string text;
  if (has_utf16_mark(bytes)) {
    Utf16Reader().append(bytes, text);
  } else {
    text = bytes;
  }
  if (text.starts_with(utf8_byte_order_mark)) {
    text.erase(0, utf8_byte_order_mark.size());
  }
  return text;
}

std::string with_plain_line_ends(std::string_view text) {
  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (!text.substr(i).starts_with("\r\n")) {
      result += text[i] == '\r' ? '\n' : text[i];
    }
  }
  return result;
}

struct Lookalike {
  std::string_view text;
  char plain;
};

constexpr auto lookalikes = std::to_array<Lookalike>({
    {"\u00a0", ' '},  {"\u2002", ' '},  {"\u2003", ' '}, {"\u2007", ' '}, {"\u2009", ' '},
    {"\u200b", ' '},  {"\u202f", ' '},  {"\u3000", ' '}, {"\ufeff", ' '}, {"\u2010", '-'},
    {"\u2011", '-'},  {"\u2012", '-'},  {"\u2013", '-'}, {"\u2014", '-'}, {"\u2212", '-'},
    {"\u201c", '"'},  {"\u201d", '"'},  {"\u201e", '"'}, {"\u2033", '"'}, {"\u2018", '\''},
    {"\u2019", '\''}, {"\u2032", '\''}, {"\u00d7", '*'},
});

// A stretch of the text, and the character that it stands for.
struct Character {
  std::size_t offset;
  std::size_t length;
  char plain;

  bool is_lookalike() const { return length > 1; }
  std::size_t end() const { return offset + length; }
};

// Finds the lookalikes that must be replaced. Those in comments and literals are the author's own,
// except that a script which has been through a web page has had its strings' spaces changed too.
class LookalikeFinder {
 public:
  explicit LookalikeFinder(std::string_view text) : text_(text) {}

  std::vector<Character> find() {
    for (std::size_t at = 0; at < text_.size();) {
      at = pass(character_at(at));
    }
    if (!in_code_.empty()) {
      in_code_.insert(in_code_.end(), spaces_in_literals_.begin(), spaces_in_literals_.end());
      std::ranges::sort(in_code_, {}, &Character::offset);
    }
    return in_code_;
  }

 private:
  Character character_at(std::size_t at) const {
    if ((text_[at] & 0x80) != 0) {
      for (const Lookalike& lookalike : lookalikes) {
        if (text_.substr(at).starts_with(lookalike.text)) {
          return {at, lookalike.text.size(), lookalike.plain};
        }
      }
    }
    return {at, 1, text_[at]};
  }

  // Returns the end of the comment, literal or single character that begins with `first`.
  std::size_t pass(const Character& first) {
    const std::string_view rest = text_.substr(first.offset);
    if (rest.starts_with("/*") || rest.starts_with("//")) {
      const std::string_view closer = rest[1] == '*' ? "*/" : "\n";
      return first.offset + std::min(rest.find(closer, 2), rest.size()) + closer.size();
    }
    note(first);
    if (first.plain != '"' && first.plain != '\'') {
      return first.end();
    }
    // A curly quote closes a straight one only if no straight one does.
    std::optional<Character> close = find_close(first, first.is_lookalike());
    close = close ? close : find_close(first, true);
    if (!close) {
      return std::min(text_.find('\n', first.offset), text_.size());
    }
    for (std::size_t at = first.end(); at < close->offset; ++at) {
      if (const Character inner = character_at(at); inner.is_lookalike() && inner.plain == ' ') {
        spaces_in_literals_.push_back(inner);
      }
    }
    note(*close);
    return close->end();
  }

  std::optional<Character> find_close(const Character& open, bool may_be_curly) const {
    for (std::size_t at = open.end(); at < text_.size() && text_[at] != '\n';) {
      const Character next = character_at(at);
      if (next.plain == open.plain && (may_be_curly || !next.is_lookalike())) {
        return next;
      }
      at = next.end() + (next.plain == '\\' ? 1 : 0);
    }
    return std::nullopt;
  }

  void note(const Character& character) {
    if (character.is_lookalike()) {
      in_code_.push_back(character);
    }
  }

  std::string_view text_;
  std::vector<Character> in_code_;
  std::vector<Character> spaces_in_literals_;
};

std::string with_plain_punctuation(const SourceFile& file, Warnings& warnings) {
  const std::vector<Character> found = LookalikeFinder(file.text()).find();
  if (!found.empty()) {
    warnings.add({&file, found[0].offset, found[0].length},
                 fmt::format("read {} as plain ASCII, here as `{}`",
                             counted(found.size(), "typographic character"), found[0].plain),
                 "web pages and word processors change quotes, dashes and spaces");
  }
  std::string result;
  std::size_t copied = 0;
  for (const Character& character : found) {
    result.append(file.text(), copied, character.offset - copied);
    result += character.plain;
    copied = character.end();
  }
  return result.append(file.text(), copied);
}

// Where the interpreter and its flags end, on a `#!` line that goes on with D.
std::size_t end_of_interpreter(std::string_view line) {
  const auto word_end = [&](std::size_t from) {
    return std::min(line.find_first_of(" \t", line.find_first_not_of(" \t", from)), line.size());
  };
  std::size_t end = word_end(2);
  while (end < line.size()) {
    std::string_view word = line.substr(end, word_end(end) - end);
    word.remove_prefix(std::min(word.find_first_not_of(" \t"), word.size()));
    if (!word.starts_with('-') && word != "dtq" && word != "dtrace") {
      break;
    }
    end = word_end(end);
  }
  return end;
}

std::string without_interpreter(const SourceFile& file, Warnings& warnings) {
  std::string text = file.text();
  const std::size_t start = text.find_first_not_of(" \t\n");
  if (start == std::string::npos || text.compare(start, 2, "#!") != 0) {
    return text;
  }
  const std::string_view line =
      file.position(start).line_text.substr(file.position(start).offset_in_line);
  std::size_t length = line.size();
  if (line.find('{') != std::string_view::npos) {
    length = end_of_interpreter(line);
    warnings.add({&file, start, length},
                 "the script goes on in its `#!` line, and is read from there",
                 "its line breaks seem to have been lost");
  }
  return text.replace(start, length, length, ' ');
}

}  // namespace

std::string tidy_script(const std::string& name, std::string_view bytes, Warnings& warnings) {
  const SourceFile decoded(name, with_plain_line_ends(decode(bytes)));
  const SourceFile plain(name, with_plain_punctuation(decoded, warnings));
  return without_interpreter(plain, warnings);
}

}  // namespace dtq
