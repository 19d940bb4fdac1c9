#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "runtime/base/word.h"

namespace dtq {

// A thread's `vtimestamp`: its time on a CPU. It never goes back, even where a switch was lost.
class CpuClock {
 public:
  // A clock is kept only in a trace that tells every switch.
  void keep() { state_ = State::unknown; }
  bool is_kept() const { return state_ != State::not_kept; }

  // Until a switch tells otherwise, a thread that fires a probe is taken to be running.
  Time read(Time now) {
    if (state_ == State::unknown) {
      start(now);
    }
    if (state_ == State::running && now > since_) {
      spent_ += now - since_;
      since_ = now;
    }
    return spent_;
  }

  void start(Time now) {
    state_ = State::running;
    since_ = now;
  }

  void stop(Time now) {
    read(now);
    state_ = State::stopped;
  }

  // Moves on as far as another count of the same time has since the first call.
  void catch_up(Time other) {
    lead_ = lead_.value_or(static_cast<Word>(other - spent_));
    spent_ =
        static_cast<Time>(std::max(static_cast<Word>(spent_), static_cast<Word>(other) - *lead_));
  }

 private:
  std::optional<Word> lead_;
  enum class State : std::uint8_t { not_kept, unknown, running, stopped };

  State state_ = State::not_kept;
  // Scripts take a `self->start` of 0 to be unset.
  Time spent_ = 1;
  Time since_ = 0;
};

}  // namespace dtq
