// Reads a trace that a test spells out.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tests/support/read_trace.h"

namespace dtq::test {

// Flags as the command line has them, without their dashes: {"scale", "latency=1000"}.
using ReadFlags = std::initializer_list<std::pair<std::string_view, std::string_view>>;

// Every firing of the trace.
ReadTrace read_text(std::string_view content, const std::vector<Field>& fields = {},
                    ReadFlags flags = {});

// What each firing has in a field, with "?" where it has nothing, parted by spaces.
std::string values_of(const ReadTrace& trace, const std::string& field);
// The losses and then the notices, one to a line.
std::string messages_of(const ReadTrace& trace);

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

}  // namespace dtq::test
