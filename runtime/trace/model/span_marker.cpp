#include "runtime/trace/model/span_marker.h"

#include <fmt/format.h>

#include <cstddef>

#include "runtime/base/input/scanning.h"

namespace dtq {

std::optional<SpanMarker> SpanMarker::parse(std::string_view text) {
  const std::string_view letter = take_until(text, "|");
  if (letter == "E") {
    return SpanMarker{'E'};
  }
  const std::string_view pid = take_until(text, "|");
  if (letter.size() != 1 || !contains("BSFICGHN", letter) || !parse_word(pid)) {
    return std::nullopt;
  }
  if (letter == "B" || letter == "I") {
    return SpanMarker{letter[0], text};
  }
  const std::string_view first = take_until(text, "|");
  if (letter == "N") {
    return SpanMarker{'I', text};
  }
  if (letter == "G" || letter == "H") {
    // Android 13 repeats the name in an H.
    const std::size_t last_bar = text.rfind('|');
    const std::string_view id = text.substr(last_bar + 1);
    return SpanMarker{letter == "G" ? 'S' : 'F', text.substr(0, last_bar), id,
                      fmt::format("G{}|{}|{}", pid, first, id)};
  }
  const std::string_view extra = take_until(text, "|");
  return SpanMarker{letter[0], first, extra,
                    letter == "C" ? "" : fmt::format("S{}|{}|{}", pid, first, extra)};
}

}  // namespace dtq
