#pragma once

#include <dtq/results.h>

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "runtime/engine/incidents.h"

namespace dtq {

// Tells of failed assertions. One that fails again and again is shown a few times, and then
// counted.
class Assertions {
 public:
  Assertions(const Program& program, Messenger messenger);

  // For Frame::assertion_checks.
  Word* checks() { return checks_.data(); }
  void add(const Action& action, Failure failure);
  // Takes in what another run of the same scripts has found.
  void merge(const std::vector<Assertion>& others);

  void forget_checks() { std::ranges::fill(checks_, 0); }

  void summarise() const;
  std::vector<Assertion> all() const;

 private:
  static constexpr std::size_t most_shown = 5;
  // Adds it, without its counts and failures, if it is new.
  std::size_t index_of(const Assertion& assertion);
  void add(Assertion& assertion, Failure failure);

  const Program& program_;
  Messenger messenger_;
  std::vector<Assertion> assertions_;
  // Both by action. An assert() in a function has an action for each call.
  std::map<std::size_t, std::size_t> assertion_of_;
  std::vector<Word> checks_;
};

bool is_same_assertion(const Assertion& left, const Assertion& right);

// Adds to the assertion's `failures`, as far as there is room. Says whether it is a new one there.
bool keep_failure(Assertion& assertion, Failure failure);

// "a write of 1 byte (arg2 = 1), in syscall::write:entry at 12.000345 s, by app (pid 7, tid 8)".
std::string describe(const Failure& failure);

}  // namespace dtq
