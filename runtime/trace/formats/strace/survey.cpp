#include "runtime/trace/formats/strace/survey.h"

#include <algorithm>
#include <chrono>

#include "runtime/trace/formats/strace/frames.h"
#include "runtime/trace/formats/strace/log_parser.h"
#include "runtime/trace/formats/strace/prefix_resolver.h"
#include "runtime/trace/formats/strace/scanning.h"

namespace dtq::strace {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t max_survey_length = std::size_t{4} << 20;
constexpr auto max_survey_wait = 500ms;
constexpr auto max_frame_wait = 250ms;

std::string_view take_line(std::string_view& text) {
  std::string_view line = take_until(text, "\n");
  take_suffix(line, "\r");
  take_trailing_spaces(line);
  return line;
}

// Whether any of the lines is a frame.
bool has_frames(std::string_view text) {
  for (std::size_t at = text.find("\n > "); at != npos; at = text.find("\n > ", at + 1)) {
    const std::string_view rest = text.substr(at + 1);
    if (contains(rest.substr(0, rest.find('\n')), " [0x")) {
      return true;
    }
  }
  return false;
}

// Makes the window longer, unless it is long enough or a pipe stays silent until the deadline.
bool read_ahead(Input& input, std::chrono::steady_clock::time_point deadline,
                const StopRequest& stop) {
  if (input.window().size() >= max_survey_length) {
    return false;
  }
  while (input.would_block() && std::chrono::steady_clock::now() < deadline) {
    stop.wait_for(-1, 1ms);
  }
  return !input.would_block() && input.read_more();
}

enum class Evidence : std::uint8_t { none, record, other_call };

// ltrace's lines are like strace's, but name library functions.
Evidence weigh(std::string_view line, std::string_view following, Record& record) {
  const Match match = parse_record(line, record);
  if (match == Match::none) {
    return Evidence::none;
  }
  if (record.is_call() && !is_usual_call(record.name) && !record.name.starts_with("syscall_")) {
    return match == Match::whole ? Evidence::other_call : Evidence::none;
  }
  // The program's output can push a call's result to the next line.
  Record rest;
  const bool is_whole = match == Match::whole ||
                        (following.starts_with(") ") && parse_ending(take_line(following), rest));
  return is_whole ? Evidence::record : Evidence::none;
}

// Follows the first records until one gives the first thread's id away.
class IdSearch {
 public:
  IdSearch(const std::string& input, Layout layout, CallTable& calls)
      : parser_(input, layout, calls, ignored_) {}

  const FirstThread& found() const { return found_; }

  // Says whether the search is over.
  bool look_at(std::string_view line) {
    Record record;
    if (!parser_.parse({line, ++lines_}, record)) {
      return false;
    }
    const bool is_before_records = !has_record_ && !parser_.is_in_record();
    if (record.kind == RecordKind::attached && is_before_records && attached_ == 0) {
      attached_ = record.tid;
      found_.attached_threads = record.number;
    }
    resolver_.resolve(record);
    if (record.is_message()) {
      return false;
    }
    found_.id = std::exchange(has_record_, true) ? 0 : id_before(record);
    found_.id = found_.id != 0 ? found_.id : id_told_by(record);
    return found_.id != 0 || (record.kind == RecordKind::exit && record.tid == 0);
  }

 private:
  // When calls are filtered, the first message can be about a child. Then the first record has a
  // prefix, and the message counts no threads.
  std::int32_t id_before(const Record& first) const {
    return first.leader.tid == 0 || found_.attached_threads != 0 ? attached_ : first.leader.tid;
  }

  // The C library calls set_tid_address as a program starts.
  std::int32_t id_told_by(const Record& record) const {
    if (resolver_.first_prefix() != 0) {
      return resolver_.first_prefix();
    }
    const bool tells = record.tid == 0 && record.has_succeeded() &&
                       record.call->role == Role::own_id && record.result > 0;
    return tells ? static_cast<std::int32_t>(record.result) : 0;
  }

  TraceReport ignored_;
  LogParser parser_;
  PrefixResolver resolver_{0};
  FirstThread found_;
  std::uint64_t lines_ = 0;
  std::int32_t attached_ = 0;
  bool has_record_ = false;
};

}  // namespace

bool is_strace_log(std::string_view head, bool is_whole) {
  // More than a manual would quote.
  constexpr int convincing_count = 16;
  int lines = 0;
  int records = 0;
  int other_calls = 0;
  Evidence last = Evidence::none;
  if (!is_whole) {
    head = head.substr(0, head.rfind('\n') + 1);
  }
  while (!head.empty()) {
    std::string_view line = take_line(head);
    Record record;
    if (line.starts_with("```") && records == 0) {
      return false;
    }
    if (line.empty() || (is_frame(line) && records > 0) ||
        (take_message(line, record) && line.empty())) {
      continue;
    }
    ++lines;
    last = weigh(line, head, record);
    records += last == Evidence::record ? 1 : 0;
    other_calls += last == Evidence::other_call ? 1 : 0;
    if (records == lines || records >= convincing_count + other_calls) {
      return true;
    }
  }
  return is_whole && records > 0 && records >= other_calls &&
         (2 * records >= lines || last == Evidence::record);
}

std::optional<Leader> find_first_leader(std::string_view head) {
  while (!head.empty()) {
    const std::string_view line = take_line(head);
    Record record;
    if (weigh(line, head, record) == Evidence::record) {
      record.leader.thread_name = {};
      return record.leader;
    }
  }
  return std::nullopt;
}

FirstThread find_first_thread(Input& input, Layout layout, CallTable& calls,
                              const StopRequest& stop) {
  const auto deadline = std::chrono::steady_clock::now() + max_survey_wait;
  IdSearch search(input.name(), layout, calls);
  std::size_t position = 0;
  do {
    std::string_view rest = input.window().substr(position);
    rest = rest.substr(0, rest.rfind('\n') + 1);
    position += rest.size();
    while (!rest.empty()) {
      if (search.look_at(take_line(rest))) {
        return search.found();
      }
    }
  } while (read_ahead(input, deadline, stop));
  return search.found();
}

// On a pipe, the first call's frames come a moment after it.
bool find_frames(Input& input, const StopRequest& stop) {
  constexpr std::ptrdiff_t telling_lines = 4;
  const auto deadline = std::chrono::steady_clock::now() + max_frame_wait;
  while (!has_frames(input.window())) {
    if (std::ranges::count(input.window().substr(0, 64 << 10), '\n') >= telling_lines ||
        !read_ahead(input, deadline, stop)) {
      return false;
    }
  }
  return true;
}

std::int32_t id_in_file_name(std::string_view path) {
  constexpr std::int32_t max_id = 1 << 22;
  if (!take_suffix(path, ".gz")) {
    take_suffix(path, ".zst");
  }
  std::string_view digits = take_suffix_while(path, is_digit);
  const std::int32_t id = path.ends_with('.') && !digits.starts_with('0') ? take_id(digits) : 0;
  return id <= max_id ? id : 0;
}

}  // namespace dtq::strace
