#include "driver/session/screen.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <ranges>
#include <string_view>

#include "runtime/base/output/visible_text.h"

namespace dtq {
namespace {

constexpr std::string_view go_home = "\033[H";
constexpr std::string_view erase_line = "\033[K";
constexpr std::string_view erase_below = "\033[J";

// Ticks that come within this time of each other make one picture.
constexpr Time same_moment = 1'000'000;
// Of what events print between two ticks, no more can be on any screen.
constexpr std::size_t most_text = std::size_t{1} << 20;

bool can_draw_on(int file) {
  const char* kind = std::getenv("TERM");
  return isatty(file) == 1 && (kind == nullptr || std::string_view(kind) != "dumb");
}

std::pair<std::size_t, std::size_t> size_of(int terminal) {
  winsize size = {};
  ioctl(terminal, TIOCGWINSZ, &size);
  return {size.ws_row != 0 ? size.ws_row : 24, size.ws_col != 0 ? size.ws_col : 80};
}

// As much of a line as fits, with its control characters as escapes.
std::string fitted(std::string_view line, std::size_t columns) {
  constexpr std::size_t tab = 8;
  const auto is_continuation = [](char byte) { return (byte & 0xc0) == 0x80; };
  const std::string text = visible(line, Layout::kept);
  std::string shown;
  std::size_t width = 0;
  for (auto next = text.begin(); next != text.end();) {
    const auto end = std::find_if_not(next + 1, text.end(), is_continuation);
    const std::string letter =
        *next == '\t' ? std::string(tab - (width % tab), ' ') : std::string(next, end);
    width += shown_width(letter);
    if (width > columns) {
      break;
    }
    shown += letter;
    next = end;
  }
  return shown;
}

}  // namespace

// A recording goes by too fast for any picture but the last to be seen.
Screen::Screen(const Program& program, Trace& trace, OutputFile& output)
    : is_asked_for_(program.options.redraw), trace_(trace), output_(output) {
  if (is_asked_for_ && !trace.origin().is_stored() && can_draw_on(output.descriptor())) {
    collector_.emplace([this](std::string_view text) { since_frame_ += text; });
    messenger_ = trace.set_messenger([this](Severity severity, std::string_view text) {
      messages_.emplace_back(severity, text);
      is_stale_ = true;
    });
  }
}

Screen::~Screen() {
  if (collector_) {
    trace_.set_messenger(messenger_);
    for (const auto& [severity, text] : messages_) {
      messenger_(severity, text);
    }
  }
}

void Screen::tick(Machine& machine, ProbeId probe, Time time) {
  if (!is_asked_for_) {
    machine.fire(probe, time);
    return;
  }
  const std::size_t before = output().text().size();
  machine.fire(probe, time);
  machine.end_table();
  if (output().text().size() != before) {
    printing_ticks_.insert(probe);
    output_.text() += collector_ || output_.text().ends_with("\n\n") ? "" : "\n";
  }
  if (!collector_ || !printing_ticks_.contains(probe)) {
    return;
  }
  collector_->flush();
  if (!frame_time_ || time - *frame_time_ >= same_moment) {
    frame_.clear();
  }
  frame_ += std::exchange(since_frame_, {});
  frame_time_ = time;
  is_stale_ = true;
}

void Screen::refresh() {
  if (!collector_) {
    return;
  }
  if (!heading_) {
    heading_ = frame_time_ ? "" : std::exchange(since_frame_, {});
    is_stale_ = true;
  }
  since_frame_.erase(0, since_frame_.size() - std::min(since_frame_.size(), most_text));
  const auto size = size_of(output_.descriptor());
  const pid_t foreground = tcgetpgrp(output_.descriptor());
  if ((!is_stale_ && size == size_) || (foreground > 0 && foreground != getpgrp())) {
    return;
  }
  // What was on the terminal scrolls away, and so can still be scrolled back to.
  output_.text().append(size_ ? 0 : size.first - 1, '\n');
  output_.text() += picture(size.first, size.second);
  output_.mark_as_own(0);
  output_.flush();
  size_ = size;
  is_stale_ = false;
}

// The last row stays empty, so that the terminal does not scroll.
std::string Screen::picture(std::size_t rows, std::size_t columns) const {
  std::string text = *heading_ + frame_;
  text.resize(text.find_last_not_of('\n') + 1);
  std::vector<std::string> lines;
  for (const auto line : std::views::split(text, '\n')) {
    lines.emplace_back(line.begin(), line.end());
  }
  std::vector<std::string> notes;
  if (!messages_.empty()) {
    notes.push_back("dtq: " + visible(messages_.back().second));
  }
  if (const std::size_t room = std::max(rows, notes.size() + 2) - notes.size() - 1;
      lines.size() > room) {
    lines[room - 1] = fmt::format("({} more lines)", lines.size() - room + 1);
    lines.resize(room);
  }
  lines.insert(lines.end(), notes.begin(), notes.end());
  std::string drawn(go_home);
  for (const std::string& line : lines) {
    append(drawn, "{}{}\n", erase_line, fitted(line, columns));
  }
  return drawn += erase_below;
}

void Screen::finish() {
  if (collector_) {
    const std::string rest = std::exchange(since_frame_, {});
    refresh();
    output_.text() += rest;
    output_.flush();
  }
}

}  // namespace dtq
