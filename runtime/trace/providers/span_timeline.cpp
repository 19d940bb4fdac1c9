#include "runtime/trace/providers/span_timeline.h"

#include <fmt/core.h>
#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>
#include <utility>

#include "runtime/abi/capture_plan.h"
#include "runtime/abi/catalogue.h"
#include "runtime/base/spelling.h"
#include "runtime/trace/model/event_block.h"
#include "runtime/trace/model/event_kinds.h"
#include "runtime/trace/model/notice.h"

namespace dtq {

namespace {

constexpr Time never = SpanStep::endless;

std::string with_fields(const Event& event) {
  const bool has_parts = event.header.size > sizeof(EventHeader) + sizeof(SpanStep);
  return std::string(has_parts ? event.bytes() : "");
}

}  // namespace

void SpanTimeline::offer(std::uint32_t number, EventType& type) {
  kinds_.resize(std::max<std::size_t>(kinds_.size(), number + 1));
  Kind& kind = kinds_[number] = {&type};
  const bool is_flow = type.role == EventType::Role::flow;
  if (!is_flow) {
    kind.probes = provider_->offer(type);
  }
  if (is_flow || type.has_flows) {
    kind.flows = flows_.offer(type);
  }
  if (!rows_->is_started()) {
    return;
  }
  const auto columns_of = [&](std::initializer_list<ProbeId> probes) {
    ColumnMask columns = 0;
    for (const ProbeId probe : probes) {
      columns |= rows_->filter()[probe].columns;
    }
    return columns;
  };
  type.want.columns = is_flow ? columns_of({kind.flows->begin, kind.flows->step, kind.flows->end})
                              : columns_of({kind.probes.opening, kind.probes.closing});
  type.want.is_used =
      is_flow || rows_->is_enabled(kind.probes.opening) || rows_->is_enabled(kind.probes.closing);
  for (const Field& field :
       type.want.columns != 0 ? type.signature->fields : std::vector<Field>()) {
    kind.columns.insert(rows_->column(field.name, field.type).index());
  }
}

void SpanTimeline::count(std::uint32_t type, std::uint64_t times) const {
  rows_->filter().occurs(kinds_[type].probes.opening, times);
  rows_->filter().occurs(kinds_[type].probes.closing, times);
}

std::size_t SpanTimeline::add_lane(TrackId track, bool is_main) {
  const auto& [pid, tid, process, thread, is_task] = rows_->contents().tracks[track];
  const std::string_view name = process.empty() ? thread : process;
  lanes_.push_back({track,
                    {is_main && is_task ? 0 : tracker_->reserve_slot(), pid, tid,
                     rows_->source().strings.pin(name.empty() ? "<unknown>" : name)}});
  return lanes_.size() - 1;
}

std::size_t SpanTimeline::main_lane(TrackId track) {
  lanes_of_.resize(std::max<std::size_t>(lanes_of_.size(), track + 1));
  if (!lanes_of_[track].main) {
    lanes_of_[track].main = add_lane(track, true);
  }
  return *lanes_of_[track].main;
}

std::size_t SpanTimeline::lane_with_room(TrackId track, Time end) {
  if (const std::size_t main = main_lane(track); lanes_[main].has_room_until(end)) {
    return main;
  }
  ++overlaps_;
  TrackLanes& lanes = lanes_of_[track];
  const bool fits_latest = lanes.latest_extra && !lanes_[*lanes.latest_extra].open.empty() &&
                           lanes_[*lanes.latest_extra].has_room_until(end);
  if (!fits_latest && lanes.idle.empty()) {
    lanes.latest_extra = add_lane(track, false);
  } else if (!fits_latest) {
    lanes.latest_extra = lanes.idle.back();
    lanes.idle.pop_back();
  }
  return *lanes.latest_extra;
}

SpanTimeline::Edges& SpanTimeline::edges_at(TrackId track, Time time) {
  Edges& edges = lanes_of_[track].edges;
  if (edges.time != time) {
    edges = {time};
  }
  return edges;
}

ThreadIdentity SpanTimeline::thread_of(const Lane& lane, Time time) const {
  ThreadIdentity thread = lane.thread;
  if (thread.slot == 0) {
    thread.slot = tracker_->moment(time, {unknown_id, thread.tid}, unknown_cpu).thread.slot;
  }
  return thread;
}

const Thread& SpanTimeline::thread_of_track(std::uint32_t track, Time time) {
  return track_thread_ = {thread_of(lanes_[main_lane(track)], time), std::nullopt};
}

bool SpanTimeline::fire_probe(ProbeId probe, Time time, const Lane& lane,
                              SpanProvider::Span span) const {
  span.process = rows_->contents().tracks[lane.track].process;
  span.thread = rows_->contents().tracks[lane.track].thread;
  return provider_->fire(probe, time, thread_of(lane, time), span);
}

SpanTimeline::Slice SpanTimeline::begin(const Event& event, const Lane& lane,
                                        std::optional<Time> duration, std::uint64_t serial) {
  Kind& kind = kinds_[event.header.number];
  if (fire_probe(kind.probes.opening, event.header.time, lane, {duration, serial, event.text()})) {
    set_fields(event, rows_->batch());
  }
  const bool has_end =
      kind.probes.closing != kind.probes.opening && rows_->is_enabled(kind.probes.closing);
  Slice slice = {&kind, event.header.time, serial, has_end ? with_fields(event) : ""};
  if (SpanStep::of(event).has_flows) {
    fire_attached_flows(event, slice, event.header.time, lane);
  }
  return slice;
}

void SpanTimeline::open_slice(const Event& event, const SpanStep& step) {
  const Time end = step.duration == never ? never : event.header.time + step.duration;
  const std::size_t index = lane_with_room(step.track, end);
  Lane& lane = lanes_[index];
  const std::uint64_t promised = std::exchange(lanes_of_[step.track].promised, 0);
  const std::uint64_t serial = promised != 0 ? promised : provider_->new_serial();
  Edges& edges = edges_at(step.track, event.header.time);
  edges.first_begun = edges.first_begun != 0 ? edges.first_begun : serial;
  edges.innermost = serial;
  lane.open.push_back(
      begin(event, lane, end == never ? std::nullopt : std::optional(step.duration), serial));
  lane.limits.push_back(std::min(end, lane.limits.empty() ? never : lane.limits.back()));
  if (end != never && step.phase == SpanPhase::begin) {
    awaited_[step.place] = {end, serial, index};
  } else if (end != never) {
    ends_.push({end, serial, index});
  }
}

// An end does not say what it ends, so it comes with the fields of every kind.
void SpanTimeline::set_end_fields(const Event& end, const Kind& kind, bool has_begin) const {
  std::ptrdiff_t fields = 0;
  std::ptrdiff_t lone = 0;
  end.for_each_part([&](const Part& part) {
    fields += part.kind >= first_field_part ? 1 : 0;
    lone = part.kind == name_part ? fields : lone;
  });
  set_fields(end, rows_->batch(), [&](Column column) {
    return (lone-- <= 0) == has_begin && kind.columns.contains(column.index());
  });
}

void SpanTimeline::fire_end(const Slice& slice, Time time, const Lane& lane, std::string_view id) {
  if (!slice.closing.empty() && SpanStep::of(Event(slice.closing.data())).has_flows) {
    fire_attached_flows(Event(slice.closing.data()), slice, time, lane);
  }
  if (!fire_probe(slice.kind->probes.closing, time, lane, {time - slice.begin, slice.serial, id})) {
    return;
  }
  if (!slice.opening.empty()) {
    set_fields(Event(slice.opening.data()), rows_->batch());
  }
  if (!slice.closing.empty()) {
    set_end_fields(Event(slice.closing.data()), *slice.kind, true);
  }
}

// It waits for those within it, which end at the same time.
void SpanTimeline::close_slice(const End& end, std::string_view closing) {
  Lane& lane = lanes_[end.lane];
  Slice& slice = *std::ranges::lower_bound(lane.open, end.serial, {}, &Slice::serial);
  slice.is_overdue = true;
  slice.closing = closing;
  for (; !lane.open.empty() && lane.open.back().is_overdue; lane.open.pop_back()) {
    fire_end(lane.open.back(), end.time, lane, {});
    lane.limits.pop_back();
  }
  if (lane.open.empty() && lanes_of_[lane.track].main != end.lane) {
    lanes_of_[lane.track].idle.push_back(end.lane);
  }
}

void SpanTimeline::end_next() {
  const End end = ends_.top();
  ends_.pop();
  Edges& edges = edges_at(lanes_[end.lane].track, end.time);
  edges.innermost = edges.innermost != 0 ? edges.innermost : end.serial;
  close_slice(end, {});
}

void SpanTimeline::end_slice(const Event& event, const SpanStep& step) {
  const auto found = awaited_.find(step.place);
  if (found == awaited_.end()) {
    ++stray_ends_;
    return;
  }
  // What follows an end event in the file is outside its slice, even at the same time.
  edges_at(step.track, event.header.time) = {event.header.time};
  close_slice(found->second, with_fields(event));
  awaited_.erase(found);
}

void SpanTimeline::end_async(const Event& event, const SpanStep& step) {
  const Lane& lane = lanes_[main_lane(step.track)];
  const auto found = spans_.find(step.place);
  if (found != spans_.end()) {
    found->second.closing = with_fields(event);
    fire_end(found->second, event.header.time, lane, event.text());
    spans_.erase(found);
    return;
  }
  if (event.header.number == no_span_type) {
    ++stray_ends_;
    return;
  }
  const Kind& kind = kinds_[event.header.number];
  if (fire_probe(kind.probes.closing, event.header.time, lane,
                 {.serial = provider_->new_serial(), .id = event.text()})) {
    set_end_fields(event, kind, false);
  }
}

// A slice encloses both of its ends. Of two that overlap, it is the one that began later.
std::uint64_t SpanTimeline::enclosing_slice(TrackId track, Time time) {
  if (const std::uint64_t serial = edges_at(track, time).innermost; serial != 0) {
    return serial;
  }
  std::uint64_t serial = 0;
  for (const auto& lane : {lanes_of_[track].main, lanes_of_[track].latest_extra}) {
    if (lane && !lanes_[*lane].open.empty()) {
      serial = std::max(serial, lanes_[*lane].open.back().serial);
    }
  }
  return serial;
}

std::uint64_t SpanTimeline::next_slice(TrackId track, Time time) {
  if (const std::uint64_t serial = edges_at(track, time).first_begun; serial != 0) {
    return serial;
  }
  std::uint64_t& promised = lanes_of_[track].promised;
  return promised = promised != 0 ? promised : provider_->new_serial();
}

void SpanTimeline::fire_flow(const Event& event, const SpanStep& step) {
  const Time time = event.header.time;
  const Lane& lane = lanes_[main_lane(step.track)];
  const FlowProvider::Point point = {
      {step.phase, step.name, event.text()},
      step.binds_next ? next_slice(step.track, time) : enclosing_slice(step.track, time),
      rows_->contents().tracks[step.track]};
  if (flows_.fire(*kinds_[event.header.number].flows, time, thread_of(lane, time), point)) {
    set_fields(event, rows_->batch());
  }
}

void SpanTimeline::fire_attached_flows(const Event& event, const Slice& slice, Time time,
                                       const Lane& lane) {
  // A reader can only guess which slice an end event belongs to.
  if (!slice.kind->flows) {
    slice.kind->flows = flows_.offer(*slice.kind->type);
  }
  event.for_each_part([&](const Part& part) {
    if (part.kind == flow_part) {
      flows_.fire(*slice.kind->flows, time, thread_of(lane, time),
                  {AttachedFlow::of(part), slice.serial, rows_->contents().tracks[lane.track]});
    }
  });
}

void SpanTimeline::fire(const Event& event) {
  const SpanStep step = SpanStep::of(event);
  if (step.phase == SpanPhase::complete || step.phase == SpanPhase::begin) {
    open_slice(event, step);
  } else if (step.phase == SpanPhase::end) {
    end_slice(event, step);
  } else if (step.phase == SpanPhase::async_end) {
    end_async(event, step);
  } else if (is_flow(step.phase)) {
    fire_flow(event, step);
  } else {
    Slice span = begin(event, lanes_[main_lane(step.track)], std::nullopt, provider_->new_serial());
    if (step.phase == SpanPhase::async_begin && step.duration != never) {
      spans_[step.place] = std::move(span);
    }
  }
}

void SpanTimeline::explain() const {
  std::uint64_t unclosed = 0;
  for (const Lane& lane : lanes_) {
    unclosed += lane.open.size();
  }
  const auto tell = [&](std::uint64_t count, std::string_view noun, std::string_view code,
                        fmt::format_string<const std::string&> wording) {
    if (count > 0) {
      rows_->notice(Notice::remark(code, wording, counted(count, noun)));
    }
  };
  tell(unclosed, "slice", "slices-unended", "{} never ended, and so fired no return");
  tell(stray_ends_, "end event", "stray-ends", "{} had no slice to end");
  tell(overlaps_, "slice", "slices-overlap",
       "{} did not nest in the thread's others, and so had separate self-> variables");
}

}  // namespace dtq
