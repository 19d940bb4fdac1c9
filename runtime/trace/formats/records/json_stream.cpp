#include "runtime/trace/formats/records/json_stream.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "runtime/base/input/byte_vector.h"
#include "runtime/trace/model/notice.h"

namespace dtq::records {
namespace {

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

std::size_t ValueScanner::scan(std::string_view text) {
  const auto is_notable = [](auto bytes) {
    return bytes == '"' || bytes == '\\' || bytes == '\n' || (bytes | 0x20) == '{' ||
           (bytes | 0x20) == '}';
  };
  std::size_t at = 0;
  while (at < text.size() && state_ == State::unfinished) {
    if (std::exchange(is_escaped_, false)) {
      ++at;
    } else if (at += length_before_first(text.substr(at), is_notable); at < text.size()) {
      take(text[at++]);
    }
  }
  return at;
}

void ValueScanner::take(char c) {
  if (c == '"') {
    is_in_string_ = !is_in_string_;
    state_ = is_in_string_ || depth_ > 0 ? state_ : State::finished;
  } else if (is_in_string_) {
    is_escaped_ = c == '\\';
    state_ = c == '\n' ? State::broken : state_;
  } else if ((c == '{' || c == '[') && depth_ == max_nesting) {
    state_ = State::too_deep;
  } else if (c == '{' || c == '[') {
    is_array_[depth_++] = c == '[';
  } else if (c == '}' || c == ']') {
    const bool is_match = depth_ > 0 && is_array_[depth_ - 1] == (c == ']');
    depth_ -= depth_ > 0 ? 1 : 0;
    state_ = !is_match ? State::broken : (depth_ == 0 ? State::finished : state_);
  }
}

std::optional<std::size_t> json_length(std::string_view text) {
  ValueScanner scanner;
  const std::size_t length = scanner.scan(text);
  return scanner.state() == State::finished ? std::optional(length) : std::nullopt;
}

void report_end(const Input& input, const FieldTable& table, TraceReport& report) {
  if (input.damage()) {
    report.add_loss(Loss::input_truncated, input.name(), "", *input.damage(), 0);
  }
  if (table.has_other_encoding()) {
    report.add_notice(Notice::remark(
        "latin-1", "{}: some strings are not UTF-8, and were read as Latin-1", input.name()));
  }
}

JsonStream::JsonStream(Input& input, FieldTable& table, TraceReport& report)
    : input_(&input), report_(&report), table_(&table), parser_(table) {}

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

// Says whether enough of it is there to judge it by.
bool JsonStream::scan_object() {
  scanned_ += scanner_.scan(input_->window().substr(scanned_));
  return scanner_.state() != State::unfinished || scanned_ > max_object_size;
}

bool JsonStream::is_pending() {
  ReadStatus status = ReadStatus::ready;
  while (input_->is_stream() && status == ReadStatus::ready) {
    skip_separators();
    if (!input_->window().empty() && (input_->window()[0] != '{' || scan_object())) {
      break;
    }
    status = input_->await_more();
  }
  return status == ReadStatus::pending;
}

bool JsonStream::read_object() {
  const bool is_object = peek() == '{';
  place_.number = input_->offset();
  const std::size_t matched = parser_.match(input_->window().substr(0, max_object_size));
  while (is_object && matched == 0 && !scan_object() && input_->read_more()) {
  }
  const State state = std::exchange(scanner_, {}).state();
  const std::size_t length = std::max(matched, std::exchange(scanned_, 0));
  if (state == State::too_deep) {
    skip_damage(fmt::format("nested more than {} deep", ValueScanner::max_nesting));
  } else if (length > max_object_size) {
    skip_damage(fmt::format("an object of over {} MiB", max_object_size >> 20));
  } else if (is_object && matched == 0 && state == State::unfinished) {
    skip_cut_off_object();
  } else if (matched == 0 &&
             (state != State::finished || !parser_.parse(input_->window().substr(0, length)))) {
    skip_damage("not a JSON object");
  } else {
    text_ = input_->window().substr(0, length);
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
