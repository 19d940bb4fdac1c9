#pragma once

#include <string>
#include <string_view>

namespace dtq::perf_script {

struct EventName {
  std::string group;
  std::string name;
  bool is_tracepoint = false;
};

// The group and name that the event has in a perf.data file, from what perf calls it.
EventName parse_event_name(std::string_view text);

}  // namespace dtq::perf_script
