#pragma once

#include <cstdint>
#include <limits>
#include <string_view>

#include "runtime/base/input/byte_buffer.h"
#include "runtime/trace/formats/chrome_json/tracks.h"
#include "runtime/trace/formats/records/schema.h"

namespace dtq::chrome {

inline constexpr Time never = std::numeric_limits<Time>::max();

// The probes of one category and name. Only a slice and an asynchronous span have two.
struct SpanKind {
  ProbeId opening = 0;
  ProbeId closing = 0;
  records::Schema::Kind fields = 0;
};

// One event, as it goes through the sorters.
struct Step {
  struct Head {
    // `never` unless it begins a span that has an end.
    Time duration;
    // The event's place in the file. Pairing gives an end that of its begin.
    std::uint64_t place;
    // A hash, or 0 if it has none.
    std::uint64_t name;
    SpanKind kind;
    TrackId track;
    Phase phase;
  };

  Head head;
  std::string_view id = {};
  std::string_view tree = {};
  // For the probe that the event fires by itself.
  std::string_view values = {};
  // For the probe at the span's end: a begin's fields, or those that an end adds to them.
  std::string_view closing_values = {};

  void pack(ByteBuffer& out) const;
  static Step unpack(std::string_view bytes);
};

}  // namespace dtq::chrome
