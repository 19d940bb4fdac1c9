// What Android's atrace, and programs that follow it, write to trace_marker:
//
//   B|PID|NAME and E    a slice of the thread      S|PID|NAME|ID and F|PID|NAME|ID   an async span
//   I|PID|NAME          an instant                 C|PID|NAME|VALUE                  a counter
//
// G|PID|TRACK|NAME|ID and H|PID|TRACK|ID are an async span on a track, and N|PID|TRACK|NAME an
// instant.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace dtq {

struct SpanMarker {
  // One of B, E, S, F, I and C.
  char letter;
  std::string_view name = {};
  // An id or a value.
  std::string_view extra = {};
  // What both ends of an async span share.
  std::string pair = {};

  // Nothing for text that is no marker.
  static std::optional<SpanMarker> parse(std::string_view text);
  // What the markers of one probe share.
  std::string key() const { return letter + std::string(name); }
};

}  // namespace dtq
