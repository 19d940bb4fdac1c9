// A `span_stepped` event is one step in the life of a span or a flow. Its text is the id that the
// program gives an asynchronous span or a flow, and its name_part is what all the steps of one tree
// of such spans share. The fields of an end add to those of its begin. Those before an asynchronous
// end's name_part stand alone, and count only if the trace has no begin for it.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <limits>
#include <string_view>

#include "runtime/abi/catalogue.h"
#include "runtime/abi/probe.h"
#include "runtime/base/input/cursor.h"
#include "runtime/base/word.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/model/event_block.h"

namespace dtq {

// The pid of an event of another kind that is in a thread of spans. Its tid is then a place in
// Contents::tracks.
inline constexpr std::int32_t track_pid = -4;

enum class SpanPhase : std::uint8_t {
  // A slice whose duration is known.
  complete,
  begin,
  end,
  async_begin,
  async_end,
  instant,
  counter,
  flow_begin,
  // Begins its flow, or is a step if that has begun.
  flow_link,
  flow_step,
  flow_end,
};

constexpr bool is_flow(SpanPhase phase) {
  return phase >= SpanPhase::flow_begin;
}

// The `number` of an end that does not say what it ends.
inline constexpr std::uint32_t no_span_type = std::numeric_limits<std::uint32_t>::max();

// The event's words.
struct SpanStep {
  static constexpr Time endless = std::numeric_limits<Time>::max();

  // `endless` unless it begins a span that has an end.
  Time duration;
  // Its place in the file. Pairing gives an end that of its begin.
  std::uint64_t place;
  // A hash of the span's name, or 0 if the step gives none. A flow has a hash of what its steps
  // share.
  std::uint64_t name;
  // In Contents::tracks.
  std::uint32_t track;
  SpanPhase phase;
  // Whether the event has an AttachedFlow.
  bool has_flows = false;
  // For a flow: whether it is bound to the thread's next slice, and not to the one around it.
  bool binds_next = false;
  std::uint8_t unused = 0;

  static SpanStep of(const Event& event) {
    return load<SpanStep>(event.bytes(), sizeof(EventHeader));
  }
  std::array<Word, 4> words() const { return std::bit_cast<std::array<Word, 4>>(*this); }

  bool is_async() const { return phase == SpanPhase::async_begin || phase == SpanPhase::async_end; }
  bool needs_partner() const { return phase >= SpanPhase::begin && phase <= SpanPhase::async_end; }
};

// A step of a flow that a span's own event tells of, and so is bound to that span.
struct AttachedFlow {
  SpanPhase phase;
  // As SpanStep::name.
  std::uint64_t key;
  std::string_view id;

  static AttachedFlow of(const Part& part);
  // To the event that was added last.
  void add_to(EventBlock& events) const;
};

// What every such probe has. A reader adds the event's own arguments to it, as args->NAME.
Signature span_signature();
Signature flow_signature();

// The probes at the start and at the end of a span or a flow.
std::array<ProbeName, 2> span_probes(const EventType& type);

}  // namespace dtq
