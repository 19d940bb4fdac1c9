#include <algorithm>
#include <utility>

#include "driver/library/query_state.h"
#include "runtime/trace/live/command.h"

namespace dtq {

Events::Events(Origin origin) : origin_(std::make_shared<const Origin>(std::move(origin))) {}

Events Events::files(std::vector<std::string> paths) {
  if (paths.empty()) {
    throw Error("Events::files() needs at least one path");
  }
  return Events(Origin{{.traces = std::move(paths)}});
}

Events Events::command(const std::vector<std::string>& words) {
  return Events(
      {.events = {.live = {.command = live::join_command(words)}}, .has_other_children = true});
}

Events Events::command_line(std::string line) {
  return Events({.events = {.live = {.command = std::move(line)}}});
}

Events Events::system() {
  return Events(Origin());
}

Events Events::process(std::int32_t pid) {
  return processes({pid});
}

Events Events::processes(const std::vector<std::int32_t>& pids) {
  require(!pids.empty(), "Events::processes() needs at least one pid");
  LiveTarget target = {.pid = pids[0]};
  for (const std::int32_t pid : pids) {
    if (pid != pids[0] && std::ranges::count(target.other_pids, pid) == 0) {
      target.other_pids.push_back(pid);
    }
  }
  return Events(Origin{{.live = std::move(target)}});
}

Events Events::cgroup(std::string path) {
  require(!path.empty(), "--cgroup needs the path of a control group");
  return Events(Origin{{.live = {.cgroup = std::move(path)}}});
}

Events Events::pushed(std::vector<PushedProbe> probes) {
  return Events({.pushed = std::move(probes)});
}

Events Events::within(const Window& window) const {
  if (window.from && window.to && *window.to <= *window.from) {
    throw UsageError("a window must end after it begins");
  }
  const auto bound = [&](std::chrono::nanoseconds time) {
    if (time.count() < 0) {
      throw UsageError("a window cannot reach before 0");
    }
    return TimeBound{static_cast<Time>(time.count()), window.is_on_trace_clock};
  };
  Origin changed = *origin_;
  auto& [from, to] = changed.events.window;
  from = window.from ? bound(*window.from) : from;
  to = window.to ? bound(*window.to) : to;
  from = window.from_date.empty() ? from : TimeBound{0, true, window.from_date};
  to = window.to_date.empty() ? to : TimeBound{0, true, window.to_date};
  return Events(std::move(changed));
}

Events Events::lasting(std::chrono::nanoseconds time) const {
  require(origin_->events.traces.empty() && !origin_->pushed,
          "--for is for running processes; --to ends a recording early");
  require(time.count() > 0, "--for takes a time above 0");
  Origin changed = *origin_;
  changed.events.live.duration = time.count();
  return Events(std::move(changed));
}

Events Events::with(std::string_view flag, std::string_view value) const {
  const std::span<const ReadFlag> flags = read_flags();
  const auto found = std::ranges::find(flags, flag, &ReadFlag::name);
  if (found == flags.end()) {
    throw Error(fmt::format("`{}` is no flag for reading a trace", flag));
  }
  Origin changed = *origin_;
  found->set(changed.events.read_options, value);
  return Events(std::move(changed));
}

Events Events::with_clock_offset(std::size_t file, std::chrono::nanoseconds offset) const {
  if (file >= origin_->events.traces.size()) {
    throw Error(fmt::format("these events have no file number {}", file));
  }
  Origin changed = *origin_;
  changed.events.clock_offsets[file] = offset.count();
  return Events(std::move(changed));
}

Events Events::with_shared_pids() const {
  Origin changed = *origin_;
  changed.events.pids = Pids::shared;
  return Events(std::move(changed));
}

}  // namespace dtq
