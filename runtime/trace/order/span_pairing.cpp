#include "runtime/trace/order/span_pairing.h"

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <utility>

#include "runtime/base/input/byte_buffer.h"
#include "runtime/trace/model/event_kinds.h"

namespace dtq {

namespace {

bool needs_partner(const Event& event) {
  return event.header.kind == span_stepped && SpanStep::of(event).needs_partner();
}

}  // namespace

void SpanPairing::divert(EventBlock& block) {
  bool has_any = false;
  for (std::string_view rest = block.events(); !has_any && !rest.empty();) {
    has_any = needs_partner(take_event(rest));
  }
  if (!has_any) {
    return;
  }
  diverted_.clear();
  // The few events that stay must not keep a whole block's room while they wait to be sorted.
  ByteBuffer all;
  for (std::string_view rest = block.take_events(all); !rest.empty();) {
    const Event event = take_event(rest);
    (needs_partner(event) ? diverted_ : block).add(event);
  }
  unpaired_.add(diverted_);
}

// The latest with the end's name. Of several that begin together, it is the last before the end in
// the file, since some programs write each span when it is over.
SpanPairing::Stack::reverse_iterator SpanPairing::find_begin(Stack& open, const SpanStep& end,
                                                             std::uint64_t name) {
  constexpr std::ptrdiff_t max_search = 1024;
  auto best = open.rend();
  const auto last = open.rbegin() + std::min(std::ssize(open), max_search);
  for (auto begun = open.rbegin();
       begun != last && (best == open.rend() || time_of(begun->key) == time_of(best->key));
       ++begun) {
    if (name == 0 || begun->step.name == name) {
      if (begun->step.place < end.place) {
        return begun;
      }
      best = best == open.rend() ? begun : best;
    }
  }
  return best;
}

void SpanPairing::add(EventKey key, const SpanStep& step, std::string_view bytes) {
  const Event event(&bytes.front());
  EventHeader header = event.header;
  header.rank = static_cast<std::uint64_t>(key);
  passed_.add(header, step.words());
  event.for_each_part([&](const Part& part) { passed_.add_part(part); });
}

// Of those that begin together, the first to end is the innermost, and so begins last.
void SpanPairing::close(Stack& open, Stack::iterator begun, Time end) {
  for (auto later = begun + 1; later != open.end() && time_of(later->key) == time_of(begun->key);
       ++begun, ++later) {
    std::swap(begun->step, later->step);
    std::swap(begun->bytes, later->bytes);
  }
  begun->step.duration = end - time_of(begun->key);
  add(begun->key, begun->step, begun->bytes);
  open.erase(begun);
}

void SpanPairing::pair(const Event& event) {
  SpanStep step = SpanStep::of(event);
  by_track_.resize(std::max<std::size_t>(by_track_.size(), step.track + 1));
  const auto tree = step.is_async() ? by_tree_.try_emplace(std::string(event.text(name_part))).first
                                    : by_tree_.end();
  Stack& open = step.is_async() ? tree->second : by_track_[step.track];
  if (step.phase == SpanPhase::begin || step.phase == SpanPhase::async_begin) {
    open.push_back({event.header.key(), step, std::string(event.bytes())});
    return;
  }
  auto begun = find_begin(open, step, step.name);
  if (begun == open.rend() && !step.is_async()) {
    begun = find_begin(open, step, 0);
  }
  if (begun != open.rend()) {
    step.place = begun->step.place;
    close(open, std::next(begun).base(), event.header.time);
  }
  add(event.header.key(), step, event.bytes());
  if (step.is_async() && open.empty()) {
    by_tree_.erase(tree);
  }
}

void SpanPairing::finish(Sorter& into) {
  constexpr std::size_t block_size = 256 << 10;
  passed_.clear();
  unpaired_.complete_until(Sorter::last_key);
  unpaired_.release([&](const Event& event) {
    pair(event);
    if (passed_.events().size() > block_size) {
      into.add(passed_);
      passed_.clear();
    }
    return true;
  });
  for (auto& [tree, open] : by_tree_) {
    by_track_.push_back(std::move(open));
  }
  for (const Stack& open : by_track_) {
    for (const Begun& begun : open) {
      add(begun.key, begun.step, begun.bytes);
    }
  }
  into.add(passed_);
}

}  // namespace dtq
