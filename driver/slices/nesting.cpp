#include "driver/slices/nesting.h"

#include <algorithm>
#include <utility>

namespace dtq {

Nests::Place Nests::open(std::uint32_t slot, const SliceKind& kind, std::string id, Time now) {
  const auto place = nests_.try_emplace({slot, kind.family, std::move(id)}).first;
  Nest& nest = place->second;
  OfKind& of_kind = nest.kinds[&kind];
  ++of_kind.open;
  return {place, nest.levels.insert(nest.levels.end(), {&kind, now, of_kind.counted})};
}

// A start for which the trace offers no end is a point, and takes no time. A stream may offer the
// end late, so such a level is kept, and what lay within it is passed outwards.
TimeShare Nests::close(const Place& place, Time now, bool has_end) {
  auto& [levels, kinds] = place.nest->second;
  const auto is_interval = [](const Level& level) { return level.kind->has_closer; };
  Level& level = *place.level;
  auto later = std::next(place.level);
  for (; later != levels.end() && !is_interval(*later); ++later) {
    level.inner += std::exchange(later->inner, 0);
  }
  OfKind& of_kind = kinds[level.kind];
  const Time duration = now - level.start;
  TimeShare share = {.total = duration - std::min(duration, of_kind.counted - level.counted_before),
                     .held = (later == levels.end() ? now : later->start) - level.start,
                     .is_repeat = --of_kind.open > 0};
  share.self = share.held - std::min(share.held, level.inner);
  of_kind.counted += has_end ? share.total : 0;

  const auto outwards = std::make_reverse_iterator(place.level);
  if (outwards != levels.rend()) {
    outwards->inner += is_interval(level) ? share.held : level.inner;
  }
  const auto outer = std::find_if(outwards, levels.rend(), is_interval);
  share.within = outer == levels.rend() ? nullptr : outer->kind;
  levels.erase(place.level);
  if (levels.empty()) {
    nests_.erase(place.nest);
  }
  return share;
}

void Parentage::Span::advance(Time now) {
  self += is_open && running_children == 0 ? now - since : 0;
  since = now;
}

void Parentage::open(std::int64_t span, std::int64_t parent, Time now) {
  Span& own = spans_[span];
  own.advance(now);
  own.is_open = true;
  if (parent != 0) {
    Span& outer = spans_[parent];
    outer.advance(now);
    ++outer.running_children;
  }
}

Time Parentage::close(std::int64_t span, std::int64_t parent, Time now) {
  if (parent != 0) {
    Span& outer = spans_[parent];
    outer.advance(now);
    --outer.running_children;
    forget_if_idle(parent);
  }
  Span& own = spans_[span];
  own.advance(now);
  own.is_open = false;
  const Time self = own.self;
  forget_if_idle(span);
  return self;
}

void Parentage::forget_if_idle(std::int64_t span) {
  if (const Span& known = spans_[span]; !known.is_open && known.running_children == 0) {
    spans_.erase(span);
  }
}

}  // namespace dtq
