// syslog, as rsyslog, BSD's syslogd and journalctl write it to files, and as RFC 3164 and RFC 5424
// send it:
//
//   [<PRIORITY>]Mar  2 10:00:00 HOST PROGRAM[PID]: MESSAGE
//   [<PRIORITY>]2024-03-02T10:00:00.25+01:00 HOST PROGRAM[PID]: MESSAGE
//   <PRIORITY>1 TIME HOST PROGRAM PID MSGID DATA MESSAGE
#include <algorithm>
#include <array>

#include "runtime/base/input/scanning.h"
#include "runtime/base/unicode.h"
#include "runtime/trace/formats/text_logs/text_formats.h"
#include "runtime/trace/formats/text_logs/text_records.h"

namespace dtq::text_logs {
namespace {

// As syslog.conf and rsyslog name them.
constexpr auto levels = std::to_array<std::string_view>(
    {"emerg", "alert", "crit", "err", "warning", "notice", "info", "debug"});
constexpr auto facilities = std::to_array<std::string_view>(
    {"kern",   "user",   "mail",     "daemon", "auth",   "syslog", "lpr",    "news",
     "uucp",   "cron",   "authpriv", "ftp",    "ntp",    "audit",  "alert",  "clock",
     "local0", "local1", "local2",   "local3", "local4", "local5", "local6", "local7"});

// "Mar  2 10:00:00", perhaps with a fraction or with one space less, and the space after it.
std::string_view take_bsd_time(std::string_view& text) {
  constexpr std::string_view months = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec ";
  if (!(begins_like(text, "AAA _9 99:99:99") || begins_like(text, "AAA 9 99:99:99")) ||
      !contains(months, text.substr(0, 4))) {
    return {};
  }
  const std::string_view time = text.substr(0, text.find(' ', text.find(':')));
  text.remove_prefix(std::min(time.size() + 1, text.size()));
  return time;
}

// Takes one or more elements such as [id key="value"], or else the dash for none.
std::optional<std::string_view> take_structured_data(std::string_view& text) {
  const std::string_view all = text;
  while (take(text, "[")) {
    do {
      take_while(text, [](char c) { return c != '"' && c != ']'; });
    } while (take_quoted(text));
    if (!take(text, "]")) {
      return std::nullopt;
    }
  }
  const std::string_view data(all.begin(), text.begin());
  return !data.empty() || take(text, "-") ? std::optional(data) : std::nullopt;
}

// In other logs, one of these follows the time.
bool is_level(std::string_view word) {
  constexpr auto words = std::to_array<std::string_view>(
      {"trace", "debug", "info", "notice", "warn", "warning", "error", "fatal", "critical"});
  return std::ranges::any_of(words, [&](std::string_view level) {
    return (word[0] | 0x20) == level[0] &&
           std::ranges::equal(word, level, [](char a, char b) { return (a | 0x20) == b; });
  });
}

bool is_host(std::string_view word) {
  const auto is_part = [](char c) {
    return is_word_character(c) || c == '.' || c == '-' || c == ':';
  };
  return !word.empty() && is_word_character(word[0]) && std::ranges::all_of(word, is_part) &&
         !is_level(word);
}

// A name with spaces, as in "Microsoft Word[7]:" and "syslogd 1.4.1:", is told from the start of a
// sentence by its pid or its version.
std::string_view take_program(std::string_view& text) {
  std::string_view rest = text;
  const std::string_view word =
      take_before_first(rest, [](auto c) { return (c == '[') | (c == ':') | (c == ' '); });
  if (!rest.starts_with(' ')) {
    text = rest;
    return trimmed(word);
  }
  take_while(rest, [](char c) { return c != '[' && c != ':'; });
  const std::string_view name(text.begin(), rest.begin());
  std::string_view stem = name;
  const std::string_view version =
      take_suffix_while(stem, [](char c) { return is_digit(c) || c == '.'; });
  const auto spaces = std::ranges::count(name, ' ');
  const bool has_version = spaces == 1 && stem.ends_with(' ') && contains(version, ".");
  const bool has_pid = spaces <= 2 && !name.ends_with(' ') && begins_like(rest, "[9");
  if (!has_version && !has_pid) {
    return {};
  }
  text = rest;
  return trimmed(name);
}

class Syslog final : public Syntax {
 public:
  using Syntax::Syntax;

