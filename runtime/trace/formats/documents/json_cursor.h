// Walks through JSON of any size, in the order in which it is written. simdjson needs a whole
// document in memory, and has nothing to give of one that lacks its end.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/base/input/byte_vector.h"
#include "runtime/base/input/input.h"
#include "runtime/trace/formats/records/value.h"

namespace dtq::documents {

// What is not JSON throws Damage, except that commas may be missing or spare.
class JsonCursor {
 public:
  static constexpr std::size_t max_string_size = std::size_t{16} << 20;

  explicit JsonCursor(Input& input) : input_(&input), rest_(input.window()), end_(input.offset()) {
    end_ += rest_.size();
  }
  // Input::padding bytes after the text must be readable.
  explicit JsonCursor(std::string_view text) : rest_(text), end_(text.size()) {}

  std::uint64_t offset() const { return end_ - rest_.size(); }
  bool is_at_end();
  // The first character of the next value.
  [[gnu::always_inline]] char peek() {
    rest_.remove_prefix(rest_.starts_with(',') ? 1 : 0);
    const bool is_there =
        !rest_.empty() && rest_[0] > ' ' && rest_[0] != ',' && rest_[0] != '/' && rest_[0] != '`';
    return is_there ? rest_[0] : peek_further();
  }

  // Each of the rest takes the next value.

  // Calls `visit(key)` at the value of each member, and passes over the value if that does not take
  // it. A null has no members.
  template <typename Visit>
  void members(Visit visit) {
    KeyRoom room;
    for (const bool is_open = open('{'); is_open && !close('}');) {
      const std::string_view key = take_key(room);
      visit_or_skip([&] { visit(key); });
    }
  }

  // The same with `visit()`, for an array.
  template <typename Visit>
  void elements(Visit visit) {
    for (const bool is_open = open('['); is_open && !close(']');) {
      visit_or_skip(visit);
    }
  }

  // The same for the elements of an array, or for a lone value in place of one.
  template <typename Visit>
  void one_or_more(Visit visit) {
    if (peek() == '[') {
      elements(visit);
    } else {
      visit_or_skip(visit);
    }
  }

  // Empty for a null, an object or an array. The text lasts until the next call.
  [[gnu::always_inline]] records::Value scalar() {
    return peek() == '"' ? records::Value{records::Value::Kind::quoted, take_string()}
                         : take_unquoted();
  }
  std::string_view text() { return scalar().text; }
  // The number, quoted or not, times ten to the power of `scale`, and rounded.
  std::int64_t integer(int scale = 0);
  std::optional<std::int64_t> integer_or_nothing(int scale);
  double real();
  void skip();

  // After damage: goes on to a line that begins with a bracket, which is past the offset `after`.
  void skip_to_next_document(std::uint64_t after);

 private:
  // For a key, which must last while its value is read.
  struct KeyRoom {
    std::array<char, 32> small;
    std::string large;
  };

  template <typename Visit>
  [[gnu::always_inline]] void visit_or_skip(Visit visit) {
    peek();
    const std::uint64_t start = offset();
    visit();
    if (offset() == start) {
      skip();
    }
  }

  bool read_more();
  bool open(char bracket);
  char peek_further();
  [[gnu::always_inline]] bool close(char bracket) {
    const bool is_there = peek() == bracket;
    rest_.remove_prefix(is_there ? 1 : 0);
    return is_there;
  }
  [[gnu::always_inline]] std::string_view take_key(KeyRoom& room) {
    const std::size_t size = plain_size();
    if (size > room.small.size() || !rest_.starts_with('"') || size + 2 >= rest_.size() ||
        rest_[size + 2] != ':') [[unlikely]] {
      return take_other_key(room.large);
    }
    std::memcpy(room.small.data(), rest_.data() + 1, room.small.size());
    rest_.remove_prefix(size + 3);
    return {room.small.data(), size};
  }
  std::string_view take_other_key(std::string& key);

  // Of the string that comes next, if it has no escape and all of it is here. Otherwise npos.
  [[gnu::always_inline]] std::size_t plain_size() const {
    const char* const stop = find_byte(rest_.begin() + 1, rest_.end(), [](ByteVector bytes) {
      return (bytes == '"') | (bytes == '\\') | (bytes == '\n');
    });
    return stop != rest_.end() && *stop == '"' ? stop - rest_.begin() - 1 : std::string_view::npos;
  }
  [[gnu::always_inline]] std::string_view take_string() {
    const std::size_t size = plain_size();
    if (size == std::string_view::npos) [[unlikely]] {
      return take_other_string();
    }
    const std::string_view text(rest_.data() + 1, size);
    rest_.remove_prefix(size + 2);
    return text;
  }
  std::string_view take_other_string();
  records::Value take_unquoted();
  std::string_view take_token();

  Input* input_ = nullptr;
  std::string_view rest_;
  // The offset at which `rest_` ends.
  std::uint64_t end_;
  // The offset of the last line's start that was passed between values.
  std::uint64_t line_start_ = 0;
  std::string unescaped_;
};

// Whether the first value of a file's head has a member at a path such as "data.spans.name". An
// array on the way stands for its first element.
bool has_member(std::string_view head, std::string_view path);

}  // namespace dtq::documents
