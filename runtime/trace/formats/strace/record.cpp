#include "runtime/trace/formats/strace/record.h"

#include <sys/wait.h>

#include <csignal>

#include "runtime/trace/formats/strace/values.h"

namespace dtq::strace {
namespace {

constexpr std::size_t max_name_length = 48;

// A thread that is killed on its way into the kernel makes a call named "???".
constexpr auto is_in_name = [](auto c) {
  return ((c >= 'a') & (c <= 'z')) | ((c >= '0') & (c <= '9')) | (c == '_') | (c == '?');
};

[[gnu::always_inline]] inline std::string_view take_name(std::string_view& text) {
  const std::size_t length = length_before_first(text.substr(0, max_name_length),
                                                 [](auto bytes) { return is_in_name(bytes) == 0; });
  const std::string_view name(text.begin(), length);
  text.remove_prefix(length);
  return name;
}

// " <0.000012>". What -y adds to a descriptor has no space before it.
[[gnu::always_inline]] inline std::optional<Time> take_duration(std::string_view& text) {
  std::string_view rest = text;
  if (!take_suffix(rest, ">")) {
    return std::nullopt;
  }
  // Nearly all are less than a second, in microseconds.
  constexpr std::string_view start = " <0.";
  constexpr std::size_t decimals = 6;
  if (std::string_view before = rest.substr(0, rest.size() - decimals);
      rest.size() > decimals && take_suffix(before, start)) {
    if (const Digits digits = read_few_digits({rest.end() - decimals, decimals});
        digits.count == decimals) {
      text = before;
      return digits.value * 1000;
    }
  }
  std::string_view digits = take_suffix_while(rest, [](char c) { return is_digit(c) || c == '.'; });
  if (!take_suffix(rest, " <")) {
    return std::nullopt;
  }
  const std::optional<Time> duration = take_seconds(digits);
  if (!duration || !digits.empty()) {
    return std::nullopt;
  }
  text = rest;
  return duration;
}

// What follows the result: " ENOENT (No such file or directory)", " (errno 600)",
// " (Timeout)", "</etc/passwd>".
[[gnu::noinline]] bool parse_remark(std::string_view text, Record& record) {
  if (text.starts_with(" E")) {
    text.remove_prefix(1);
    record.error = take_while(text, is_word_character);
    if (take(text, "??? (errno ")) {
      record.error = take_while(text, is_digit);
    }
    return text.empty() ? evaluate(record.error).has_value() : text.ends_with(')');
  }
  if (take(text, " (errno ")) {
    record.error = take_while(text, is_digit);
    return text.ends_with(')');
  }
  const bool opens = take(text, "<") || take(text, " <") || take(text, " (") || take(text, " [") ||
                     take(text, " /* ");
  return opens && (text.ends_with('>') || text.ends_with(')') || text.ends_with(']') ||
                   text.ends_with("*/"));
}

[[gnu::always_inline]] inline bool parse_result(std::string_view text, Record& record) {
  record.error = {};
  const bool is_unknown = take(text, "?");
  const std::optional<Word> result = is_unknown ? -1 : take_number(text);
  if (!result || !(text.empty() || parse_remark(text, record))) {
    return false;
  }
  record.result = *result;
  record.remark = text;
  // "= ? ERESTARTSYS" is a return: the kernel then makes the call again, or fails it with EINTR.
  record.ending = is_unknown && record.error.empty() ? Ending::abandoned : Ending::returned;
  return true;
}

// Tries each ") = " from the right, as a path in the result can hold another.
[[gnu::always_inline]] inline bool parse_return(std::string_view text, Record& record) {
  constexpr int max_tries = 8;
  record.duration = take_duration(text);
  std::string_view before = text;
  for (int tries = 0; tries < max_tries && !before.empty();) {
    const std::size_t sign_end =
        length_through_last(before, [](auto bytes) { return bytes == '='; });
    if (sign_end == 0) {
      return false;
    }
    before = {text.begin(), sign_end - 1};
    std::string_view result(text.begin() + sign_end, text.end());
    if (take_trailing_spaces(before) == 0 || !take_suffix(before, ")") || !take(result, " ")) {
      continue;
    }
    if (parse_result(result, record)) {
      record.has_last_argument = !take_suffix(before, " <unfinished ...>");
      record.arguments = before;
      return true;
    }
    ++tries;
  }
  return false;
}

void end_early(std::string_view arguments, Ending ending, Record& record) {
  record.arguments = arguments;
  record.ending = ending;
  record.has_last_argument = false;
  record.error = {};
  record.duration.reset();
}

[[gnu::noinline]] bool parse_rare_ending(std::string_view text, Record& record) {
  const std::size_t start = text.ends_with('>') ? text.rfind(" <") : npos;
  const std::string_view mark = start == npos ? "" : text.substr(start);
  const bool is_abandoned =
      mark == " <detached ...>" || mark.starts_with(" <unfinished ... exit status ");
  if (!is_abandoned && !mark.starts_with(" <pid changed to ")) {
    return false;
  }
  end_early(text.substr(0, start), is_abandoned ? Ending::abandoned : Ending::unfinished, record);
  return true;
}

[[gnu::always_inline]] inline bool parse_any_ending(std::string_view text, Record& record) {
  if (take_suffix(text, " <unfinished ...>")) {
    end_early(text, Ending::unfinished, record);
    return true;
  }
  std::string_view unmarked = text;
  return (!take_suffix(unmarked, " ...>") && parse_return(text, record)) ||
         parse_rare_ending(text, record);
}

// Versions differ: "SIGINT {si_signo=SIGINT, ...}", "SIGINT (Interrupt) @ 0 (0)" and
// "{si_signo=SIGINT, ...} (Interrupt)".
[[gnu::noinline]] bool parse_signal(std::string_view text, Record& record) {
  if (!take_suffix(text, " ---")) {
    return false;
  }
  record.kind = take(text, "stopped by ") ? RecordKind::stopped : RecordKind::signal;
  take(text, "{si_signo=");
  const std::string_view name = take_while(text, is_word_character);
  const bool is_signal = name.starts_with("SIG") || text.starts_with(" {si_signo=") ||
                         record.kind == RecordKind::stopped;
  const std::optional<Word> signal = is_signal ? evaluate(name) : std::nullopt;
  record.number = static_cast<std::int32_t>(signal.value_or(0));
  return signal.has_value();
}

[[gnu::noinline]] bool parse_exit(std::string_view text, Record& record) {
  if (!take_suffix(text, " +++")) {
    return false;
  }
  record.kind = RecordKind::exit;
  if (take(text, "exited with ")) {
    record.number = 0;
    return true;
  }
  if (take(text, "killed by ")) {
    record.number = text.ends_with("(core dumped)") ? SIGKILL | WCOREFLAG : SIGKILL;
    return true;
  }
  record.kind = RecordKind::superseded;
  record.number = take(text, "superseded by execve in pid ") ? take_id(text) : 0;
  return record.number != 0;
}

[[gnu::always_inline]] inline Match parse_body(std::string_view line, Record& record) {
  if (take(line, "--- ")) {
    return parse_signal(line, record) ? Match::whole : Match::none;
  }
  if (take(line, "+++ ")) {
    return parse_exit(line, record) ? Match::whole : Match::none;
  }
  const bool is_resumed = take(line, "<... ");
  record.kind = is_resumed ? RecordKind::resumed : RecordKind::call;
  record.name = take_name(line);
  if (record.name.empty() || is_digit(record.name.front()) ||
      !(is_resumed ? take(line, " resumed>") : take(line, "("))) {
    return Match::none;
  }
  record.arguments = line;
  return parse_any_ending(line, record) ? Match::whole : Match::start;
}

// A message begins with strace's argv[0], except in old versions.
void take_program_name(std::string_view& line) {
  if (!take_suffix(line, "strace: ") || !line.ends_with('/')) {
    return;
  }
  std::string_view before = line;
  const std::string_view path = take_suffix_while(
      before, [](char c) { return is_word_character(c) || c == '/' || c == '.' || c == '-'; });
  line.remove_suffix(path.size() - path.find_first_of("/."));
}

}  // namespace

Match parse_record(std::string_view line, Record& record) {
  return take_leader(line, record.leader) ? parse_body(line, record) : Match::none;
}

bool parse_ending(std::string_view text, Record& record) {
  return parse_any_ending(text, record);
}

bool take_message(std::string_view& line, Record& record) {
  const std::size_t start = line.rfind("Process ");
  if (start == npos) {
    return false;
  }
  std::string_view text = line.substr(start);
  take(text, "Process ");
  record.tid = take_id(text);
  record.number = 0;
  if (take(text, " attached")) {
    record.kind = RecordKind::attached;
    record.number = take(text, " with ") ? take_id(text) : 0;
    take(text, " threads");
    take(text, " - interrupt to quit");
    take(text, " (waiting for parent)");
  } else if (take(text, " detached")) {
    record.kind = RecordKind::detached;
  } else if (take(text, " suspended") || take(text, " resumed")) {
    record.kind = RecordKind::remark;
    text = text.starts_with(" (parent ") ? "" : text;
  } else {
    return false;
  }
  if (record.tid == 0 || !text.empty()) {
    return false;
  }
  line = line.substr(0, start);
  take_program_name(line);
  return true;
}

bool is_aligned(std::string_view line, const Record& record) {
  constexpr std::size_t result_column = 40;
  const auto end = static_cast<std::size_t>(record.arguments.end() - line.begin());
  return line.find('=', end) >= result_column;
}

}  // namespace dtq::strace
