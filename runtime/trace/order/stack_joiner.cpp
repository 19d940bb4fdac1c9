#include "runtime/trace/order/stack_joiner.h"

#include <cstdint>
#include <ranges>
#include <utility>

#include "runtime/trace/model/event_kinds.h"

namespace dtq {
namespace {

constexpr std::array stack_parts = {kernel_frames_part, user_frames_part};

bool has_loose_stack(std::string_view events) {
  while (!events.empty()) {
    if (take_event(events).header.has(loose_stack)) {
      return true;
    }
  }
  return false;
}

// What was only counted is not held back.
void exchange_events(EventBlock& block, EventBlock& earlier) {
  std::swap(block, earlier);
  std::swap(block.skipped_types, earlier.skipped_types);
}

}  // namespace

void StackJoiner::pass(EventBlock& block, std::size_t kept) {
  if (kept == reach && (block.size() == 0 || block.size() >= reach) &&
      !has_loose_stack(block.events())) {
    if (block.size() > 0) {
      exchange_events(block, held_);
    }
    return;
  }
  events_.clear();
  for (std::string_view rest = held_.events(); !rest.empty();) {
    events_.push_back({take_event(rest)});
  }
  for (std::string_view rest = block.events(); !rest.empty();) {
    const Event event = take_event(rest);
    if (event.header.has(loose_stack)) {
      join(event);
    }
    events_.push_back({event});
  }
  auto& [passed, held] = outputs_;
  passed.clear();
  held.clear();
  for (std::size_t left = events_.size(); const auto& [event, stacks] : events_) {
    EventBlock& output = left-- > kept ? passed : held;
    output.observe(event.header.time);
    output.add(event);
    for (std::size_t i = 0; i < stacks.size(); ++i) {
      if (stacks[i]) {
        output.add_part({static_cast<std::uint16_t>(stack_parts[i]), *stacks[i]});
      }
    }
  }
  exchange_events(block, passed);
  std::swap(held_, held);
}

// An interrupt's event and stack may come between another event and its stack.
void StackJoiner::join(const Event& entry) {
  const std::size_t which = entry.part(kernel_frames_part) ? 0 : 1;
  for (auto& [owner, stacks] : events_ | std::views::reverse | std::views::take(reach)) {
    if (owner.header.cpu == entry.header.cpu && owner.header.tid == entry.header.tid &&
        !owner.header.has(loose_stack) && !stacks[which] && !owner.part(stack_parts[which])) {
      stacks[which] = entry.text(stack_parts[which]);
      return;
    }
  }
}

}  // namespace dtq
