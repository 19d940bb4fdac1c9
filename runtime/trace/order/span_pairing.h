// Finds the begin that belongs to each end of a span, so that a span's length is known at its
// start. That takes a pass over those steps in time order, before they are sorted among the others.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/word.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/model/event_block.h"
#include "runtime/trace/model/span_step.h"
#include "runtime/trace/order/sorter.h"

namespace dtq {

class SpanPairing {
 public:
  explicit SpanPairing(Sorter::Limits limits) : unpaired_(limits) {}

  // Takes the begins and ends out of the block.
  void divert(EventBlock& block);
  // After the last block.
  void finish(Sorter& into);

 private:
  struct Begun {
    EventKey key;
    SpanStep step;
    std::string bytes;
  };
  using Stack = std::vector<Begun>;

  static Stack::reverse_iterator find_begin(Stack& open, const SpanStep& end, std::uint64_t name);
  void pair(const Event& event);
  void close(Stack& open, Stack::iterator begun, Time end);
  void add(EventKey key, const SpanStep& step, std::string_view bytes);

  Sorter unpaired_;
  EventBlock diverted_;
  EventBlock passed_;
  std::vector<Stack> by_track_;
  std::map<std::string, Stack, std::less<>> by_tree_;
};

}  // namespace dtq
