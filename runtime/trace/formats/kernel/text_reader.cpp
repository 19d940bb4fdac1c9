#include "runtime/trace/formats/kernel/text_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

#include "runtime/base/error.h"
#include "runtime/trace/model/notice.h"
#include "runtime/trace/model/read_options.h"

namespace dtq::kernel {
namespace {

// Comments, of which perf's header has a few for each CPU and event, do not count.
constexpr int max_lines_before_events = 32;

std::string_view without_line_end(std::string_view line) {
  take_suffix_while(line, [](char c) { return is_blank(c) || c == '\r' || c == '\x1a'; });
  return line;
}

}  // namespace

TextDecoder::TextDecoder(Input& input, Contents& contents, TraceReport& report)
    : EventDecoder(&input), lines_(input), writer_(contents, report) {
  if (!contains(input.window(), "\n") && std::ranges::count(input.window(), '\r') > 1) {
    throw Error(fmt::format("the lines of {} end with CR alone; `tr '\\r' '\\n'` mends that",
                            input.name()));
  }
}

TextDecoder::TextDecoder(const TextDecoder& original, Input& input, TraceReport& report)
    : EventDecoder(&input),
      lines_(input),
      writer_(original.writer_.copy(report)),
      tracepoints_(original.tracepoints_),
      has_seen_event_(original.has_seen_event_) {}

// It looks at places that are far closer than the sorter's window is long, unless the file is huge.
bool TextDecoder::seems_in_order(std::uint64_t size) const {
  constexpr std::uint64_t most_places = 4096;
  constexpr std::size_t place_size = 8 << 10;
  const std::uint64_t step = std::max<std::uint64_t>(1 << 20, size / most_places);
  std::vector<Time> times;
  for (std::uint64_t offset = 0; offset < size; offset += step) {
    const std::string text = input()->read_at(offset, place_size);
    std::string_view records = find_records(text);
    if (!records.empty()) {
      times.push_back(*time_of_event(without_line_end(take_until(records, "\n"))));
    }
  }
  return times.size() > (size / step / 2) + 1 && std::ranges::is_sorted(times);
}

void TextDecoder::judge_order(Contents& contents, const SourceContext& context) const {
  if (input()->is_stream()) {
    contents.arrival = Arrival::nearly_sorted;
    contents.window = or_defaults(context.read_options).sort_memory.value_or(std::size_t{64} << 20);
    contents.late_cause =
        "it came down the pipe after later events had fired; a file would be sorted";
  } else if (const std::optional<std::uint64_t> size = input()->plain_size();
             size && seems_in_order(*size)) {
    expect_order(contents, context);
  }
}

std::string_view TextDecoder::find_records(std::string_view block) const {
  const auto begins_event = [&](std::string_view line) {
    return line.size() <= max_line && time_of_event(without_line_end(line));
  };
  std::string_view lines = EventDecoder::find_records(block);
  for (std::string_view rest = lines; !lines.empty() && !begins_event(take_until(rest, "\n"));) {
    lines = rest;
  }
  while (take_suffix(lines, "\n") &&
         !begins_event(take_suffix_while(lines, [](char c) { return c != '\n'; }))) {
  }
  return lines;
}

ReadStatus TextDecoder::decode(EventBlock& events, std::uint64_t until) {
  writer_.aim(events);
  do {
    Line line;
    if (const ReadStatus status = lines_.next(line); status != ReadStatus::ready) {
      if (status == ReadStatus::ended) {
        finish();
      }
      return status;
    }
    account_for(line);
  } while (input()->offset() < until);
  return ReadStatus::ready;
}

void TextDecoder::end_record(EventBlock& events) {
  writer_.aim(events);
  end_event();
}

void TextDecoder::rest(EventBlock& events, bool is_silent) {
  if (is_silent && !awaits_lines()) {
    end_record(events);
  }
}

void TextDecoder::account_for(const Line& line) {
  if (!line.is_terminated && (input()->was_stopped() || input()->damage())) {
    return;
  }
  const bool fits = !line.is_too_long && line.text.size() <= max_line;
  if (fits && take_line(without_line_end(line.text))) {
    if (has_seen_event_ && stray_lines_ != 0) {
      writer_.notice(Notice::remark("leading-text",
                                    "line {}: no event; {} such before the first one skipped",
                                    first_stray_line_, std::exchange(stray_lines_, 0)));
    }
    if (!line.is_terminated) {
      writer_.notice(Notice::remark(
          "no-line-end",
          "its last line has no line end; if it was cut, its last value is too short"));
    }
  } else if (is_outside_trace()) {
    return;
  } else if (!line.is_terminated) {
    report_loss(Loss::input_truncated, "it ends in the middle of a line");
  } else if (!fits) {
    report_loss(Loss::records_damaged, fmt::format("a line of over {} KiB", max_line >> 10));
  } else {
    skip_line(line.number);
  }
}

void TextDecoder::skip_line(std::uint64_t number) {
  if (has_seen_event_) {
    writer_.report_loss(Loss::records_damaged, fmt::format("line {}", number),
                        "a line that is no event", 1);
  } else if (stray_lines_++ == 0) {
    first_stray_line_ = number;
  }
}

void TextDecoder::finish() {
  end_event();
  if (stray_lines_ != 0) {
    writer_.report_loss(Loss::records_damaged, fmt::format("line {}", first_stray_line_),
                        "a line that is no event", stray_lines_);
  }
  if (input()->damage()) {
    report_loss(Loss::input_truncated, *input()->damage(), 0);
  }
}

void TextDecoder::report_loss(Loss kind, std::string_view cause, std::uint64_t count) {
  writer_.report_loss(kind, fmt::format("line {}", input()->lines()), cause, count);
}

bool any_line(std::string_view head, bool is_whole, bool (*test)(std::string_view line)) {
  const std::string_view line_end = contains(head, "\n") ? "\n" : "\r";
  int count = 0;
  while (count < max_lines_before_events && (is_whole ? !head.empty() : contains(head, line_end))) {
    const std::string_view line = without_line_end(take_until(head, line_end));
    if (line.size() <= TextDecoder::max_line && test(line)) {
      return true;
    }
    const bool is_preamble = line.empty() || line.starts_with('#') || line.ends_with(" is empty");
    count += is_preamble ? 0 : 1;
  }
  return false;
}

bool is_likely_task_name(std::string_view name) {
  constexpr std::size_t longest_worker_name = 40;
  return name.size() <= longest_worker_name &&
         name.find_first_of("\",;\t") == std::string_view::npos;
}

}  // namespace dtq::kernel
