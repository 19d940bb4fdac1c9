// Shares out time among intervals that lie within one another, so that each moment counts once.
// scripts/span_summary.d has the same rules.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstdint>
#include <list>
#include <map>
#include <string>
#include <tuple>

#include "driver/slices/probe_roles.h"

namespace dtq {

struct TimeShare {
  // Its duration without those of its own kind that ended within it.
  Time total = 0;
  // Its duration without all that lay within it.
  Time self = 0;
  // How long it took the time from the interval around it: to its end, or if a later one outlasts
  // it, to that one's start.
  Time held = 0;
  // The kind of that interval, and whether any of those around it has this one's kind.
  const SliceKind* within = nullptr;
  bool is_repeat = false;
};

// Of the intervals that are open in one nest, the latest has the time.
class Nests {
 private:
  struct Level {
    const SliceKind* kind;
    Time start;
    Time counted_before;
    Time inner = 0;
  };
  struct OfKind {
    std::size_t open = 0;
    Time counted = 0;
  };
  struct Nest {
    std::list<Level> levels;
    boost::unordered_flat_map<const SliceKind*, OfKind> kinds;
  };
  // A thread's slot, a family, and for asynchronous spans their category and id.
  using Key = std::tuple<std::uint32_t, SliceFamily, std::string>;

 public:
  struct Place {
    std::map<Key, Nest>::iterator nest;
    std::list<Level>::iterator level;
  };

  Place open(std::uint32_t slot, const SliceKind& kind, std::string id, Time now);
  // One that has no end in the trace is in no total.
  TimeShare close(const Place& place, Time now, bool has_end);

 private:
  std::map<Key, Nest> nests_;
};

// A span that names its parent takes the time from that, wherever it runs. Where clocks disagree, a
// child can run before or after its parent.
class Parentage {
 public:
  void open(std::int64_t span, std::int64_t parent, Time now);
  // Returns the time for which none of its children ran.
  Time close(std::int64_t span, std::int64_t parent, Time now);

 private:
  struct Span {
    bool is_open = false;
    std::size_t running_children = 0;
    Time since = 0;
    Time self = 0;

    void advance(Time now);
  };

  void forget_if_idle(std::int64_t span);

  boost::unordered_flat_map<std::int64_t, Span> spans_;
};

}  // namespace dtq
