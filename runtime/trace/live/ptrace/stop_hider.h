// To the scheduler, each stop for the tracer is a sleep. This takes those switches out, and moves
// the events of a stop to its edges: a call is entered when the thread runs again, and returns when
// the thread leaves the CPU. So within a call no time is the tracer's.
//
// The tracer posts a marker while the thread is stopped. The thread's last switch before the marker
// and its first one after it are those of the stop.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>

#include "runtime/trace/live/event_queue.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/order/sorter.h"

namespace dtq::live {

// Where the events of a stop belong in the life of the untraced thread.
enum class Side : std::uint8_t { before, after };

// Kinds of event that only the hider gets to see.
//
// A Side, the thread's CPU time, and the parts that the thread's switches carry until its next
// stop. The events of the stop follow, with the same time.
inline constexpr std::uint8_t stop_marker = 0x80;
// A time: each stop that began before it has had its marker.
inline constexpr std::uint8_t horizon_marker = 0x81;

class StopHider {
 public:
  explicit StopHider(EventQueue& output) : output_(&output), input_(output.report()) {}

  // For the events of the tracer and of perf.
  EventQueue& input() { return input_; }

  // The input is complete up to `time`. Returns the time up to which the output is.
  Time advance(Time time);
  // The input is complete.
  void finish();
  // Whether it holds events back until the next horizon_marker.
  bool awaits_horizon() const { return awaits_horizon_; }

 private:
  enum class Place : std::uint8_t { unknown, on_cpu, off_cpu };

  struct Departing {
    EventHeader header;
    Word departure;
  };

  struct Thread {
    // As the output has it.
    Place place = Place::unknown;
    std::int32_t cpu = unknown_cpu;
    // A switch that may yet turn out to be a stop's.
    std::optional<Departing> departing = {};
    // Its last marker.
    std::string marker = {};
    Time marked_at = 0;
    Time stopped_at = 0;
    bool is_stopped = false;
    // The events that follow its stop, until it runs again.
    std::string held = {};
  };

  void take(const Event& event);
  void on_marker(const Event& marker);
  void on_horizon(Time horizon);
  void on_switch_in(Thread& thread, const EventHeader& header);
  void on_traced_event(Thread& thread, const Event& event);
  void release_departure(Thread& thread);
  void release_held(Thread& thread, Time time);
  void release_overdue(Thread& thread);
  void emit(const Event& event, Time time, std::int32_t cpu);

  EventQueue* output_;
  EventQueue input_;
  Sorter sorter_{{}};
  // By tid, from a thread's first stop to its exit. What it does outside those is not shown.
  std::unordered_map<std::int32_t, Thread> threads_;
  bool awaits_horizon_ = false;
  Time promised_ = 0;
};

}  // namespace dtq::live
