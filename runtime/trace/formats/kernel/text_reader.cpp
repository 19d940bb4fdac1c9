#include "runtime/trace/formats/kernel/text_reader.h"

#include <fmt/core.h>

#include <utility>

#include "runtime/base/error.h"
#include "runtime/trace/formats/kernel/scanning.h"

namespace dtq::kernel {
namespace {

constexpr int lines_per_read = 256;

// Comments, of which perf's header has a few for each CPU and event, do not count.
constexpr int max_lines_before_events = 32;

std::string_view without_line_end(std::string_view line) {
  take_suffix_while(line, [](char c) { return is_blank(c) || c == '\r' || c == '\x1a'; });
  return line;
}

}  // namespace

TextReader::TextReader(Input input) : input_(std::move(input)), lines_(input_) {
  if (!contains(input_.window(), "\n") && std::ranges::count(input_.window(), '\r') > 1) {
    throw Error(fmt::format("the lines of {} end with CR alone; `tr '\\r' '\\n'` mends that",
                            input_.name()));
  }
}

ReadStatus TextReader::read(EventStore& store) {
  Line line;
  for (int count = 0; count < lines_per_read; ++count) {
    if (const std::optional<std::size_t> length = find_decoded()) {
      lines_.take_known(*length, line);
    } else if (const ReadStatus status = lines_.next(line); status != ReadStatus::ready) {
      if (status == ReadStatus::ended) {
        finish(store);
      }
      return status;
    }
    account_for(line, store);
  }
  return ReadStatus::ready;
}

std::optional<std::string_view> TextReader::text_of(std::string_view line) {
  return line.size() > max_line ? std::nullopt : std::optional(without_line_end(line));
}

void TextReader::account_for(const Line& line, EventStore& store) {
  line_number_ = line.number;
  if (!line.is_terminated && (input_.was_stopped() || input_.damage())) {
    return;
  }
  const std::optional<std::string_view> text = line.is_too_long ? std::nullopt : text_of(line.text);
  if (text && take_line(*text, store)) {
    if (has_seen_event_ && stray_lines_ != 0) {
      store.notice(Notice::remark("leading-text",
                                  "line {}: no event; {} such before the first one skipped",
                                  first_stray_line_, std::exchange(stray_lines_, 0)));
    }
    if (!line.is_terminated) {
      store.notice(Notice::remark(
          "no-line-end",
          "its last line has no line end; if it was cut, its last value is too short"));
    }
  } else if (is_outside_trace()) {
    return;
  } else if (!line.is_terminated) {
    report_loss(Loss::input_truncated, "it ends in the middle of a line", store);
  } else if (!text) {
    report_loss(Loss::records_damaged, fmt::format("a line of over {} KiB", max_line >> 10), store);
  } else {
    skip_line(line.number, store);
  }
}

void TextReader::skip_line(std::uint64_t number, EventStore& store) {
  if (has_seen_event_) {
    store.report_loss(Loss::records_damaged, fmt::format("line {}", number),
                      "a line that is no event");
  } else if (stray_lines_++ == 0) {
    first_stray_line_ = number;
  }
}

void TextReader::finish(EventStore& store) {
  end_event(store);
  if (stray_lines_ != 0) {
    store.report_loss(Loss::records_damaged, fmt::format("line {}", first_stray_line_),
                      "a line that is no event", stray_lines_);
  }
  if (input_.damage()) {
    report_loss(Loss::input_truncated, *input_.damage(), store, 0);
  }
}

void TextReader::report_loss(Loss kind, std::string_view cause, EventStore& store,
                             std::uint64_t count) const {
  store.report_loss(kind, fmt::format("line {}", line_number_), cause, count);
}

bool any_line(std::string_view head, bool is_whole, bool (*test)(std::string_view line)) {
  const std::string_view line_end = contains(head, "\n") ? "\n" : "\r";
  int count = 0;
  while (count < max_lines_before_events && (is_whole ? !head.empty() : contains(head, line_end))) {
    const std::string_view line = without_line_end(take_until(head, line_end));
    if (line.size() <= TextReader::max_line && test(line)) {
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
