// A `span_stepped` event is one step in the life of a span. Its text is the id that the program
// gives an asynchronous span, and its name_part is what all the steps of one tree of those share.
// The fields of an end add to those of its begin. Those before an asynchronous end's name_part
// stand alone, and count only if the trace has no begin for it.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <limits>

#include "runtime/abi/catalogue.h"
#include "runtime/abi/probe.h"
#include "runtime/base/input/cursor.h"
#include "runtime/base/word.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/model/event.h"

namespace dtq {

enum class SpanPhase : std::uint8_t {
  // A slice whose duration is known.
  complete,
  begin,
  end,
  async_begin,
  async_end,
  instant,
  counter,
};

// The event's words.
struct SpanStep {
  static constexpr Time endless = std::numeric_limits<Time>::max();

  // `endless` unless it begins a span that has an end.
  Time duration;
  // Its place in the file. Pairing gives an end that of its begin.
  std::uint64_t place;
  // A hash of the span's name, or 0 if the step gives none.
  std::uint64_t name;
  // In Contents::tracks.
  std::uint32_t track;
  SpanPhase phase;
  std::array<std::uint8_t, 3> unused = {};

  static SpanStep of(const Event& event) {
    return load<SpanStep>(event.bytes(), sizeof(EventHeader));
  }
  std::array<Word, 4> words() const { return std::bit_cast<std::array<Word, 4>>(*this); }

  bool is_async() const { return phase == SpanPhase::async_begin || phase == SpanPhase::async_end; }
  bool needs_partner() const { return phase >= SpanPhase::begin && phase <= SpanPhase::async_end; }
};

// What every span's probes have. A reader adds the span's own arguments to it, as args->NAME.
Signature span_signature();

// The probes at the start and at the end of such a span.
std::array<ProbeName, 2> span_probes(const EventType& type);

}  // namespace dtq