  Outcome read(std::string_view line) override {
    // journalctl's, such as "-- Boot 1f3a --".
    if (line.starts_with("-- ") && trimmed(line).ends_with(" --")) {
      return Outcome::remark;
    }
    table_.begin_record(line);
    const bool has_priority = take_priority(line);
    const bool is_read = has_priority && take(line, "1 ") ? read_rfc5424(line) : read_bsd(line);
    return is_read ? Outcome::record : Outcome::mismatch;
  }

  // Many logs begin their lines with a time and a word.
  bool is_typical() const override { return table_[level_] || !table_[program_].text.empty(); }

  // journalctl indents the later lines of a message.
  bool has_continuations() const override { return true; }
  bool continues(std::string_view line) const override { return is_blank(line[0]); }
  void add(std::string_view line) override {
    take_while(line, is_blank);
    add_line(message_, line);
  }

 private:
  bool take_priority(std::string_view& line) {
    std::string_view rest = line;
    const auto priority = records::plain_digits(take(rest, "<") ? take_while(rest, is_digit) : "");
    if (!priority || *priority >= facilities.size() * levels.size() || !take(rest, ">")) {
      return false;
    }
    set_text(facility_, facilities[*priority / levels.size()]);
    set_text(level_, levels[*priority % levels.size()]);
    line = rest;
    return true;
  }

  bool read_bsd(std::string_view line) {
    const std::string_view time =
        begins_like(line, "9") ? take_iso_time(line) : take_bsd_time(line);
    // What a program gives to the local daemon has no host yet.
    std::string_view rest = line;
    const std::string_view host = take_before_first(rest, [](auto c) { return c == ' '; });
    take(rest, " ");
    const bool has_host = !host.ends_with(':');
    if (time.empty() || (has_host ? !is_known_host(host) : !table_[level_])) {
      return false;
    }
    set_text(time_, time);
    set_text(host_, has_host ? host : "");
    read_tagged(has_host ? rest : line);
    return true;
  }

  bool is_known_host(std::string_view word) {
    const auto judge = [&] { return is_host(word); };
    return word.size() > ShortText::capacity ? judge()
                                             : hosts_.look_up(table_.shortened(word), judge);
  }

  // "last message repeated 2 times" has no tag.
  void read_tagged(std::string_view text) {
    std::string_view rest = text;
    const std::string_view program = take_program(rest);
    const bool has_pid = take(rest, "[");
    const std::string_view pid = has_pid ? take_while(rest, is_digit) : "";
    // macOS adds on whose behalf a program speaks, as in "sandboxd[129] ([10018]):".
    const bool is_tagged =
        (!has_pid || take(rest, "]")) && (take(rest, ":") || (has_pid && rest.starts_with(" (")));
    take(rest, " ");
    set_text(program_, is_tagged ? program : "");
    set_text(message_, is_tagged ? rest : text);
    if (is_tagged && !pid.empty()) {
      set_cell(pid_, pid);
    }
  }

  bool read_rfc5424(std::string_view line) {
    const auto take_part = [&] {
      const std::string_view part = take_until(line, " ");
      return part == "-" ? "" : part;
    };
    if (!take(line, "- ")) {
      set_text(time_, take_iso_time(line));
    }
    for (const FieldId field : {host_, program_}) {
      set_text(field, take_part());
    }
    if (const std::string_view pid = take_part(); !pid.empty()) {
      set_cell(pid_, pid);
    }
    set_text(msgid_, take_part());
    const std::optional<std::string_view> data = take_structured_data(line);
    if (!data || !(line.empty() || take(line, " "))) {
      return false;
    }
    take(line, utf8_byte_order_mark);
    set_text(data_, *data);
    set_text(message_, line);
    return true;
  }

  FieldId time_ = field("time");
  FieldId host_ = field("host");
  FieldId program_ = field("program");
  FieldId pid_ = field("pid");
  FieldId facility_ = field("facility");
  FieldId level_ = field("level");
  FieldId msgid_ = field("msgid");
  FieldId data_ = field("data");
  FieldId message_ = field("message");
  RecentNames<bool> hosts_;
};

constexpr Kind syslog = {"syslog", {"syslog file"}, "not a line of syslog", make<Syslog>};

}  // namespace
}  // namespace dtq::text_logs

dtq::Format dtq::syslog_format() {
  return text_logs::format_of<text_logs::syslog>();
}
