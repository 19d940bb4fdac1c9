#include "runtime/trace/formats/chrome_json/trace_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "runtime/base/input/line_reader.h"

namespace dtq::chrome {
namespace {

// What follows the first `"key":` of the text.
std::optional<std::string_view> value_of(std::string_view text, std::string_view quoted_key) {
  for (std::size_t at = text.find(quoted_key); at != std::string_view::npos;
       at = text.find(quoted_key, at + 1)) {
    const std::string_view rest = trimmed(text.substr(at + quoted_key.size()));
    if (rest.starts_with(':')) {
      return trimmed(rest.substr(1));
    }
  }
  return std::nullopt;
}

bool has_phase(std::string_view text) {
  const std::string_view phase = value_of(text, "\"ph\"").value_or("");
  return phase.size() >= 3 && phase[0] == '"' && phase[2] == '"';
}

std::string_view first_object(std::string_view text) {
  return text.substr(0, records::json_length(text).value_or(text.size()));
}

// Some programs write events one to a line, with no bracket before them.
bool begins_with_event(std::string_view text) {
  const std::string_view object = first_object(text);
  return has_phase(object) && !value_of(object, "\"traceEvents\"") &&
         (value_of(object, "\"ts\"") || value_of(object, "\"pid\""));
}

// These can be long, and can come before the events.
bool has_other_members(std::string_view text) {
  constexpr std::array keys = {"\"systemTraceEvents\"", "\"stackFrames\"", "\"displayTimeUnit\"",
                               "\"otherData\"", "\"deviceProperties\""};
  return std::ranges::any_of(keys,
                             [&](const char* key) { return value_of(text, key).has_value(); });
}

// A comment, or the fence that Markdown puts around code.
bool is_remark(std::string_view text) {
  return text.starts_with("//") || text.starts_with("```");
}

}  // namespace

bool is_trace_file(std::string_view head, bool is_whole) {
  head = trimmed(head);
  while (is_remark(head)) {
    head = trimmed(head.substr(std::min(head.find('\n'), head.size())));
  }
  if (head.starts_with('[')) {
    const std::string_view inside = trimmed(head.substr(1));
    return inside.starts_with('{') ? has_phase(inside) : is_whole && inside == "]";
  }
  if (!head.starts_with('{')) {
    return false;
  }
  const std::string_view object = first_object(head);
  if (value_of(object, "\"traceEvents\"").value_or("").starts_with('[')) {
    return true;
  }
  return records::json_length(head)
             ? begins_with_event(head)
             : is_whole && (has_other_members(head) || head.size() > LineReader::max_length);
}

TraceFile::TraceFile(Input& input, records::FieldTable& table, TraceReport& report)
    : input_(&input), report_(&report), stream_(input, table, report) {}

bool TraceFile::find_event() {
  while (const std::optional<char> next = stream_.peek()) {
    if (state_ == State::outside) {
      begin_document(*next);
    } else if (state_ == State::members && next == '}') {
      stream_.advance();
      state_ = State::outside;
      is_in_object_ = false;
    } else if (state_ == State::members) {
      read_member();
    } else if (next == ']') {
      stream_.advance();
      state_ = is_in_object_ ? State::members : State::outside;
    } else {
      return true;
    }
  }
  end();
  return false;
}

// There can be several, where files were joined.
void TraceFile::begin_document(char first) {
  constexpr std::size_t first_event_size = std::size_t{64} << 10;
  input_->fill(first_event_size);
  if (const std::string_view window = input_->window(); is_remark(window)) {
    input_->consume(std::min(window.find('\n'), window.size()));
    return;
  }
  is_in_object_ = first == '{' && !begins_with_event(input_->window().substr(0, first_event_size));
  state_ = is_in_object_ ? State::members : State::events;
  has_event_list_ |= !is_in_object_;
  if (is_in_object_ || first == '[') {
    stream_.advance();
  }
}

// What is no member is left to be reported among the events, where reading can resume.
void TraceFile::read_member() {
  state_ = State::events;
  const std::optional<std::string> key =
      stream_.peek() == '"' ? stream_.skip_value() : std::nullopt;
  if (!key || stream_.peek() != ':') {
    return;
  }
  stream_.advance();
  if (*key == "\"traceEvents\"" && stream_.peek() == '[') {
    stream_.advance();
    has_event_list_ = true;
  } else if (const std::optional<std::string> value = stream_.skip_value()) {
    note_member(*key, *value);
    state_ = State::members;
  } else {
    report_->add_loss(Loss::records_damaged, input_->name(),
                      fmt::format("byte {}", input_->offset()), "a member that is not JSON");
  }
}

void TraceFile::note_member(std::string_view key, std::string_view value) {
  // clang counts microseconds, and PyTorch nanoseconds.
  if (key == "\"beginningOfTime\"" || key == "\"baseTimeNanoseconds\"") {
    const std::optional<records::Number> origin = records::to_number(
        {records::Value::Kind::bare, value}, key == "\"beginningOfTime\"" ? 3 : 0);
    if (origin && origin->value >= 0 && origin->fits<std::int64_t>()) {
      calendar_origin_ = static_cast<std::int64_t>(origin->value);
    }
  }
  constexpr std::size_t longest_empty_value = 16;
  if ((key == "\"systemTraceEvents\"" || key == "\"samples\"") &&
      value.size() > longest_empty_value) {
    report_->add_notice(
        Notice::remark("part-unread", "{}: its {} are not read", input_->name(), key));
  }
}

// The format lets an array go without its bracket, for programs that cannot finish it. An object
// must be whole.
void TraceFile::end() {
  if (is_in_object_ && !stream_.was_cut_off() && !input_->was_stopped() && !input_->damage()) {
    report_->add_loss(Loss::input_truncated, input_->name(), "",
                      "the file ends before its closing brace", 0);
  }
  stream_.report_end();
}

}  // namespace dtq::chrome
