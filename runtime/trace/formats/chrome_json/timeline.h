// Turns a trace's events, once they are in time order, into span probes.
//
// A complete event stands for two firings, so its return waits in a heap. Slices of one thread
// should nest, and where they do not, the one that sticks out goes to another lane of that thread.
// A lane has `self->` variables of its own, so a script's stack of slices stays right.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstdint>
#include <optional>
#include <queue>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/trace/formats/chrome_json/step.h"
#include "runtime/trace/formats/records/field_columns.h"
#include "runtime/trace/model/trace_report.h"
#include "runtime/trace/providers/span_provider.h"

namespace dtq::chrome {

class Timeline {
 public:
  Timeline(const Tracks& tracks, records::FieldColumns& columns, ProbeFilter& filter,
           StringPool& strings);

  // When the next complete event ends; `never` if none is open.
  Time next_end() const { return ends_.empty() ? never : ends_.top().time; }
  void fire_next_end(Batch& batch);
  // No end may be due by this time.
  void fire(Time time, const Step& step, Batch& batch);

  // Once all has fired: tells of what did not pair up or nest.
  void report(const std::string& input_name, TraceReport& report) const;

 private:
  struct Slice {
    SpanKind kind;
    Time begin;
    std::uint64_t serial;
    std::string values;
    // Those of its end event.
    std::string supplement = {};
    // Its time is up, but a slice that began within it is still open.
    bool is_overdue = false;
  };

  struct Lane {
    TrackId track;
    ThreadIdentity thread;
    std::vector<Slice> open = {};
    // For each of them, the earliest end among it and those around it.
    std::vector<Time> limits = {};

    bool has_room_until(Time end) const { return limits.empty() || end <= limits.back(); }
  };

  struct TrackLanes {
    std::optional<std::size_t> main;
    std::optional<std::size_t> latest_extra;
    std::vector<std::size_t> idle;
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

  std::size_t add_lane(TrackId track);
  std::size_t main_lane(TrackId track);
  std::size_t lane_with_room(TrackId track, Time end);
  bool fire_probe(ProbeId probe, Time time, const Lane& lane, SpanProvider::Span span,
                  std::string_view values, Batch& batch) const;
  void open_slice(Time time, const Step& step, Batch& batch);
  void fire_end(const Slice& slice, Time time, const Lane& lane, std::string_view id, Batch& batch);
  void close_slice(const End& end, std::string_view supplement, Batch& batch);
  void end_slice(const Step& step, Batch& batch);
  void end_async(Time time, const Step& step, Batch& batch);

  const Tracks* tracks_;
  records::FieldColumns* columns_;
  StringPool* strings_;
  SpanProvider provider_;
  std::vector<Lane> lanes_;
  std::vector<TrackLanes> lanes_of_;
  std::priority_queue<End> ends_;
  // By the place of their begin event: the slices that an end event closes, and asynchronous spans.
  boost::unordered_flat_map<std::uint64_t, End> awaited_;
  boost::unordered_flat_map<std::uint64_t, Slice> spans_;
  std::uint64_t serial_ = 0;
  std::uint64_t overlaps_ = 0;
  std::uint64_t stray_ends_ = 0;
};

}  // namespace dtq::chrome
