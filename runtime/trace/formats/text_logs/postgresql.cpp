// PostgreSQL's log, with any log_line_prefix that begins with %m or %t:
//
//   2024-03-02 10:00:00.250 UTC [PID] USER@DATABASE LEVEL:  MESSAGE
//
// The server writes all of a report at once. Its further parts, such as DETAIL and STATEMENT,
// repeat the prefix, and a tab follows each line end within a text.
#include <algorithm>
#include <array>

#include "runtime/base/input/scanning.h"
#include "runtime/base/spelling.h"
#include "runtime/trace/formats/text_logs/text_formats.h"
#include "runtime/trace/formats/text_logs/text_records.h"

namespace dtq::text_logs {
namespace {

constexpr auto levels = std::to_array<std::string_view>(
    {"LOG", "ERROR", "WARNING", "NOTICE", "INFO", "FATAL", "PANIC", "DEBUG"});
constexpr auto parts = std::to_array<std::string_view>(
    {"DETAIL", "HINT", "QUERY", "CONTEXT", "LOCATION", "BACKTRACE", "STATEMENT"});

struct ReportLine {
  std::string_view time;
  std::string_view prefix;
  std::string_view label;
  std::string_view text;
  // Past the last of `parts` if the label is a level.
  std::size_t part = 0;
  // The server writes two spaces after the label, of which a log's viewer may keep only one.
  bool has_two_spaces = false;
};

// The zone is an abbreviation, or an offset such as -03.
std::string_view take_time(std::string_view& line) {
  constexpr std::string_view model = "9999-99-99 99:99:99";
  if (!begins_like(line, model)) {
    return {};
  }
  const char* const start = line.begin();
  line.remove_prefix(model.size());
  take_while(line, [](char c) { return c == '.' || is_digit(c); });
  const bool has_zone =
      take(line, " ") && !(take(line, "+") || take(line, "-") ? take_while(line, is_digit)
                                                              : take_while(line, is_letter))
                              .empty();
  return has_zone ? std::string_view(start, line.begin()) : "";
}

std::optional<ReportLine> parse(std::string_view line) {
  constexpr std::string_view mark = ": ";
  ReportLine report;
  report.time = take_time(line);
  if (report.time.empty()) {
    return std::nullopt;
  }
  for (std::size_t end = line.find(mark); end != std::string_view::npos;
       end = line.find(mark, end + 1)) {
    report.prefix = line.substr(0, end);
    report.label = take_suffix_while(report.prefix, is_upper);
    report.part = std::ranges::find(parts, report.label) - parts.begin();
    if (report.part < parts.size() || std::ranges::count(levels, report.label) != 0) {
      report.text = line.substr(end + mark.size());
      report.has_two_spaces = take(report.text, " ");
      return report;
    }
  }
  return std::nullopt;
}

bool is_of_name(char c) {
  return c != ' ' && c != ':' && c != '/' && c != ',';
}

class PostgresqlLog final : public Syntax {
 public:
  explicit PostgresqlLog(const Setting& setting) : Syntax(setting) {
    std::ranges::transform(parts, parts_.begin(),
                           [&](std::string_view part) { return field(lower_case(part)); });
  }

  Outcome read(std::string_view line) override {
    const std::optional<ReportLine> report = parse(line);
    if (!report) {
      return Outcome::mismatch;
    }
    table_.begin_record(line);
    set_text(time_, report->time);
    read_prefix(trimmed(report->prefix));
    set_text(level_, report->label);
    set_text(message_, report->text);
    // A verbose log begins each message with its SQLSTATE.
    if (std::string_view rest = report->text;
        take(rest, "duration: ") || take(rest, "00000: duration: ")) {
      set_cell(duration_, take_until(rest, " "));
    }
    continued_ = message_;
    is_typical_ = report->has_two_spaces || report->label == "LOG";
    return Outcome::record;
  }

  // Many logs have a time and "ERROR: ".
  bool is_typical() const override { return is_typical_; }

  bool has_continuations() const override { return true; }
  bool continues(std::string_view line) const override {
    const std::optional<ReportLine> report = parse(line);
    return report ? report->part < parts.size() : is_blank(line[0]);
  }
  void add(std::string_view line) override {
    if (const std::optional<ReportLine> report = parse(line)) {
      continued_ = parts_[report->part];
      line = report->text;
    } else {
      take(line, "\t");
    }
    add_line(continued_, line);
  }

 private:
  void read_prefix(std::string_view prefix) {
    set_text(prefix_, prefix);
    for (std::string_view rest = prefix; !rest.empty() && !table_[pid_];) {
      take_until(rest, "[");
      if (const std::string_view pid = take_while(rest, is_digit); !pid.empty()) {
        set_cell(pid_, pid);
      }
    }
    read_keys(prefix);
    if (const std::size_t at = prefix.find('@');
        at != std::string_view::npos && !table_[user_] && !table_[database_]) {
      std::string_view before = prefix.substr(0, at);
      std::string_view after = prefix.substr(at + 1);
      set_text(user_, take_suffix_while(before, is_of_name));
      set_text(database_, take_while(after, is_of_name));
    }
  }

  // As in user=%u,db=%d.
  void read_keys(std::string_view prefix) {
    while (contains(prefix, "=")) {
      std::string_view before = take_until(prefix, "=");
      const std::string_view key = take_suffix_while(before, is_word_character);
      if (key == "user" || key == "usr") {
        set_text(user_, take_while(prefix, is_of_name));
      } else if (key == "db" || key == "database") {
        set_text(database_, take_while(prefix, is_of_name));
      }
    }
  }

  FieldId time_ = field("time");
  FieldId prefix_ = field("prefix");
  FieldId pid_ = field("pid");
  FieldId user_ = field("user");
  FieldId database_ = field("database");
  FieldId level_ = field("level");
  FieldId message_ = field("message");
  FieldId duration_ = field("duration_ms");
  std::array<FieldId, parts.size()> parts_ = {};
  // What a line that begins with a tab adds to.
  FieldId continued_ = message_;
  bool is_typical_ = false;
};

constexpr Kind postgresql = {
    "PostgreSQL", {"PostgreSQL log"}, "not a line of PostgreSQL's log", make<PostgresqlLog>};

}  // namespace
}  // namespace dtq::text_logs

dtq::Format dtq::postgresql_format() {
  return text_logs::format_of<text_logs::postgresql>();
}
