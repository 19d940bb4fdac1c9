#pragma once

#include <dtq/results.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <string_view>
#include <thread>
#include <vector>

namespace dtq {

// Standard error: messages, and on a terminal a line that shows that a long run is getting on.
class Console {
 public:
  Console() = default;
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console();

  // Control characters are escaped, since a message may quote a trace.
  void tell(Severity severity, std::string_view text);

  static bool can_show_progress();
  // The line appears after a second. A thread draws it, since opening a trace can be most of a run.
  void show_progress(std::uint64_t events);
  // Clears the line, and keeps it away for a while, because this text may go to the same terminal.
  void make_way_for(std::string_view text);

 private:
  using Clock = std::chrono::steady_clock;

  void paint();
  void erase();

  std::mutex mutex_;
  std::condition_variable ended_;
  bool has_ended_ = false;
  bool is_shown_ = false;
  Clock::time_point hidden_until_;
  std::atomic<std::uint64_t> events_ = 0;
  std::thread painter_;
};

// A line for each row, after the margin, with the cells in columns.
std::string aligned(const std::vector<std::vector<std::string>>& rows,
                    std::string_view margin = "");

// To standard output, or with a path to the end of that file. Throws Error or OutputClosed.
void print(std::string text, const std::string& path = "");

}  // namespace dtq
