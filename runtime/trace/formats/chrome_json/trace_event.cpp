#include "runtime/trace/formats/chrome_json/trace_event.h"

#include <span>

#include "runtime/base/input/scanning.h"

namespace dtq::chrome {

std::optional<trace_events::Step> TraceEvent::step(std::string_view text,
                                                   std::string_view& damage) {
  const std::optional<SpanPhase> phase = trace_events::phase_of(letter());
  const std::optional<std::int64_t> start = phase ? time() : std::nullopt;
  const bool has_length = phase == SpanPhase::complete && table_[duration_];
  const std::optional<std::int64_t> length = has_length ? nanoseconds(duration_) : std::nullopt;
  if (letter() == 0) {
    // Some programs end the array with `{}`, in order to need no care with commas.
    damage = contains(text, "\"") ? "an event without a phase" : "";
  } else if (!phase || (is_flow(*phase) && (!start || id().empty()))) {
    damage = "";
  } else if (!start) {
    damage = "an event without a number for `ts`";
  } else if (has_length && !length) {
    damage = "an event without a number for `dur`";
  } else {
    flow_ = is_flow(*phase) ? std::nullopt : attached_flow();
    // A slice that had not finished has no duration, or a negative one.
    return trace_events::Step{
        .phase = *phase,
        .category = category(),
        .name = name(),
        .flows = flow_ ? std::span(&*flow_, 1) : std::span<AttachedFlow>(),
        .time = static_cast<Time>(*start),
        .duration = length.value_or(-1) < 0 ? std::nullopt : std::optional<Time>(*length)};
  }
  return std::nullopt;
}

Outline TraceEvent::outline(const trace_events::Step& step, std::string_view text,
                            std::uint64_t offset) const {
  using enum EventIndex::Entry::Kind;
  EventIndex::Entry::Kind kind = other;
  if (step.duration && step.flows.empty() && id().empty()) {
    kind = plain_slice;
  } else if (is_flow(step.phase) && !binds_next()) {
    kind = plain_flow;
  }
  return {.offset = offset,
          .length = static_cast<std::uint32_t>(text.size()),
          .kind = kind,
          .phase = step.phase,
          .has_flow = !step.flows.empty(),
          .time = static_cast<std::int64_t>(step.time),
          .duration = step.duration.value_or(0),
          .category = step.category,
          .name = step.name,
          .pid = pid(),
          .tid = tid()};
}

std::optional<ProfilePiece::Kind> TraceEvent::piece_kind(std::string_view text) const {
  using enum ProfilePiece::Kind;
  std::optional<ProfilePiece::Kind> kind;
  if (letter() == 'P' && (name() == "Profile" || name() == "ProfileChunk")) {
    kind = name() == "Profile" ? head : chunk;
  } else if (name() == "CpuProfile" && contains(text, "\"cpuProfile\"")) {
    kind = whole;
  }
  return kind && time() ? kind : std::nullopt;
}

std::optional<AttachedFlow> TraceEvent::attached_flow() const {
  const std::string_view id = table_[bind_id_].text;
  const std::optional<SpanPhase> phase =
      id.empty() ? std::nullopt
                 : trace_events::phase_of_directions(table_[flow_in_].text == "true",
                                                     table_[flow_out_].text == "true");
  return phase ? std::optional(AttachedFlow{*phase, TextHash()(id), id}) : std::nullopt;
}

}  // namespace dtq::chrome
