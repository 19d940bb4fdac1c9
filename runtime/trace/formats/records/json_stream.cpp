#include "runtime/trace/formats/records/json_stream.h"

#include <fmt/core.h>

#include <algorithm>
#include <bitset>
#include <utility>

namespace dtq::records {
namespace {

// Finds the end of a value that comes in pieces.
class ValueScanner {
 public:
  enum class State : std::uint8_t { unfinished, finished, broken, too_deep };

  // Returns how much of the text belongs to the value.
  std::size_t scan(std::string_view text) {
    std::size_t at = 0;
    while (at < text.size() && state_ == State::unfinished) {
      at = is_in_string_ ? scan_string(text, at) : scan_structure(text, at);
    }
    return at;
  }

  State state() const { return state_; }

 private:
  std::size_t scan_string(std::string_view text, std::size_t at) {
    if (std::exchange(is_escaped_, false)) {
      return at + 1;
    }
    while (at < text.size() && text[at] != '"' && text[at] != '\\' && text[at] != '\n') {
      ++at;
    }
    if (at == text.size()) {
      return at;
    }
    is_escaped_ = text[at] == '\\';
    is_in_string_ = is_escaped_;
    if (text[at] == '\n') {
      state_ = State::broken;
    } else if (!is_in_string_ && depth_ == 0) {
      state_ = State::finished;
    }
    return at + 1;
  }

  std::size_t scan_structure(std::string_view text, std::size_t at) {
    const char c = text[at];
    if (c == '"') {
      is_in_string_ = true;
    } else if (c == '{' || c == '[') {
      open(c == '[');
    } else if (c == '}' || c == ']') {
      close(c == ']');
    }
    return at + 1;
  }

  void open(bool is_array) {
    if (depth_ == is_array_.size()) {
      state_ = State::too_deep;
    } else {
      is_array_[depth_++] = is_array;
    }
  }

  void close(bool is_array) {
    if (depth_ == 0 || is_array_[depth_ - 1] != is_array) {
      state_ = State::broken;
    } else if (--depth_ == 0) {
      state_ = State::finished;
    }
  }

  State state_ = State::unfinished;
  std::bitset<JsonStream::max_nesting> is_array_;
  std::size_t depth_ = 0;
  bool is_in_string_ = false;
  bool is_escaped_ = false;
};

using State = ValueScanner::State;

// Where the next object of a list seems to begin: at a brace after a comma or a line end.
std::size_t find_next_object(std::string_view text) {
  for (std::size_t at = text.find('{', 1); at != std::string_view::npos;
       at = text.find('{', at + 1)) {
    const std::size_t before = text.find_last_not_of(" \t", at - 1);
    if (before != std::string_view::npos && (text[before] == ',' || text[before] == '\n')) {
      return at;
    }
  }
  return std::string_view::npos;
}

}  // namespace

std::optional<std::size_t> json_length(std::string_view text) {
  ValueScanner scanner;
  const std::size_t length = scanner.scan(text);
  return scanner.state() == State::finished ? std::optional(length) : std::nullopt;
}

void report_end(const Input& input, const JsonParser& parser, TraceReport& report) {
  if (input.damage()) {
    report.add_loss(Loss::input_truncated, input.name(), "", *input.damage(), 0);
  }
  if (parser.has_met_other_encoding()) {
    report.add_notice(Notice::remark(
        "latin-1", "{}: some strings are not UTF-8, and were read as Latin-1", input.name()));
  }
}

JsonStream::JsonStream(Input& input, FieldTable& table, TraceReport& report)
    : input_(&input), report_(&report), parser_(table) {}

void JsonStream::skip_separators() {
  const std::string_view window = input_->window();
  input_->consume(std::ranges::find_if(window, [](char c) { return c != ',' && !is_space(c); }) -
                  window.begin());
}

std::optional<char> JsonStream::peek() {
  for (skip_separators(); input_->window().empty(); skip_separators()) {
    if (!input_->read_more()) {
      return std::nullopt;
    }
  }
  return input_->window()[0];
}

bool JsonStream::would_block() {
  skip_separators();
  return input_->window().empty() && input_->would_block();
}

bool JsonStream::read_object() {
  const bool is_object = peek() == '{';
  place_.number = input_->offset();
  if (!is_object) {
    skip_damage("not a JSON object");
    return false;
  }
  ValueScanner scanner;
  std::size_t length = scanner.scan(input_->window());
  while (scanner.state() == State::unfinished && length <= max_object_size) {
    if (!input_->read_more()) {
      skip_cut_off_object();
      return false;
    }
    length += scanner.scan(input_->window().substr(length));
  }
  if (scanner.state() == State::too_deep) {
    skip_damage(fmt::format("nested more than {} deep", max_nesting));
  } else if (length > max_object_size) {
    skip_damage(fmt::format("an object of over {} MiB", max_object_size >> 20));
  } else if (scanner.state() == State::broken ||
             !parser_.parse(input_->window().substr(0, length))) {
    skip_damage("not a JSON object");
  } else {
    input_->consume(length);
    return true;
  }
  return false;
}

void JsonStream::skip_damage(std::string_view cause) {
  report_->add_loss(Loss::records_damaged, input_->name(), place_.text(), cause);
  // So much of what comes before a brace is kept, to tell whether it begins an object.
  constexpr std::size_t context = 64;
  std::size_t next = find_next_object(input_->window());
  while (next == std::string_view::npos) {
    input_->consume(input_->window().size() - std::min(context, input_->window().size()));
    next = input_->read_more() ? find_next_object(input_->window()) : input_->window().size();
  }
  input_->consume(next);
}

void JsonStream::skip_cut_off_object() {
  // If it only lacks a brace, it has taken all the later objects with it.
  const bool may_be_several = find_next_object(input_->window()) != std::string_view::npos;
  if (!input_->was_stopped()) {
    report_->add_loss(Loss::input_truncated, input_->name(), place_.text(),
                      "the file ends within an object", may_be_several ? 0 : 1);
  }
  input_->consume(input_->window().size());
  was_cut_off_ = true;
}

std::optional<std::string> JsonStream::skip_value() {
  constexpr std::size_t max_kept = 256;
  const std::optional<char> first = peek();
  input_->fill(max_kept);
  const std::string head(input_->window().substr(0, max_kept));
  if (first != '"' && first != '{' && first != '[') {
    const std::string token = head.substr(0, head.find_first_of(",:{}[]\" \t\r\n"));
    input_->consume(token.size());
    return token.empty() ? std::nullopt : std::optional(token);
  }
  ValueScanner scanner;
  std::size_t length = 0;
  while (scanner.state() == State::unfinished && input_->fill(1)) {
    const std::size_t count = scanner.scan(input_->window());
    input_->consume(count);
    length += count;
  }
  return scanner.state() == State::finished ? std::optional(head.substr(0, length)) : std::nullopt;
}

}  // namespace dtq::records
