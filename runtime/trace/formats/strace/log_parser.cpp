#include "runtime/trace/formats/strace/log_parser.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "runtime/trace/formats/strace/scanning.h"

namespace dtq::strace {
namespace {

// How much output without a line end can come before a record.
constexpr std::size_t max_output_before_record = std::size_t{64} << 10;
// Each false start costs a pass over the rest of the line. This many bytes of that are enough.
constexpr std::size_t max_search_effort = std::size_t{1} << 20;

bool is_unmistakable(std::string_view text, Match match, const Record& record) {
  return !record.leader.is_empty() || !record.is_call() ||
         (match == Match::whole && is_usual_call(record.name) && is_aligned(text, record));
}

bool is_binary(std::string_view text) {
  return std::ranges::any_of(text, [](char c) {
    return static_cast<unsigned char>(c) < ' ' && (c < '\a' || c > '\r') && c != '\033';
  });
}

// Output such as "f(2) = 4" ends like a call, but the parenthesis that it closes is its own.
bool has_own_parenthesis(const Record& ending) {
  return std::ranges::count(ending.arguments, '(') > std::ranges::count(ending.arguments, ')');
}

// Whether a line that is no record holds a piece of one.
bool has_remains_of_record(std::string_view text) {
  Record record;
  if (parse_ending(text, record) && (record.ending != Ending::returned || record.duration ||
                                     is_aligned(text, record) || !has_own_parenthesis(record))) {
    return true;
  }
  if (contains(text, " resumed>") || contains(text, "[pid ") || contains(text, "{si_signo=") ||
      text.ends_with(" +++")) {
    return true;
  }
  // Programs stamp their own lines too, but seldom go on like a call.
  return take_leader(text, record.leader) && !record.leader.is_empty() &&
         (text.starts_with("<...") || text.starts_with("+++ ") || text.starts_with("--- SIG") ||
          (record.leader.tid != 0 && record.leader.layout.stamp != Stamp::none));
}

bool can_close_held_call(std::string_view text, const Record& record) {
  const std::string_view before = record.arguments;
  return record.ending != Ending::returned || !has_own_parenthesis(record) ||
         text.substr(before.size()).starts_with(")  ") || before.starts_with('"') ||
         before.starts_with(", ");
}

// strace writes the number of a call that it has no name for in hexadecimal, old versions and the
// syscall provider in decimal.
std::string probe_name(std::string_view name) {
  std::string_view rest = name;
  const std::optional<Word> number = take(rest, "syscall_") ? take_number(rest) : std::nullopt;
  return number && rest.empty() ? fmt::format("syscall_{}", *number) : std::string(name);
}

}  // namespace

bool LogParser::parse(const Line& line, Record& record) {
  if (!line.is_terminated) [[unlikely]] {
    return parse_last(line, record);
  }
  if (parse_record(line.text, record) == Match::whole && accept(line.text, line.number, record))
      [[likely]] {
    if (held_line_ != 0) {
      drop_held();
    }
    return true;
  }
  return parse_irregular(line, record);
}

// Decides whether text that has the syntax of a whole record is one of this log's.
[[gnu::always_inline]] inline bool LogParser::accept(std::string_view text, std::uint64_t line,
                                                     Record& record) {
  if (record.leader.layout != layout_) {
    return false;
  }
  record.input = input_;
  record.line = line;
  if (!record.is_call()) {
    return true;
  }
  record.call = calls_->find(record.name);
  if (record.call == nullptr) [[unlikely]] {
    record.call = admit_call(text, record);
  }
  if (record.call == nullptr) {
    return false;
  }
  note_call(record);
  return !is_cut_by_own_data(record, text);
}

// Without a leader, only its shape tells a new call from output, or from output before a call.
const Call* LogParser::admit_call(std::string_view text, const Record& record) {
  if (record.leader.is_empty() && !is_usual_call(record.name)) {
    Record later;
    const std::size_t start = find_record_after_output(text, later);
    const auto name_end = static_cast<std::size_t>(record.name.end() - text.begin());
    if (held_line_ != 0 || !is_aligned(text, record) ||
        (start < name_end && text[start - 1] != '_')) {
      return nullptr;
    }
  }
  const std::string name = probe_name(record.name);
  const Call* known = calls_->find(name);
  return known != nullptr ? known : calls_->add(name);
}

bool LogParser::parse_irregular(const Line& line, Record& record) {
  if (line.is_too_long) {
    report_loss(Loss::records_damaged, line.number,
                fmt::format("a line is longer than {} MiB", LineReader::max_length >> 20));
    return false;
  }
  std::string_view text = line.text;
  take_trailing_spaces(text);
  Match match = parse_record(text, record);
  if (match == Match::whole && text.size() < line.text.size()) {
    return parse({text, line.number}, record);
  }
  if (held_line_ != 0 && (record.leader.is_empty() || !begins_call(match, record))) {
    return continue_held(line, record);
  }
  if (begins_call(match, record)) {
    return hold(line.text, line.number, record);
  }
  if (is_appendix(text)) {
    return false;
  }
  if (const std::size_t start = find_record_after_output(text, record); start != npos) {
    count_output(line.number);
    text.remove_prefix(start);
    match = parse_record(text, record);
    return (match == Match::whole && accept(text, line.number, record)) ||
           hold(text, line.number, record);
  }
  if (take_message(text, record)) {
    if (!text.empty()) {
      count_output(line.number);
    }
    return true;
  }
  if (resume_bare(line, record)) {
    return true;
  }
  account_for(line);
  return false;
}

// strace ends every line, so either the log was cut here or an editor dropped the line end.
bool LogParser::parse_last(const Line& line, Record& record) {
  Record last;
  const bool has_ending = parse_record(line.text, last) == Match::whole ||
                          (held_line_ != 0 && parse_ending(line.text, last));
  const bool has_result = last.is_call() && last.ending == Ending::returned;
  if (!has_ending || (has_result && has_durations_ && !last.duration)) {
    cut_line_ = line.number;
    return false;
  }
  if (last.is_call() && !line.text.ends_with('>') && !line.text.ends_with(')')) {
    report_->add_notice(Notice::remark(
        "no-line-end",
        "{}: line {}: the last line has no line end, so its result may have been cut short",
        *input_, line.number));
  }
  return parse({line.text, line.number}, record);
}

// Without a leader, "connect() failed" must not pass for the start of a call.
bool LogParser::begins_call(Match match, const Record& record) const {
  if (match == Match::none || !record.is_call() || record.leader.layout != layout_) {
    return false;
  }
  const std::string_view arguments = record.arguments.substr(0, record.arguments.find("Process "));
  return !record.leader.is_empty() ||
         (is_usual_call(record.name) && arguments.find(')') >= arguments.find('"'));
}

std::size_t LogParser::find_record_after_output(std::string_view text, Record& record) const {
  if (text.find_first_of("(<+-") == npos) {
    return npos;
  }
  const bool is_stamp_padded = layout_.stamp == Stamp::since_previous_line;
  const std::size_t end = std::min(text.size(), max_output_before_record);
  std::size_t effort = 0;
  for (std::size_t start = 1; start < end && effort < max_search_effort; ++start) {
    if (text[start] == ' ' && (!is_stamp_padded || text[start - 1] == ' ')) {
      continue;
    }
    const std::string_view rest = text.substr(start);
    const Match match = parse_record(rest, record);
    if (match == Match::none) {
      continue;
    }
    if (record.leader.layout == layout_ && is_unmistakable(rest, match, record)) {
      return start;
    }
    effort += rest.size();
  }
  return npos;
}

// Keeps the first piece of a record. Gives the message that cut it off, if it was one.
bool LogParser::hold(std::string_view text, std::uint64_t line, Record& record) {
  if (held_line_ != 0) {
    drop_held();
  }
  std::string_view trimmed = text;
  take_trailing_spaces(trimmed);
  const bool has_message = take_message(trimmed, record);
  held_ = has_message ? trimmed : text;
  held_line_ = line;
  if (!has_message) {
    held_ += '\n';
  }
  return has_message;
}

bool LogParser::continue_held(const Line& line, Record& record) {
  std::string_view text = line.text;
  take_trailing_spaces(text);
  if (!parse_ending(text, record) || !can_close_held_call(text, record) ||
      is_line_of_held_data(text)) {
    const bool has_message = take_message(text, record);
    if (!has_message || !text.empty()) {
      count_output(line.number);
    }
    return has_message;
  }
  if (held_.ends_with('\n')) {
    count_output(held_line_);
  }
  held_ += text;
  const std::uint64_t first_line = std::exchange(held_line_, 0);
  if (parse_record(held_, record) == Match::whole && accept(held_, first_line, record)) {
    return true;
  }
  report_loss(Loss::records_damaged, first_line, "not a whole strace record");
  return false;
}

bool LogParser::is_line_of_held_data(std::string_view text) const {
  return !text.starts_with(')') && contains(held_, fmt::format("\\n{}\\n", text));
}

// With -z or -Z, some versions write the rest of an unfinished call on the next line, bare.
bool LogParser::resume_bare(const Line& line, Record& record) const {
  if (line.number != unfinished_.line + 1 || unfinished_.call == nullptr ||
      !parse_ending(line.text, record) || !can_close_held_call(line.text, record) ||
      record.ending == Ending::unfinished) {
    return false;
  }
  const bool is_relative = layout_.stamp == Stamp::since_previous_line;
  record.kind = RecordKind::resumed;
  record.leader = {
      .layout = layout_, .tid = unfinished_.tid, .stamp = is_relative ? 0 : unfinished_.stamp};
  record.call = unfinished_.call;
  record.input = input_;
  record.line = line.number;
  return true;
}

void LogParser::drop_held() {
  report_loss(Loss::records_damaged, std::exchange(held_line_, 0), "not a whole strace record");
}

// What strace adds to its records: frames from -k, dumps from -e read= and write=, the table from
// -C, and a remark when a process changes between 32 and 64 bits.
bool LogParser::is_appendix(std::string_view text) {
  if (text.starts_with("% time ") || is_in_summary_) {
    is_in_summary_ = !text.ends_with(" total");
    return true;
  }
  return text.empty() || text.starts_with(" > ") ||
         (text.starts_with(" | ") && text.ends_with('|')) ||
         (text.starts_with(" * ") && contains(text, " in buffer ")) ||
         (text.starts_with(" = ") && contains(text, " in vector ")) ||
         text.starts_with("System call usage summary for ") ||
         (contains(text, "[ Process PID=") && text.ends_with(" mode. ]"));
}

void LogParser::account_for(const Line& line) {
  if (is_binary(line.text) || has_remains_of_record(line.text)) {
    report_loss(Loss::records_damaged, line.number, "not a whole strace record");
  } else {
    count_output(line.number);
  }
}

void LogParser::count_output(std::uint64_t line) {
  output_lines_ += line == last_output_line_ ? 0 : 1;
  first_output_line_ = first_output_line_ == 0 ? line : std::min(first_output_line_, line);
  last_output_line_ = line;
}

void LogParser::report_loss(Loss kind, std::uint64_t line, std::string_view cause) {
  report_->add_loss(kind, *input_, fmt::format("line {}", line), cause);
}

void LogParser::finish(bool was_stopped) {
  if (!was_stopped && (held_line_ != 0 || cut_line_ != 0)) {
    report_loss(Loss::input_truncated, held_line_ != 0 ? held_line_ : cut_line_,
                "the log ends in the middle of a record");
  }
  if (output_lines_ != 0) {
    report_->add_notice(Notice::remark(
        "program-output",
        "{}: line {}: text that is not strace's was taken for the program's own output, in {} "
        "line{}",
        *input_, first_output_line_, output_lines_, output_lines_ == 1 ? "" : "s"));
  }
}

}  // namespace dtq::strace
