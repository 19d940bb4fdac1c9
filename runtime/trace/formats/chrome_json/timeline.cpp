#include "runtime/trace/formats/chrome_json/timeline.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/base/spelling.h"

namespace dtq::chrome {

Timeline::Timeline(const Tracks& tracks, records::FieldColumns& columns, ProbeFilter& filter,
                   StringPool& strings)
    : tracks_(&tracks), columns_(&columns), strings_(&strings), provider_(filter) {}

std::size_t Timeline::add_lane(TrackId track) {
  std::string_view name = tracks_->process_name(track);
  name = name.empty() ? tracks_->thread_name(track) : name;
  lanes_.push_back({track,
                    {static_cast<std::uint32_t>(lanes_.size() + 1), (*tracks_)[track].pid,
                     (*tracks_)[track].tid, strings_->pin(name.empty() ? "<unknown>" : name)}});
  return lanes_.size() - 1;
}

std::size_t Timeline::main_lane(TrackId track) {
  lanes_of_.resize(std::max<std::size_t>(lanes_of_.size(), track + 1));
  if (!lanes_of_[track].main) {
    lanes_of_[track].main = add_lane(track);
  }
  return *lanes_of_[track].main;
}

std::size_t Timeline::lane_with_room(TrackId track, Time end) {
  if (const std::size_t main = main_lane(track); lanes_[main].has_room_until(end)) {
    return main;
  }
  ++overlaps_;
  TrackLanes& lanes = lanes_of_[track];
  const bool fits_latest = lanes.latest_extra && !lanes_[*lanes.latest_extra].open.empty() &&
                           lanes_[*lanes.latest_extra].has_room_until(end);
  if (!fits_latest && lanes.idle.empty()) {
    lanes.latest_extra = add_lane(track);
  } else if (!fits_latest) {
    lanes.latest_extra = lanes.idle.back();
    lanes.idle.pop_back();
  }
  return *lanes.latest_extra;
}

bool Timeline::fire_probe(ProbeId probe, Time time, const Lane& lane, SpanProvider::Span span,
                          std::string_view values, Batch& batch) const {
  span.process = tracks_->process_name(lane.track);
  span.thread = tracks_->thread_name(lane.track);
  const bool is_wanted = provider_.fire(probe, time, lane.thread, span, batch);
  if (is_wanted) {
    columns_->unpack(values, batch);
  }
  return is_wanted;
}

void Timeline::open_slice(Time time, const Step& step, Batch& batch) {
  const Step::Head& head = step.head;
  const Time end = head.duration == never ? never : time + head.duration;
  const std::size_t index = lane_with_room(head.track, end);
  Lane& lane = lanes_[index];
  lane.open.push_back({head.kind, time, ++serial_, std::string(step.closing_values)});
  lane.limits.push_back(std::min(end, lane.limits.empty() ? never : lane.limits.back()));
  SpanProvider::Span span = {.serial = serial_, .id = step.id};
  if (end != never) {
    if (head.phase == Phase::begin) {
      awaited_[head.place] = {end, serial_, index};
    } else {
      ends_.push({end, serial_, index});
    }
    span.duration = head.duration;
  }
  fire_probe(head.kind.opening, time, lane, span, step.values, batch);
}

void Timeline::fire_end(const Slice& slice, Time time, const Lane& lane, std::string_view id,
                        Batch& batch) {
  if (fire_probe(slice.kind.closing, time, lane, {time - slice.begin, slice.serial, id},
                 slice.values, batch)) {
    columns_->unpack_supplement(slice.supplement,
                                columns_->select(slice.kind.closing, slice.kind.fields), batch);
  }
}

// It waits for those within it, which end at the same time.
void Timeline::close_slice(const End& end, std::string_view supplement, Batch& batch) {
  Lane& lane = lanes_[end.lane];
  Slice& slice = *std::ranges::lower_bound(lane.open, end.serial, {}, &Slice::serial);
  slice.is_overdue = true;
  slice.supplement = supplement;
  for (; !lane.open.empty() && lane.open.back().is_overdue; lane.open.pop_back()) {
    fire_end(lane.open.back(), end.time, lane, {}, batch);
    lane.limits.pop_back();
  }
  if (lane.open.empty() && lanes_of_[lane.track].main != end.lane) {
    lanes_of_[lane.track].idle.push_back(end.lane);
  }
}

void Timeline::fire_next_end(Batch& batch) {
  const End end = ends_.top();
  ends_.pop();
  close_slice(end, {}, batch);
}

void Timeline::end_slice(const Step& step, Batch& batch) {
  const auto found = awaited_.find(step.head.place);
  if (found == awaited_.end()) {
    ++stray_ends_;
    return;
  }
  close_slice(found->second, step.closing_values, batch);
  awaited_.erase(found);
}

void Timeline::end_async(Time time, const Step& step, Batch& batch) {
  const std::size_t lane = main_lane(step.head.track);
  const auto found = spans_.find(step.head.place);
  if (found == spans_.end()) {
    fire_probe(step.head.kind.closing, time, lanes_[lane], {.serial = ++serial_, .id = step.id},
               step.values, batch);
    return;
  }
  found->second.supplement = step.closing_values;
  fire_end(found->second, time, lanes_[lane], step.id, batch);
  spans_.erase(found);
}

void Timeline::fire(Time time, const Step& step, Batch& batch) {
  const Step::Head& head = step.head;
  if (head.phase == Phase::complete || head.phase == Phase::begin) {
    open_slice(time, step, batch);
  } else if (head.phase == Phase::end) {
    end_slice(step, batch);
  } else if (head.phase == Phase::async_end) {
    end_async(time, step, batch);
  } else {
    fire_probe(head.kind.opening, time, lanes_[main_lane(head.track)],
               {.serial = ++serial_, .id = step.id}, step.values, batch);
    if (head.phase == Phase::async_begin && head.duration != never) {
      spans_[head.place] = {head.kind, time, serial_, std::string(step.closing_values)};
    }
  }
}

void Timeline::report(const std::string& input_name, TraceReport& report) const {
  std::uint64_t unclosed = 0;
  for (const Lane& lane : lanes_) {
    unclosed += lane.open.size();
  }
  const auto tell = [&](std::uint64_t count, std::string_view noun, std::string_view code,
                        fmt::format_string<const std::string&> wording) {
    if (count > 0) {
      report.add_notice(Notice::remark(code, wording, counted(count, noun)).about(input_name));
    }
  };
  tell(unclosed, "slice", "slices-unended", "{} never ended, and so fired no return");
  tell(stray_ends_, "end event", "stray-ends", "{} had no slice to end");
  tell(overlaps_, "slice", "slices-overlap",
       "{} did not nest in the thread's others, and so had separate self-> variables");
}

}  // namespace dtq::chrome
