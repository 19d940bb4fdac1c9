#include "driver/cli/console.h"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>

#include "runtime/base/output/output_file.h"
#include "runtime/base/output/visible_text.h"

namespace dtq {
namespace {

using namespace std::chrono_literals;

constexpr auto quiet_time = 1s;
constexpr auto repaint_time = 250ms;
constexpr const char* erase_line = "\r\033[K";

bool is_in_background() {
  const pid_t foreground = tcgetpgrp(STDERR_FILENO);
  return foreground > 0 && foreground != getpgrp();
}

}  // namespace

Console::~Console() {
  if (!painter_.joinable()) {
    return;
  }
  {
    const std::scoped_lock lock(mutex_);
    has_ended_ = true;
    erase();
  }
  ended_.notify_all();
  painter_.join();
}

void Console::tell(Severity severity, std::string_view text) {
  constexpr std::array prefixes = {"dtq: ", "dtq: warning: ", "dtq: error: ", "", "dtq: "};
  const std::string line = fmt::format("{}{}\n", prefixes[static_cast<std::size_t>(severity)],
                                       visible(text, Layout::kept));
  const std::scoped_lock lock(mutex_);
  erase();
  std::fputs(line.c_str(), stderr);
}

bool Console::can_show_progress() {
  const char* kind = std::getenv("TERM");
  return isatty(STDERR_FILENO) == 1 && (kind == nullptr || std::string_view(kind) != "dumb");
}

void Console::show_progress(std::uint64_t events) {
  events_ = events;
  if (!painter_.joinable()) {
    hidden_until_ = Clock::now() + quiet_time;
    painter_ = std::thread([this] { paint(); });
  }
}

void Console::make_way_for(std::string_view text) {
  const std::scoped_lock lock(mutex_);
  erase();
  // Drawing would wipe out a line that is not yet whole.
  hidden_until_ = text.ends_with('\n') ? Clock::now() + (2 * quiet_time) : Clock::time_point::max();
}

void Console::paint() {
  const Clock::time_point start = Clock::now();
  std::unique_lock lock(mutex_);
  while (!ended_.wait_for(lock, repaint_time, [&] { return has_ended_; })) {
    if (Clock::now() < hidden_until_ || is_in_background()) {
      continue;
    }
    const std::uint64_t events = events_;
    const std::string count = events == 0 ? "reading" : fmt::format("{} events", events);
    std::fputs(
        fmt::format("{}dtq: {}, {} s\r", erase_line, count, (Clock::now() - start) / 1s).c_str(),
        stderr);
    is_shown_ = true;
  }
}

void Console::erase() {
  if (is_shown_) {
    std::fputs(erase_line, stderr);
    is_shown_ = false;
  }
}

std::string aligned(const std::vector<std::vector<std::string>>& rows, std::string_view margin) {
  std::vector<std::size_t> widths(rows.empty() ? 0 : rows[0].size() - 1);
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < widths.size(); ++i) {
      widths[i] = std::max(widths[i], row[i].size());
    }
  }
  std::string text;
  for (const auto& row : rows) {
    text += margin;
    for (std::size_t i = 0; i < widths.size(); ++i) {
      append(text, "{:{}}  ", row[i], widths[i]);
    }
    text += row.back() + '\n';
  }
  return text;
}

void print(std::string text, const std::string& path) {
  OutputFile output(path);
  output.text() = std::move(text);
  output.flush();
}

}  // namespace dtq
