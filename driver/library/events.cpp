#include <algorithm>
#include <utility>

#include "driver/library/query_state.h"

namespace dtq {
namespace {

Events events_from(Events::Origin origin) {
  return Events(std::make_shared<const Events::Origin>(std::move(origin)));
}

Events changed(Events::Origin origin, const std::function<void(EventOrigin&)>& change) {
  change(origin.events);
  return events_from(std::move(origin));
}

}  // namespace

Events Events::files(std::vector<std::string> paths) {
  if (paths.empty()) {
    throw Error("Events::files() needs at least one path");
  }
  return events_from({{.traces = std::move(paths)}});
}

Events Events::command(const std::vector<std::string>& words) {
  std::string line;
  for (const std::string& word : words) {
    line += '\'';
    for (const char next : word) {
      line += next == '\'' ? std::string_view(R"('\'')") : std::string_view(&next, 1);
    }
    line += "' ";
  }
  return events_from({{.live = {.command = line}}});
}

Events Events::process(std::int32_t pid) {
  return events_from({{.live = {.pid = pid}}});
}

Events Events::pushed(std::vector<PushedProbe> probes) {
  return events_from({.pushed = std::move(probes)});
}

Events Events::within(const Window& window) const {
  const std::chrono::nanoseconds start = window.from.value_or(std::chrono::nanoseconds(0));
  if (start.count() < 0 || (window.to && *window.to <= start)) {
    throw Error("a window cannot begin before 0, and must end after it begins");
  }
  const auto bound = [&](const auto& time) -> std::optional<TimeBound> {
    return time ? std::optional(
                      TimeBound{static_cast<Time>(time->count()), window.is_on_trace_clock})
                : std::nullopt;
  };
  return changed(origin(), [&](EventOrigin& events) {
    events.window = {bound(window.from), bound(window.to)};
  });
}

Events Events::with(std::string_view flag, std::string_view value) const {
  const std::span<const ReadFlag> flags = read_flags();
  const auto found = std::ranges::find(flags, flag, &ReadFlag::name);
  if (found == flags.end()) {
    throw Error(fmt::format("`{}` is no flag for reading a trace", flag));
  }
  return changed(origin(), [&](EventOrigin& events) { found->set(events.read_options, value); });
}

Events Events::with_clock_offset(std::size_t file, std::chrono::nanoseconds offset) const {
  if (file >= origin().events.traces.size()) {
    throw Error(fmt::format("these events have no file number {}", file));
  }
  return changed(origin(),
                 [&](EventOrigin& events) { events.clock_offsets[file] = offset.count(); });
}

Events Events::with_shared_pids() const {
  return changed(origin(), [](EventOrigin& events) { events.pids = Pids::shared; });
}

}  // namespace dtq
