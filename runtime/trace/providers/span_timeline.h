// Turns the steps of spans, once they are paired and in time order, into span and flow probes.
//
// A complete event stands for two firings, so its return waits in a heap. Slices of one thread
// should nest, and where they do not, the one that sticks out goes to another lane of that thread.
// A lane has `self->` variables of its own, so a script's stack of slices stays right.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <queue>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/abi/batch.h"
#include "runtime/abi/frame.h"
#include "runtime/abi/probe.h"
#include "runtime/base/word.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/model/span_step.h"
#include "runtime/trace/providers/flow_provider.h"
#include "runtime/trace/providers/row_writer.h"
#include "runtime/trace/providers/span_provider.h"
#include "runtime/trace/providers/task_tracker.h"

namespace dtq {

class SpanTimeline {
 public:
  SpanTimeline(RowWriter& rows, SpanProvider& provider, TaskTracker& tracker)
      : rows_(&rows), provider_(&provider), tracker_(&tracker), flows_(rows) {}

  // Adds the probes of a type, and says what is wanted of it once the plan is known.
  void offer(std::uint32_t number, EventType& type);

  // For complete slices that a reader has skipped.
  void count(std::uint32_t type, std::uint64_t times) const;

  // Ends the complete slices that are due by then.
  void end_until(Time time) {
    while (!ends_.empty() && ends_.top().time <= time) {
      end_next();
    }
  }
  // Comes after end_until() for its time.
  void fire(const Event& event);

  // The thread whose `self->` variables a track's slices have. It lasts until the next call.
  const Thread& thread_of_track(std::uint32_t track, Time time);

  // Once all has fired: tells of what did not pair up or nest.
  void explain() const;

 private:
  using TrackId = std::uint32_t;

  struct Kind {
    const EventType* type = nullptr;
    SpanProvider::Probes probes = {};
    std::optional<FlowProvider::Probes> flows = {};
    // By index: the columns that its probes have.
    std::set<std::size_t> columns = {};
  };

  struct Slice {
    Kind* kind;
    Time begin;
    std::uint64_t serial;
    // The events whose fields its end has: its begin, and then its end. Either may be empty.
    std::string opening;
    std::string closing = {};
    // Its time is up, but a slice that began within it is still open.
    bool is_overdue = false;
  };

  struct Lane {
    TrackId track;
    // Its slot is 0 if the variables are those of the kernel's task.
    ThreadIdentity thread;
    std::vector<Slice> open = {};
    // For each of them, the earliest end among it and those around it.
    std::vector<Time> limits = {};

    bool has_room_until(Time end) const { return limits.empty() || end <= limits.back(); }
  };

  // The serials of the slices that have begun or ended on a track at one time, or 0.
  struct Edges {
    Time time = 0;
    std::uint64_t first_begun = 0;
    // The last to begin, or else the first to end.
    std::uint64_t innermost = 0;
  };

  struct TrackLanes {
    std::optional<std::size_t> main;
    std::optional<std::size_t> latest_extra;
    std::vector<std::size_t> idle;
    Edges edges;
    // The serial that a flow has been told the track's next slice will have, or 0.
    std::uint64_t promised = 0;
  };

  struct End {
    Time time;
    std::uint64_t serial;
    std::size_t lane;

    // For a heap with the earliest on top, and of those the innermost.
    bool operator<(const End& other) const {
      return time > other.time || (time == other.time && serial < other.serial);
    }
  };

  std::size_t add_lane(TrackId track, bool is_main);
  std::size_t main_lane(TrackId track);
  std::size_t lane_with_room(TrackId track, Time end);
  Edges& edges_at(TrackId track, Time time);
  ThreadIdentity thread_of(const Lane& lane, Time time) const;
  bool fire_probe(ProbeId probe, Time time, const Lane& lane, SpanProvider::Span span) const;
  Slice begin(const Event& event, const Lane& lane, std::optional<Time> duration,
              std::uint64_t serial);
  void open_slice(const Event& event, const SpanStep& step);
  void set_end_fields(const Event& end, const Kind& kind, bool has_begin) const;
  void fire_end(const Slice& slice, Time time, const Lane& lane, std::string_view id);
  void close_slice(const End& end, std::string_view closing);
  void end_slice(const Event& event, const SpanStep& step);
  void end_async(const Event& event, const SpanStep& step);
  void end_next();
  std::uint64_t enclosing_slice(TrackId track, Time time);
  std::uint64_t next_slice(TrackId track, Time time);
  void fire_flow(const Event& event, const SpanStep& step);
  void fire_attached_flows(const Event& event, const Slice& slice, Time time, const Lane& lane);

  RowWriter* rows_;
  SpanProvider* provider_;
  TaskTracker* tracker_;
  FlowProvider flows_;
  // By type.
  std::deque<Kind> kinds_;
  std::vector<Lane> lanes_;
  std::vector<TrackLanes> lanes_of_;
  std::priority_queue<End> ends_;
  // By the place of their begin event: the slices that an end event closes, and asynchronous spans.
  boost::unordered_flat_map<std::uint64_t, End> awaited_;
  boost::unordered_flat_map<std::uint64_t, Slice> spans_;
  Thread track_thread_ = {};
  std::uint64_t overlaps_ = 0;
  std::uint64_t stray_ends_ = 0;
};

}  // namespace dtq
