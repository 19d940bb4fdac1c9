#include "runtime/trace/formats/perfetto/track_events.h"

#include <fmt/format.h>

#include <bit>
#include <iterator>

#include "runtime/base/input/cursor.h"
#include "runtime/base/word.h"

namespace dtq::perfetto {
namespace {

enum EventField : std::uint8_t {
  timestamp_delta_us = 1,
  category_iids = 3,
  legacy_event = 6,
  type_field = 9,
  name_iid = 10,
  track_uuid = 11,
  timestamp_absolute_us = 16,
  categories = 22,
  name_field = 23,
  counter_value = 30,
  flow_ids_old = 36,
  terminating_flow_ids_old = 42,
  double_counter_value = 44,
  flow_ids = 47,
  terminating_flow_ids = 48,
};

enum TrackEventType : std::uint8_t {
  type_begin = 1,
  type_end = 2,
  type_instant = 3,
  type_counter = 4
};

enum LegacyField : std::uint8_t {
  legacy_name_iid = 1,
  legacy_phase = 2,
  duration_us = 3,
  unscoped_id = 6,
  id_scope = 7,
  bind_id = 8,
  local_id = 10,
  global_id = 11,
  bind_to_enclosing = 12,
  flow_direction = 13,
  pid_override = 18,
  tid_override = 19,
};

std::optional<SpanPhase> phase_of_type(std::uint64_t type, bool is_threads) {
  switch (type) {
    case type_begin:
      return is_threads ? SpanPhase::begin : SpanPhase::async_begin;
    case type_end:
      return is_threads ? SpanPhase::end : SpanPhase::async_end;
    case type_instant:
      return SpanPhase::instant;
    case type_counter:
      return SpanPhase::counter;
    default:
      return std::nullopt;
  }
}

void set_id(std::string& text, std::uint64_t id) {
  text.clear();
  fmt::format_to(std::back_inserter(text), "{:#x}", id);
}

}  // namespace

std::string_view TrackEvents::interned_name(const SequenceState& state, Table table,
                                            std::uint64_t id) {
  const std::optional<std::string_view> name = state.find(table, id);
  has_lacked_names_ |= !name;
  return name.value_or("<unknown>");
}

void TrackEvents::add_category(std::string_view category) {
  category_.append(category_.empty() ? "" : ",").append(category);
}

void TrackEvents::add_flow(SpanPhase phase, std::uint64_t id) {
  set_id(flow_ids_.emplace_back(), id);
  flows_.push_back({phase, id, flow_ids_.back()});
}

void TrackEvents::add_flows(SpanPhase phase, const ProtoField& field, bool is_fixed) {
  if (!is_fixed || !field.has_bytes()) {
    visit_numbers(field, [&](std::uint64_t id) { add_flow(phase, id); });
    return;
  }
  for (Cursor packed(field.bytes); packed.rest().size() >= sizeof(std::uint64_t);) {
    add_flow(phase, packed.u64());
  }
}

TrackEvents::Members TrackEvents::parse(std::string_view bytes, SequenceState& state) {
  category_.clear();
  if (!flows_.empty()) {  // even an empty deque takes time to clear
    flows_.clear();
    flow_ids_.clear();
  }
  Members event;
  visit_fields(bytes, [&](const ProtoField& field) {
    switch (field.tag) {
      case type_field:
        event.type = field.number;
        break;
      case name_field:
        event.name = field.bytes;
        break;
      case name_iid:
        event.name =
            field.number == 0 ? "" : interned_name(state, Table::event_names, field.number);
        break;
      case categories:
        add_category(field.bytes);
        break;
      case category_iids:
        visit_numbers(field, [&](std::uint64_t id) {
          add_category(interned_name(state, Table::categories, id));
        });
        break;
      case track_uuid:
        event.track = field.number;
        break;
      case timestamp_delta_us:
        event.stamp = state.advance(int64_of(field));
        break;
      case timestamp_absolute_us:
        event.stamp = {monotonic_clock, Wide{int64_of(field)} * 1000};
        break;
      case counter_value:
      case double_counter_value:
        event.value = field;
        break;
      case flow_ids:
      case flow_ids_old:
        add_flows(SpanPhase::flow_link, field, field.tag == flow_ids);
        break;
      case terminating_flow_ids:
      case terminating_flow_ids_old:
        add_flows(SpanPhase::flow_end, field, field.tag == terminating_flow_ids);
        break;
      case legacy_event:
        event.legacy.emplace(field.bytes);
        break;
      default:
        break;
    }
  });
  if (const std::uint64_t id = event.legacy ? (*event.legacy)[legacy_name_iid].number : 0;
      id != 0 && event.name.empty()) {
    event.name = interned_name(state, Table::event_names, id);
  }
  return event;
}

// Without a track, it is on that of the sequence's thread, or of the one that it names. An explicit
// 0 is the trace's own track, but for a legacy event.
const Tracks::Track& TrackEvents::track_of(const Members& event, const SequenceState& state) {
  if (const std::uint64_t uuid = event.track.value_or(state.default_track); uuid != 0) {
    return tracks_->find(uuid);
  }
  const std::optional<ProtoField> pid =
      event.legacy ? event.legacy->find(pid_override) : std::nullopt;
  const std::optional<ProtoField> tid =
      event.legacy ? event.legacy->find(tid_override) : std::nullopt;
  if (!pid && (!state.thread || (event.track && event.type != 0 && !tid))) {
    return tracks_->find(0);
  }
  TaskId id = pid ? TaskId{int32_of(*pid), int32_of(*pid)} : *state.thread;
  id.tid = tid ? int32_of(*tid) : id.tid;
  return thread_track_ = tracks_->of_thread(id);
}

void TrackEvents::set_counter(const Members& event, const Tracks::Track& track,
                              SequenceState& state, trace_events::Step& step) {
  if (!event.value) {
    throw Damage("a counter's event without a value");
  }
  const Tracks::Counter plain;
  const Tracks::Counter& counter = track.counter ? *track.counter : plain;
  step.name = track.name.empty() ? step.name : track.name;
  step.category = counter.category.empty() ? step.category : counter.category;
  step.flows = {};
  const bool is_real = event.value->tag == double_counter_value;
  if (!is_real && !counter.is_incremental) {
    arguments_.add_value(fmt::to_string(Wide{int64_of(*event.value)} * counter.multiplier));
    return;
  }
  double value = is_real ? std::bit_cast<double>(event.value->number)
                         : static_cast<double>(int64_of(*event.value));
  value *= static_cast<double>(counter.multiplier);
  if (counter.is_incremental) {
    value = state.counters[event.track.value_or(state.default_track)] += value;
  }
  arguments_.add_value(is_real ? fmt::to_string(value) : fmt::format("{:.0f}", value));
}

// False for a flow that has no id.
bool TrackEvents::set_legacy(const Message& legacy, std::int32_t pid, trace_events::Step& step) {
  if (const std::int64_t duration = int64_of(legacy[duration_us]);
      step.phase == SpanPhase::complete && duration >= 0) {
    constexpr std::int64_t longest = (std::int64_t{1} << 62) / 1000;
    step.duration = duration < longest ? std::optional<Time>(duration * 1000) : std::nullopt;
  }
  const std::uint64_t direction = legacy[flow_direction].number;
  if (const auto phase =
          trace_events::phase_of_directions((direction & 1) != 0, (direction & 2) != 0)) {
    add_flow(*phase, legacy[bind_id].number);
    step.flows = flows_;
  }
  for (const LegacyField field : {unscoped_id, local_id, global_id}) {
    if (const std::optional<ProtoField> id = step.nest ? std::nullopt : legacy.find(field)) {
      set_id(id_, id->number);
      tree_ = fmt::format("{}\n{}\n{}\n{}", step.category, legacy[id_scope].bytes,
                          field == local_id ? pid : 0, id_);
      step.id = id_;
      step.tree = tree_;
    }
  }
  step.binds_next = step.phase == SpanPhase::flow_end && legacy[bind_to_enclosing].number == 0;
  return !is_flow(step.phase) || !step.id.empty();
}

std::optional<trace_events::Step> TrackEvents::read(std::string_view bytes, Sequence& sequence) {
  SequenceState& state = sequence.state();
  const Members event = parse(bytes, state);
  const Tracks::Track& track = track_of(event, state);
  const std::optional<ProtoField> letter =
      event.legacy ? event.legacy->find(legacy_phase) : std::nullopt;
  const std::optional<SpanPhase> phase =
      letter ? trace_events::phase_of(static_cast<char>(letter->number))
             : phase_of_type(event.type, track.is_threads);
  if (!phase) {
    return std::nullopt;
  }
  trace_events::Step step = {
      .phase = *phase,
      .category = category_,
      .name = event.name,
      .track = track.place,
      .flows = flows_,
      .time = clocks_->convert(event.stamp ? *event.stamp : sequence.stamp())};
  arguments_.read(bytes, state);
  if (!letter && (phase == SpanPhase::async_begin || phase == SpanPhase::async_end)) {
    step.nest = event.track.value_or(state.default_track);
    set_id(id_, *step.nest);
    step.id = step.tree = id_;
  } else if (!letter && phase == SpanPhase::counter) {
    set_counter(event, track, state, step);
  }
  if (event.legacy && !set_legacy(*event.legacy, tracks_->pid_of(track), step)) {
    return std::nullopt;
  }
  return step;
}

}  // namespace dtq::perfetto
