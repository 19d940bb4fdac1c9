#include "runtime/trace/formats/perf_script/event_names.h"

#include <algorithm>
#include <array>

#include "runtime/trace/formats/kernel/scanning.h"
#include "runtime/trace/formats/perf_data/event_names.h"

namespace dtq::perf_script {
namespace {

using namespace kernel;

constexpr std::string_view modifiers = "ukhIGHpPSDWebR";

// What perf would have opened for the name, as far as the group depends on it.
perf_event_attr attributes_of(std::string_view name) {
  constexpr std::array caches = {"L1-", "LLC-", "dTLB-", "iTLB-", "branch-load", "node-"};
  constexpr std::uint64_t standard_events = 12;
  perf::Event event;
  for (const std::uint32_t type : {PERF_TYPE_HARDWARE, PERF_TYPE_SOFTWARE}) {
    event.attr.type = type;
    for (event.attr.config = 0; event.attr.config < standard_events; ++event.attr.config) {
      if (perf::name_of(event, {}).name == name) {
        return event.attr;
      }
    }
  }
  event.attr.config = 0;
  event.attr.type = PERF_TYPE_MAX;
  if (name == "cpu-cycles" || name == "branch-instructions") {
    event.attr.type = PERF_TYPE_HARDWARE;
  } else if (name == "faults" || name == "cs" || name == "migrations") {
    event.attr.type = PERF_TYPE_SOFTWARE;
  } else if (std::ranges::any_of(caches,
                                 [&](const char* cache) { return name.starts_with(cache); })) {
    event.attr.type = PERF_TYPE_HW_CACHE;
  } else if (name == "mem") {
    event.attr.type = PERF_TYPE_BREAKPOINT;
  } else if (take(name, "r") && parse_word(name, 16)) {
    event.attr.type = PERF_TYPE_RAW;
  }
  return event.attr;
}

}  // namespace

EventName parse_event_name(std::string_view text) {
  std::string_view rest = text.substr(0, text.find('/'));
  const std::string_view first = take_until(rest, ":");
  const std::string_view second = take_until(rest, ":");
  if (second.find_first_not_of(modifiers) != std::string_view::npos && first != "mem") {
    return {std::string(first), std::string(second), true};
  }
  perf::EventName name =
      perf::name_of({.attr = attributes_of(first), .name = std::string(text)}, {});
  return {std::move(name.group), std::move(name.name)};
}

}  // namespace dtq::perf_script
