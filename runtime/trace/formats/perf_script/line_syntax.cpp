#include "runtime/trace/formats/perf_script/line_syntax.h"

#include <linux/perf_event.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <utility>

#include "runtime/base/input/byte_vector.h"
#include "runtime/base/input/scanning.h"
#include "runtime/trace/formats/kernel/text_reader.h"
#include "runtime/trace/formats/perf_data/description.h"
#include "runtime/trace/formats/perf_data/event_names.h"
#include "runtime/trace/model/event.h"

namespace dtq::perf_script {
namespace {

using namespace kernel;

constexpr std::size_t none = std::string_view::npos;
// All that comes before the time, and after it up to the event's name.
constexpr std::size_t max_leader = 160;
constexpr std::size_t address_width = 16;
constexpr std::size_t name_width = 16;
constexpr std::size_t period_width = 10;

std::optional<Time> parse_time(std::string_view word) {
  constexpr std::size_t least_decimals = 6;
  if (!take_suffix(word, ":") || word.find('.') + least_decimals >= word.size()) {
    return std::nullopt;
  }
  return parse_seconds(word);
}

bool is_event_name(std::string_view word) {
  return word.size() > 1 && word.ends_with(':') && is_word_start(word[0]);
}

std::optional<std::int32_t> parse_cpu(std::string_view word) {
  return take(word, "[") && take_suffix(word, "]") ? parse_as<std::int32_t>(word) : std::nullopt;
}

// "12/34", or one number, which by default is the tid.
std::optional<TaskId> parse_ids(std::string_view word) {
  const auto pid = contains(word, "/") ? parse_as<std::int32_t>(take_until(word, "/")) : unknown_id;
  const auto tid = parse_as<std::int32_t>(word);
  if (!pid || !tid || *pid < unknown_id || *tid < unknown_id) {
    return std::nullopt;
  }
  return TaskId{*pid, *tid};
}

// The fields misc ("K", "Sp") and tod ("2024-05-01 12:00:00.000000").
void drop_misc_and_date(std::string_view& leader) {
  std::string_view rest = leader;
  std::string_view word = take_last_word(rest);
  if (std::ranges::count(word, ':') == 2 && is_digit(word[0]) &&
      std::ranges::count(take_last_word(rest), '-') == 2) {
    leader = rest;
  }
  rest = leader;
  word = take_last_word(rest);
  std::string_view earlier = rest;
  const std::string_view before = take_last_word(earlier);
  if (word.find_first_not_of("KUHGgMESp") == none && (parse_cpu(before) || parse_ids(before))) {
    leader = rest;
  }
}

// From the right, since a name can hold anything. Says whether there are ids, a CPU or a name
// that is padded as perf does it.
bool parse_leader(std::string_view leader, Occurrence& event) {
  drop_misc_and_date(leader);
  std::string_view rest = leader;
  const std::optional<std::int32_t> cpu = parse_cpu(take_last_word(rest));
  if (cpu) {
    leader = rest;
    event.cpu = std::max(*cpu, unknown_cpu);
  }
  rest = leader;
  take_suffix_while(rest, is_blank);
  const bool fills_name_column = rest.size() == name_width && rest.starts_with(' ');
  std::optional<TaskId> ids = parse_ids(take_last_word(rest));
  const bool is_name = fills_name_column && (!ids || ids->pid == unknown_id);
  if (is_name) {
    ids.reset();
  }
  event.set_task(ids.value_or(TaskId()));
  event.task_name = trimmed(ids ? rest : leader);
  event.flags |= has_exact_name;
  return ids || event.cpu != unknown_cpu || is_name;
}

// As `-F comm,ip,sym` prints it. perf pads a tid to five columns or more, so a number in fewer is
// part of the name. The end of a cut line must not pass for one.
bool is_name_alone(std::string_view line) {
  constexpr std::size_t least_id_width = 5;
  if (line.empty() || line.size() >= name_width || is_blank(line[0]) || line.ends_with(':') ||
      line.ends_with(')') || line.ends_with(']')) {
    return false;
  }
  std::string_view rest = line;
  const bool has_ids = parse_ids(take_last_word(rest)).has_value();
  take_suffix_while(rest, is_blank);
  return !has_ids || (!rest.empty() && line.size() - rest.size() <= least_id_width);
}

// Where there is no time between them, only its width tells a period from a tid.
std::optional<Word> take_last_period(std::string_view& leader) {
  take_suffix_while(leader, is_blank);
  std::string_view rest = leader;
  const std::optional<Word> period = parse_as<Word>(take_last_word(rest));
  take_suffix_while(rest, is_blank);
  if (!period || rest.empty() || leader.size() - rest.size() <= period_width) {
    return std::nullopt;
  }
  leader = rest;
  return period;
}

// As take_word(), for one that is likely to be long.
[[gnu::always_inline]] inline std::string_view take_long_word(std::string_view& text) {
  take_before_first(text, [](auto c) { return (c != ' ') & (c != '\t'); });
  return take_before_first(text, [](auto c) { return (c == ' ') | (c == '\t'); });
}

void parse_after_time(std::string_view text, SampleLine& sample) {
  std::string_view rest = text;
  std::string_view word = take_long_word(rest);
  if (const std::optional<Word> period =
          word.ends_with(':') ? std::nullopt : parse_as<Word>(word)) {
    std::string_view after = rest;
    const std::string_view next = take_long_word(after);
    if (is_event_name(next) || text.size() - rest.size() <= address_width) {
      sample.period = period;
      text = std::exchange(rest, after);
      word = next;
    }
  }
  if (is_event_name(word) && !word.starts_with("PERF_RECORD_")) {
    sample.name = {word.data(), word.size() - 1};
    text = rest;
  }
  sample.rest = text;
}

// Up to the time's colon.
bool take_timed_leader(std::string_view& line, Occurrence& event, RecentLeaders* recent) {
  for (std::string_view rest = line; !rest.empty() && line.size() - rest.size() < max_leader;) {
    const std::string_view leader = line.substr(0, line.size() - rest.size());
    if (const std::optional<Time> time = parse_time(take_word(rest))) {
      parse_leader(leader, event);
      event.time = *time;
      if (recent != nullptr) {
        recent->remember(line, rest, event);
      }
      line = rest;
      return true;
    }
  }
  return false;
}

std::optional<SampleLine> parse_untimed(std::string_view line) {
  for (std::string_view rest = line; !rest.empty() && line.size() - rest.size() < max_leader;) {
    std::string_view leader = line.substr(0, line.size() - rest.size());
    const std::string_view from_name = rest;
    const std::string_view word = take_word(rest);
    const bool is_record = word.starts_with("PERF_RECORD_");
    if (!is_record && !is_event_name(word)) {
      continue;
    }
    SampleLine sample;
    sample.period = take_last_period(leader);
    if (parse_leader(leader, sample.event)) {
      sample.name = is_record ? "" : word.substr(0, word.size() - 1);
      sample.rest = is_record ? from_name : rest;
      return sample;
    }
  }
  return std::nullopt;
}

// The start of the last parentheses, if they end the text and hold the name of a file.
std::size_t find_file(std::string_view text) {
  int depth = 0;
  for (std::size_t i = text.ends_with(')') ? text.size() : 0; i-- > 0;) {
    depth += (text[i] == ')' ? 1 : 0) - (text[i] == '(' ? 1 : 0);
    if (depth == 0) {
      const std::string_view inside = text.substr(i + 1);
      const bool is_file = inside.starts_with('/') || inside.starts_with('[') ||
                           inside.find_first_of(" ,*&") == none;
      return is_file && (i == 0 || text[i - 1] == ' ') ? i : none;
    }
  }
  return text.ends_with(')') ? text.find(" (/") : none;
}

constexpr std::string_view modifiers = "ukhIGHpPSDWebR";

// What perf would have opened for the name, as far as the group depends on it.
perf_event_attr attributes_of(std::string_view name) {
  constexpr std::array caches = {"L1-", "LLC-", "dTLB-", "iTLB-", "branch-load", "node-"};
  constexpr std::uint64_t standard_events = 12;
  perf::OpenedEvent event;
  for (const std::uint32_t type : {PERF_TYPE_HARDWARE, PERF_TYPE_SOFTWARE}) {
    event.attr.type = type;
    for (event.attr.config = 0; event.attr.config < standard_events; ++event.attr.config) {
      if (perf::name_of(event, {}).name == name) {
        return event.attr;
      }
    }
  }
  event.attr.config = 0;
  event.attr.type = PERF_TYPE_MAX;
  if (name == "cpu-cycles" || name == "branch-instructions") {
    event.attr.type = PERF_TYPE_HARDWARE;
  } else if (name == "faults" || name == "cs" || name == "migrations") {
    event.attr.type = PERF_TYPE_SOFTWARE;
  } else if (std::ranges::any_of(caches,
                                 [&](const char* cache) { return name.starts_with(cache); })) {
    event.attr.type = PERF_TYPE_HW_CACHE;
  } else if (name == "mem") {
    event.attr.type = PERF_TYPE_BREAKPOINT;
  } else if (take(name, "r") && parse_word(name, 16)) {
    event.attr.type = PERF_TYPE_RAW;
  }
  return event.attr;
}

}  // namespace

bool parse_sample_line(std::string_view line, SampleLine& sample, RecentLeaders* recent) {
  std::construct_at(&sample);
  if ((recent != nullptr && recent->recall(line, sample.event)) ||
      take_timed_leader(line, sample.event, recent)) {
    sample.has_time = true;
    parse_after_time(line, sample);
    return true;
  }
  const std::optional<SampleLine> untimed = parse_untimed(line);
  sample = untimed.value_or(sample);
  return untimed.has_value();
}

std::optional<SampleLine> parse_sample_line(std::string_view line) {
  SampleLine sample;
  return parse_sample_line(line, sample, nullptr) ? std::optional(sample) : std::nullopt;
}

std::optional<SampleLine> parse_bare_sample_line(std::string_view line) {
  SampleLine sample;
  sample.period = take_last_period(line);
  if (is_name_alone(line)) {
    sample.event.task_name = trimmed(line);
    sample.event.flags |= has_exact_name;
    return sample;
  }
  return line.size() < max_leader && parse_leader(line, sample.event) ? std::optional(sample)
                                                                      : std::nullopt;
}

EventName parse_event_name(std::string_view text) {
  std::string_view rest = text.substr(0, text.find('/'));
  const std::string_view first = take_until(rest, ":");
  const std::string_view second = take_until(rest, ":");
  if (second.find_first_not_of(modifiers) != std::string_view::npos && first != "mem") {
    return {std::string(first), std::string(second), true};
  }
  perf::EventName name =
      perf::name_of({.attr = attributes_of(first), .name = std::string(text)}, {});
  return {std::move(name.group), std::move(name.name)};
}

bool Frame::is_in_kernel() const {
  constexpr std::uint64_t upper_half = 0xffff'0000'0000'0000;
  const std::string_view name = file.substr(file.rfind('/') + 1);
  return address >= upper_half || name.starts_with("[kernel") || name.starts_with("vmlinux") ||
         name.ends_with(".ko") || contains(name, ".ko.");
}

std::string_view Frame::module() const {
  std::string_view name = file;
  take_suffix(name, " (deleted)");
  name.remove_prefix(name.rfind('/') + 1);
  if (!is_in_kernel()) {
    return name;
  }
  if (name.starts_with("[kernel") || name.starts_with("vmlinux")) {
    return "vmlinux";
  }
  if (take(name, "[")) {
    take_suffix(name, "]");
  }
  return take_until(name, ".ko");
}

std::optional<Frame> parse_frame(std::string_view text) {
  const std::optional<std::uint64_t> address = parse_as<std::uint64_t>(take_word(text), 16);
  if (!address) {
    return std::nullopt;
  }
  Frame frame = {*address};
  text = trimmed(text);
  if (const std::size_t start = find_file(text); start != none) {
    frame.file = trimmed(text.substr(start));
    frame.file = frame.file.substr(1, frame.file.size() - 2);
    text = trimmed(text.substr(0, start));
  }
  frame.is_inlined = frame.file == "inlined";
  if (frame.is_inlined || frame.file == "[unknown]") {
    frame.file = {};
  }
  frame.symbol = text == "[unknown]" ? "" : text;
  return frame;
}

// perf pads an address to 16 columns, and puts a space before it.
std::optional<Frame> take_last_frame(std::string_view& text) {
  for (std::string_view rest = text; !rest.empty();) {
    take_suffix_while(rest, is_blank);
    const std::size_t end = rest.size();
    const std::string_view word = take_last_word(rest);
    take_suffix_while(rest, is_blank);
    if (end - rest.size() > address_width && parse_as<std::uint64_t>(word, 16)) {
      const std::string_view frame = text.substr(rest.size());
      text = rest;
      return parse_frame(frame);
    }
  }
  return std::nullopt;
}

// Only with its file can an address be told from the end of a tracepoint's own text.
std::string_view tracepoint_text(std::string_view rest) {
  const auto begins_file = [](auto c) { return (c == '/') | (c == '['); };
  const bool may_have_file = rest.ends_with(')') && length_through_last(rest, begins_file) != 0;
  std::string_view text = rest;
  const std::optional<Frame> frame = may_have_file ? take_last_frame(text) : std::nullopt;
  const bool has_frame = frame && (frame->file.starts_with('/') || frame->file.starts_with('['));
  return trimmed(has_frame ? text : rest);
}

}  // namespace dtq::perf_script
