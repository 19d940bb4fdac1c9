// ftrace writes a stack as an entry of its own, some time after the event that it belongs to. This
// holds back the last few events, and gives each such stack to its task's latest event on that CPU.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "runtime/trace/model/event.h"
#include "runtime/trace/model/event_block.h"

namespace dtq {

class StackJoiner {
 public:
  // How many events of other CPUs may come between an event and its stack.
  static constexpr std::size_t reach = 512;

  // Replaces the block's events by earlier ones, and holds back `kept` or more. With less than
  // `reach`, it is no more.
  void pass(EventBlock& block, std::size_t kept = reach);

 private:
  struct Joined {
    Event event;
    // The kernel's and the user's, if it has been given them.
    std::array<std::optional<std::string_view>, 2> stacks = {};
  };

  void join(const Event& entry);

  EventBlock held_;
  // These are of use only within pass().
  std::vector<Joined> events_;
  std::array<EventBlock, 2> outputs_;
};

}  // namespace dtq
