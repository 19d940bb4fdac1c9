#include "runtime/sources/chrome_json/timeline.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/abi/spelling.h"
#include "runtime/sources/records/packing.h"

namespace dtq::chrome {

void Step::pack(ByteBuffer& out) const {
  records::pack(head, out);
  for (const std::string_view text : {id, tree, values}) {
    records::pack_text(text, out);
  }
  out.append(closing_values);
}

Step Step::unpack(std::string_view bytes) {
  Step step = {records::unpack<Head>(bytes)};
  for (std::string_view* text : {&step.id, &step.tree, &step.values}) {
    *text = records::unpack_text(bytes);
  }
  step.closing_values = bytes;
  return step;
}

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
  const bool awaits_end_event = head.phase == Phase::begin;
  const Time end = head.duration == never ? never : time + head.duration;
  const std::size_t index =
      awaits_end_event ? main_lane(head.track) : lane_with_room(head.track, end);
  Lane& lane = lanes_[index];
  lane.open.push_back(
      {head.kind, time, end, ++serial_, std::string(step.closing_values), awaits_end_event});
  lane.limits.push_back(std::min(end, lane.limits.empty() ? never : lane.limits.back()));
  lane.awaiting += awaits_end_event ? 1 : 0;
  SpanProvider::Span span = {.serial = serial_, .id = step.id};
  if (end != never) {
    ends_.push({end, serial_, index});
    span.duration = head.duration;
  }
  fire_probe(head.kind.opening, time, lane, span, step.values, batch);
}

// Closes the innermost slice.
void Timeline::close_slice(std::size_t lane, Time time, std::string_view supplement, Batch& batch) {
  Lane& from = lanes_[lane];
  const Slice& slice = from.open.back();
  moved_ends_ += !slice.awaits_end_event && slice.end != time ? 1 : 0;
  const Time duration = (slice.end == never ? time : slice.end) - slice.begin;
  if (fire_probe(slice.kind.closing, time, from, {duration, slice.serial}, slice.values, batch)) {
    columns_->unpack_supplement(supplement, columns_->select(slice.kind.closing, slice.kind.fields),
                                batch);
  }
  from.awaiting -= slice.awaits_end_event ? 1 : 0;
  from.open.pop_back();
  from.limits.pop_back();
  if (from.open.empty() && lanes_of_[from.track].main != lane) {
    lanes_of_[from.track].idle.push_back(lane);
  }
}

void Timeline::close_overdue(std::size_t lane, Time time, Batch& batch) {
  while (!lanes_[lane].open.empty() && lanes_[lane].open.back().is_overdue) {
    close_slice(lane, time, {}, batch);
  }
}

void Timeline::fire_next_end(Batch& batch) {
  const End end = ends_.top();
  ends_.pop();
  std::vector<Slice>& open = lanes_[end.lane].open;
  const auto slice = std::ranges::lower_bound(open, end.serial, {}, &Slice::serial);
  if (slice != open.end() && slice->serial == end.serial) {
    slice->is_overdue = true;
    close_overdue(end.lane, end.time, batch);
  }
}

// An end event closes the innermost slice that awaits one, whatever its name.
void Timeline::end_slice(Time time, const Step& step, Batch& batch) {
  const std::size_t lane = main_lane(step.head.track);
  if (lanes_[lane].awaiting == 0) {
    ++stray_ends_;
    return;
  }
  while (!lanes_[lane].open.back().awaits_end_event) {
    close_slice(lane, time, {}, batch);
  }
  close_slice(lane, time, step.values, batch);
  close_overdue(lane, time, batch);
}

// It closes the latest open span of its tree that has its name, or any name if it has none.
void Timeline::end_async(Time time, const Step& step, Batch& batch) {
  constexpr std::ptrdiff_t max_search = 1024;
  const auto tree = trees_.try_emplace(std::string(step.tree)).first;
  std::vector<OpenSpan>& open = tree->second;
  const auto last = open.rbegin() + std::min(std::ssize(open), max_search);
  const auto found = std::find_if(open.rbegin(), last, [&](const OpenSpan& span) {
    return !step.head.has_name || span.kind.closing == step.head.kind.closing;
  });
  SpanKind kind = step.head.kind;
  SpanProvider::Span span = {.id = step.id};
  if (found != last) {
    kind = found->kind;
    span = {time - found->begin, found->serial, step.id};
    open.erase(std::next(found).base());
  } else {
    span.serial = ++serial_;
  }
  if (open.empty()) {
    trees_.erase(tree);
  }
  fire_probe(kind.closing, time, lanes_[main_lane(step.head.track)], span, step.values, batch);
}

void Timeline::fire(Time time, const Step& step, Batch& batch) {
  const Step::Head& head = step.head;
  if (head.phase == Phase::complete || head.phase == Phase::begin) {
    open_slice(time, step, batch);
  } else if (head.phase == Phase::end) {
    end_slice(time, step, batch);
  } else if (head.phase == Phase::async_end) {
    end_async(time, step, batch);
  } else {
    fire_probe(head.kind.opening, time, lanes_[main_lane(head.track)],
               {.serial = ++serial_, .id = step.id}, step.values, batch);
    if (head.phase == Phase::async_begin) {
      trees_[std::string(step.tree)].push_back({head.kind, time, serial_});
    }
  }
}

void Timeline::report(const std::string& input_name, TraceReport& report) const {
  std::uint64_t unclosed = 0;
  for (const Lane& lane : lanes_) {
    unclosed += lane.open.size();
  }
  const auto tell = [&](std::uint64_t count, std::string_view noun, std::string_view rest) {
    if (count > 0) {
      report.add_notice(fmt::format("{}: {} {}", input_name, counted(count, noun), rest));
    }
  };
  tell(unclosed, "slice", "never ended, and so fired no return");
  tell(stray_ends_, "end event", "had no slice to end");
  tell(overlaps_, "slice",
       "did not nest in the thread's others, and so had separate self-> variables");
  tell(moved_ends_, "slice", "crossed a pair of B and E events, and so returned at the E");
}

}  // namespace dtq::chrome
