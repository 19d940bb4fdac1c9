// The log of glog, and of klog and Abseil, which follow it. Only later releases write the year.
//
//   L[yyyy]mmdd hh:mm:ss.uuuuuu THREAD FILE:LINE] MESSAGE
//
// A message's later lines are written as they are, so every other line is one of them.
#include <algorithm>
#include <array>

#include "runtime/base/input/scanning.h"
#include "runtime/trace/formats/text_logs/text_formats.h"
#include "runtime/trace/formats/text_logs/text_records.h"
#include "runtime/trace/model/notice.h"

namespace dtq::text_logs {
namespace {

constexpr std::string_view letters = "IWEF";
constexpr auto levels = std::to_array<std::string_view>({"INFO", "WARNING", "ERROR", "FATAL"});

// These lines begin each file.
constexpr std::string_view creation = "Log file created at: ";
constexpr auto header = std::to_array<std::string_view>(
    {creation, "Running on machine: ", "Application fingerprint: ", "Running duration (",
     "Binary: Built with ", "Previous log: ", "Log line format: "});

bool is_header(std::string_view line) {
  return std::ranges::any_of(header,
                             [&](std::string_view start) { return line.starts_with(start); });
}

std::optional<int> year_of_creation(std::string_view text) {
  const std::optional<int> year =
      take(text, creation) ? parse_as<int>(text.substr(0, 4)) : std::nullopt;
  return year >= first_year && year <= last_year ? year : std::nullopt;
}

struct Prefix {
  std::size_t level = 0;
  std::string_view date;
  std::string_view clock;
  std::string_view thread;
  std::string_view file;
  std::string_view line;
};

std::optional<Prefix> take_prefix(std::string_view& text) {
  Prefix prefix;
  prefix.level = letters.find(text[0]);
  text.remove_prefix(1);
  prefix.date = take_while(text, is_digit);
  if (prefix.level >= levels.size() || (prefix.date.size() != 4 && prefix.date.size() != 8) ||
      !begins_like(text, " 99:99:99")) {
    return std::nullopt;
  }
  prefix.clock = take_word(text);
  prefix.thread = take_word(text);
  take(text, " ");
  const std::size_t end = text.find(']');
  prefix.file = text.substr(0, end);
  prefix.line = take_suffix_while(prefix.file, is_digit);
  if (end == std::string_view::npos || prefix.line.empty() || !take_suffix(prefix.file, ":")) {
    return std::nullopt;
  }
  text.remove_prefix(end + 1);
  take(text, " ");
  return prefix;
}

class Glog final : public Syntax {
 public:
  explicit Glog(const Setting& setting)
      : Syntax(setting), year_(setting.options.year), report_(setting.report) {}

  Outcome read(std::string_view line) override {
    std::string_view message = line;
    const std::optional<Prefix> prefix = take_prefix(message);
    if (!prefix) {
      check_year(year_of_creation(line));
      return is_header(line) ? Outcome::remark : Outcome::mismatch;
    }
    table_.begin_record(line);
    set_time(prefix->date, prefix->clock);
    set_text(level_, levels[prefix->level]);
    set_cell(thread_, prefix->thread);
    set_text(file_, prefix->file);
    set_cell(line_, prefix->line);
    set_text(message_, message);
    return Outcome::record;
  }

  bool has_continuations() const override { return true; }
  bool continues(std::string_view line) const override {
    std::string_view rest = line;
    return !take_prefix(rest) && !is_header(line);
  }
  void add(std::string_view line) override { add_line(message_, line); }

 private:
  void check_year(std::optional<int> created) {
    if (created && year_ && created != year_) {
      report_.add_notice(Notice::remark(
          "other-year", "a glog header is of the year {}, but dates without one count from {}",
          *created, *year_));
    }
  }

  // As 2024-03-02 10:00:00.25, or without the year as RFC 6350 has it: --03-02 10:00:00.25.
  void set_time(std::string_view date, std::string_view clock) {
    const std::string_view day = date.substr(date.size() - 4);
    time_text_.assign(date.size() > day.size() ? date.substr(0, 4) : "-");
    time_text_.append("-").append(day.substr(0, 2)).append("-").append(day.substr(2));
    set_text(time_, time_text_.append(" ").append(clock));
  }

  std::optional<int> year_;
  TraceReport& report_;
  std::string time_text_;
  FieldId time_ = field("time");
  FieldId level_ = field("level");
  FieldId thread_ = field("thread");
  FieldId file_ = field("file");
  FieldId line_ = field("line");
  FieldId message_ = field("message");
};

void take_year_from_header(ReadOptions& options, std::string_view head) {
  options.year = options.year ? options.year : year_of_creation(head);
}

constexpr Kind glog = {
    "glog", {"glog file"}, "not a line of glog", make<Glog>, take_year_from_header};

}  // namespace
}  // namespace dtq::text_logs

dtq::Format dtq::glog_format() {
  return text_logs::format_of<text_logs::glog>();
}
