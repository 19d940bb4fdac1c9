// V8's CPU profile, the `Profiler.Profile` of the DevTools protocol. It is a tree of `nodes`, a
// list of `samples` that gives the innermost node of each, and their `timeDeltas` in microseconds.
//
// Before 2016 the nodes were nested within `head`, and the times were `timestamps`. In a Chrome
// trace a profile comes in pieces, and each node names its `parent` in place of its `children`.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstdint>
#include <string>
#include <vector>

#include "runtime/trace/formats/documents/json_cursor.h"
#include "runtime/trace/formats/profiles/call_tree.h"

namespace dtq::profiles {

class CpuProfile {
 public:
  // It starts then unless it says otherwise, and `shift` is added to every time.
  explicit CpuProfile(std::int64_t start_time = 0, std::int64_t shift = 0)
      : start_time_(start_time), shift_(shift) {}

  // Adds a whole profile, or the `data` of a trace's event. Throws Damage, and keeps what came
  // before that.
  void read(documents::JsonCursor& json) { read_members(json, true); }
  // After such an event: makes sure that the samples of the next get their own times.
  void end_piece(std::string_view input, TraceReport& report);

  bool has_nodes() const { return !tree_.frames.empty(); }
  bool has_samples() const { return !samples_.empty(); }

  // Gives a tree with one thread. `input` is for the report.
  CallTree finish(std::string_view input, TraceReport& report) &&;

 private:
  struct CallFrame {
    std::string function = {};
    std::string url = {};
    // From 1.
    std::int64_t line = 0;

    std::string text() const;
  };

  void read_members(documents::JsonCursor& json, bool is_outermost);
  std::uint32_t read_node(documents::JsonCursor& json, int depth);
  std::uint32_t node_with(std::int64_t id);
  void drop_untimed_samples(std::string_view input, TraceReport& report);
  void weigh_by_time(CallTree::Thread& thread);

  CallTree tree_;
  // The nodes by their ids.
  boost::unordered_flat_map<std::int64_t, std::uint32_t> nodes_;
  // The innermost node of each.
  std::vector<std::uint32_t> samples_;
  // For a profile that has no list of samples.
  std::vector<CallTree::Sample> hits_;
  // In nanoseconds. Each of `times_` counts from the one before, unless it is a timestamp.
  std::int64_t start_time_;
  std::int64_t shift_;
  std::vector<std::int64_t> times_;
  bool has_timestamps_ = false;
};

}  // namespace dtq::profiles
