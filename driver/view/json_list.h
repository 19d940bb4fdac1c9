#pragma once

#include <string>
#include <utility>

namespace dtq::view {

// Writes a JSON array. `append_element` appends the JSON of one element of the range to `out`.
template <typename Range, typename Appender>
void append_json_list(std::string& out, Range&& range, Appender append_element) {
  out += '[';
  for (const char* lead = ""; auto&& element : std::forward<Range>(range)) {
    out += std::exchange(lead, ",");
    append_element(element);
  }
  out += ']';
}

}  // namespace dtq::view
