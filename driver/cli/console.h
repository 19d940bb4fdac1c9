#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <string_view>
#include <thread>

#include "runtime/engine/incidents.h"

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

  // The line appears after a second. A thread draws it, since opening a trace can be most of a run.
  void start_progress();
  bool shows_progress() const { return painter_.joinable(); }
  void set_events(std::uint64_t count) { events_ = count; }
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

}  // namespace dtq
