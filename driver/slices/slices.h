// A trace as slices: intervals made by pairing firings, and the points that are left over.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "driver/inspect/firings.h"
#include "driver/slices/nesting.h"
#include "driver/slices/probe_roles.h"
#include "runtime/base/output/output_file.h"

namespace dtq {

enum class SliceShape : std::uint8_t {
  interval,
  point,
  // It was opened, and lasted until its thread, its caller or the trace ended.
  unfinished,
  // A closing firing with no opening one. It has no length.
  unopened,
};

struct Slice {
  const SliceKind* kind = nullptr;
  SliceShape shape = SliceShape::point;
  // From the trace's first event: in nanoseconds, or without timestamps in firings.
  Time start = 0;
  Time end = 0;
  // Where it began.
  ThreadIdentity thread;
  std::optional<std::int32_t> cpu;
  // Whether it was matched by a value and not by its thread, and so may overlap anything.
  bool is_async = false;
  // Whether something that its thread opened later was still open at its end.
  bool is_crossed = false;
  // At least one of these is set. A point's only firing may be either.
  const RawFiring* opening = nullptr;
  const RawFiring* closing = nullptr;
  // A span's serial, or 0. In a trace whose spans name their parents, also its parent's, or 0.
  std::int64_t span = 0;
  std::optional<std::int64_t> parent = {};
  TimeShare share = {};
};

// Where a flow begins, takes a step or ends.
struct FlowEvent {
  const SliceKind* kind = nullptr;
  ProbeRole::Edge edge = ProbeRole::Edge::none;
  Time time = 0;
  ThreadIdentity thread;
  // The serials of the flow, and of the span that it is bound to or 0.
  std::int64_t flow = 0;
  std::int64_t span = 0;
  // Whether that span is open on the thread.
  bool is_within_span = false;
};

// No event says that a flow is over for good, so a sink remembers only this many of the latest.
inline constexpr std::size_t most_flows_held = 200'000;

class SliceSink {
 public:
  virtual ~SliceSink() = default;

  // Hears each firing that slices are made of, before any slice that it ends. Returns whether to
  // use it.
  virtual bool observe(const RawFiring& firing) = 0;
  // Slices come in the order in which they end.
  virtual void add(const Slice& slice) = 0;
  virtual void add(const FlowEvent& event, const RawFiring& firing) = 0;
};

struct SliceRequest {
  std::vector<ProbeName> patterns = {{}};
  // Named pairs that have this field at both ends, such as "args->id", are matched by its value.
  std::string pair_field = {};
};

// The field that the user means by a name.
inline std::string pair_field(const std::string& name) {
  const bool is_whole = name.starts_with("args") && name.find("->") != std::string::npos;
  return is_whole || name.empty() ? name : "args->" + name;
}

struct SlicedTrace {
  // The time of the first event on the trace's clock, and the end of the last slice.
  Time origin = 0;
  Time length = 0;
  // When something first happens. A live trace notes the state of its processes earlier than that.
  Time first_event = 0;
  std::uint64_t firings = 0;
};

// Starts, reads and finishes the trace, in bounded memory.
SlicedTrace read_slices(Trace& trace, const SliceRequest& request, SliceSink& sink);

// Reads the trace, and writes it as it goes in the Trace Event Format, which Perfetto's UI opens.
void export_chrome_json(Trace& trace, const SliceRequest& request, OutputFile& output);

// The name that the program gave the thread, or else its execname.
std::string_view thread_name(const RawFiring& firing);

// Visits the named arguments, then the captured memory as text, then the other fields. Memory goes
// by the argument that points to it, as `*arg1`. What only restates something else is left out.
void visit_slice_fields(
    const RawFiring& firing,
    const std::function<void(std::string_view name, const FiringValue& value)>& visit);

}  // namespace dtq
