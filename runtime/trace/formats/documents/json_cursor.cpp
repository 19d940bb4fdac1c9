#include "runtime/trace/formats/documents/json_cursor.h"

#include <simdjson.h>

#include <algorithm>
#include <cmath>

#include "runtime/base/input/byte_vector.h"
#include "runtime/base/input/scanning.h"
#include "runtime/trace/formats/documents/damage.h"
#include "runtime/trace/formats/records/json_stream.h"

namespace dtq::documents {
namespace {

using State = records::ValueScanner::State;

constexpr const char* cut_off = "the file ends within its JSON";
constexpr const char* not_json = "not JSON";
constexpr const char* not_a_number = "not a number, or too large a one";

ByteVector ends_token(ByteVector bytes) {
  const ByteVector lower = bytes | 0x20;
  const ByteVector is_in_number = (bytes >= '+') & (bytes <= '9') & (bytes != ',') & (bytes != '/');
  return ~(is_in_number | ((lower >= 'a') & (lower <= 'z')) | (bytes == '_'));
}

// Sets the flag as soon as it knows, since the head may end anywhere after that.
void seek(JsonCursor& json, std::string_view path, bool& is_found, int arrays = 0) {
  constexpr int most_arrays = 2;
  if (json.peek() == '[' && arrays < most_arrays) {
    bool is_first = true;
    json.elements([&] {
      if (std::exchange(is_first, false)) {
        seek(json, path, is_found, arrays + 1);
      }
    });
  } else if (json.peek() == '{') {
    const std::string_view step = take_until(path, ".");
    json.members([&](std::string_view key) {
      if (key == step && path.empty()) {
        is_found = true;
      } else if (key == step) {
        seek(json, path, is_found);
      }
    });
  }
}

}  // namespace

bool JsonCursor::read_more() {
  if (input_ == nullptr) {
    return false;
  }
  input_->consume(input_->window().size() - rest_.size());
  const bool has_more = input_->read_more();
  rest_ = input_->window();
  end_ = input_->offset() + rest_.size();
  return has_more;
}

// A line may be a comment, or the fence that Markdown puts around code.
bool JsonCursor::is_at_end() {
  bool is_in_remark = false;
  do {
    for (; !rest_.empty(); rest_.remove_prefix(1)) {
      if (rest_[0] == '\n') {
        line_start_ = offset() + 1;
        is_in_remark = false;
      } else if (offset() == line_start_ && (rest_[0] == '/' || rest_[0] == '`')) {
        is_in_remark = true;
      } else if (rest_[0] != ',' && !is_space(rest_[0]) && !is_in_remark) {
        return false;
      }
    }
  } while (read_more());
  return true;
}

char JsonCursor::peek_further() {
  if (is_at_end()) {
    throw Cut(cut_off);
  }
  return rest_[0];
}

bool JsonCursor::open(char bracket) {
  if (close(bracket)) {
    return true;
  }
  if (rest_[0] != 'n' || take_token() != "null") {
    throw Damage(bracket == '{' ? "not the object that belongs here"
                                : "not the array that belongs here");
  }
  return false;
}

std::string_view JsonCursor::take_other_key(std::string& key) {
  if (peek() != '"') {
    throw Damage(not_json);
  }
  key = take_string();
  if (!close(':')) {
    throw Damage(not_json);
  }
  return key;
}

// A string with an escape that is none, or with half a surrogate pair, is kept as it is written.
std::string_view JsonCursor::take_other_string() {
  records::ValueScanner scanner;
  std::size_t length = scanner.scan(rest_);
  for (; scanner.state() == State::unfinished; length += scanner.scan(rest_.substr(length))) {
    if (length > max_string_size) {
      throw Damage("a string of over 16 MiB");
    }
    if (!read_more()) {
      throw Cut(cut_off);
    }
  }
  if (scanner.state() != State::finished) {
    throw Damage(not_json);
  }
  const std::string_view quoted = rest_.substr(0, length);
  rest_.remove_prefix(length);
  if (contains(quoted, "\\")) {
    simdjson::dom::parser parser;
    std::string_view text;
    if (parser.parse(quoted.data(), quoted.size()).get(text) == simdjson::SUCCESS) {
      unescaped_ = text;
      return unescaped_;
    }
  }
  return quoted.substr(1, length - 2);
}

// Every number is within brackets, so one that ends the file may lack digits.
std::string_view JsonCursor::take_token() {
  constexpr std::size_t longest = 1024;
  while (rest_.size() <= longest && read_more()) {
  }
  const std::string_view token = {rest_.begin(), find_byte(rest_.begin(), rest_.end(), ends_token)};
  rest_.remove_prefix(token.size());
  if (token.empty() || token.size() > longest) {
    throw Damage(not_json);
  }
  if (rest_.empty()) {
    throw Cut(cut_off);
  }
  return token;
}

records::Value JsonCursor::take_unquoted() {
  if (rest_[0] == '{' || rest_[0] == '[') {
    skip();
    return {};
  }
  const std::string_view token = take_token();
  return token == "null" ? records::Value() : records::Value{records::Value::Kind::bare, token};
}

std::optional<std::int64_t> JsonCursor::integer_or_nothing(int scale) {
  // Profiles are mostly long lists of small numbers.
  constexpr std::size_t most = sizeof(std::uint64_t);
  if (peek() != '"' && rest_.size() > most && scale <= 9) {
    const auto [value, count] = read_eight_digits(rest_.data());
    if (count > 0 && (rest_[count] == ',' || rest_[count] == ']')) {
      rest_.remove_prefix(count);
      return value * small_powers_of_ten[scale];
    }
  }
  const std::optional<records::Number> number =
      records::to_number({records::Value::Kind::bare, text()}, scale);
  return number && number->fits<std::int64_t>() ? std::optional<std::int64_t>(number->value)
                                                : std::nullopt;
}

std::int64_t JsonCursor::integer(int scale) {
  const std::optional<std::int64_t> number = integer_or_nothing(scale);
  return number ? *number : throw Damage(not_a_number);
}

double JsonCursor::real() {
  const std::optional<double> number = records::to_real({records::Value::Kind::bare, text()});
  return number && std::isfinite(*number) ? *number : throw Damage(not_a_number);
}

void JsonCursor::skip() {
  if (const char first = peek(); first != '"' && first != '{' && first != '[') {
    take_token();
    return;
  }
  records::ValueScanner scanner;
  for (rest_.remove_prefix(scanner.scan(rest_)); scanner.state() == State::unfinished;
       rest_.remove_prefix(scanner.scan(rest_))) {
    if (!read_more()) {
      throw Cut(cut_off);
    }
  }
  if (scanner.state() != State::finished) {
    throw Damage(scanner.state() == State::too_deep ? "JSON that is nested too deep" : not_json);
  }
}

void JsonCursor::skip_to_next_document(std::uint64_t after) {
  while (!is_at_end() &&
         (offset() != line_start_ || offset() <= after || (rest_[0] != '{' && rest_[0] != '['))) {
    rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size()));
  }
}

bool has_member(std::string_view head, std::string_view path) {
  constexpr std::size_t most_searched = std::size_t{1} << 20;
  head = head.substr(0, most_searched);
  JsonCursor json(head);
  if (json.is_at_end() || (json.peek() != '{' && json.peek() != '[') ||
      !contains(head, path.substr(path.rfind('.') + 1))) {
    return false;
  }
  bool is_found = false;
  try {
    seek(json, path, is_found);
  } catch (const Damage&) {
    return is_found;
  }
  return is_found;
}

}  // namespace dtq::documents
