#include "driver/cli/event_choice.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/base/duration.h"

namespace dtq {
namespace {

// With a leading `@`, it is a value of `timestamp`.
TimeBound parse_bound(std::string_view flag, std::string_view text) {
  const bool is_absolute = text.starts_with('@');
  if (const std::optional<Time> time = parse_duration(text.substr(is_absolute ? 1 : 0))) {
    return {*time, is_absolute};
  }
  throw Error(fmt::format(
      "{} takes the time since the trace began, such as 1.5s or 200ms, or `@` and a time on the "
      "trace's clock, not `{}`",
      flag, text));
}

std::int64_t parse_offset(std::string_view flag, std::string_view text) {
  const bool has_sign = text.starts_with('-') || text.starts_with('+');
  if (const std::optional<Time> time = parse_duration(text.substr(has_sign ? 1 : 0))) {
    return static_cast<std::int64_t>(*time) * (text.starts_with('-') ? -1 : 1);
  }
  throw Error(fmt::format("{} takes a time such as 1.5s or -200ms, not `{}`", flag, text));
}

void set_clock_offset(EventOrigin& origin, std::string_view value) {
  const std::int64_t offset = parse_offset("--clock-offset", value);
  if (origin.traces.empty() ||
      !origin.clock_offsets.emplace(origin.traces.size() - 1, offset).second) {
    throw Error("--clock-offset goes after the trace that it is for, and only once");
  }
}

}  // namespace

FlagGroup EventChoice::trace_flags() {
  using Text = const std::string&;
  return {"Events",
          {{"-r, --read", "PATH",
            "a trace in any format that dtq knows, plain or compressed: a file, a folder, or - for "
            "standard input. Several are merged by time",
            [this](Text value) { origin.traces.push_back(value); }},
           {"--clock-offset", "TIME", "move the trace before this flag by a time such as -1.5s",
            [this](Text value) { set_clock_offset(origin, value); }},
           {"--shared-pids", "", "an id that is in several traces is one process",
            [this](Text) { origin.pids = Pids::shared; }},
           {"--from", "TIME",
            "leave out what is earlier: 1.5s or 200ms after the trace's start, or @TIME on its own "
            "clock",
            [this](Text value) { origin.window.from = parse_bound("--from", value); }},
           {"--to", "TIME", "end at that time",
            [this](Text value) { origin.window.to = parse_bound("--to", value); }}}};
}

FlagGroup EventChoice::flags() {
  using Text = const std::string&;
  const auto first_target = [this]() -> LiveTarget& {
    if (has_live_target()) {
      throw Error("give only one of -c, -p and --all, and that once");
    }
    return origin.live;
  };
  FlagGroup group = trace_flags();
  group.flags.insert(
      group.flags.begin(),
      {{"-c", "COMMAND", "run a command, and trace it and its descendants",
        [first_target](Text value) { first_target().command = value; }},
       {"-p", "PID", "trace a process and its descendants",
        [first_target](Text value) { first_target().pid = parse_pid("-p", value); }},
       {"--all", "", "trace the whole system, as when none of -c, -p and -r is given",
        [this, first_target](Text) {
          first_target();
          traces_whole_system = true;
        }}});
  return group;
}

FlagGroup EventChoice::reading_flags() {
  FlagGroup group = {"Traces that leave something open", {}};
  for (const ReadFlag& flag : read_flags()) {
    group.flags.push_back(
        {fmt::format("--{}", flag.name), std::string(flag.value_name), std::string(flag.doc),
         [this, &flag](const std::string& value) { flag.set(origin.read_options, value); }});
  }
  return group;
}

void EventChoice::require_trace(std::string_view subcommand) const {
  if (origin.traces.empty()) {
    throw UsageError(fmt::format("`dtq {}` needs a trace", subcommand));
  }
}

void EventChoice::validate(const ScriptChoice& scripts) const {
  scripts.validate();
  if (has_live_target() && !origin.traces.empty()) {
    throw UsageError("-r reads a recording, and cannot go with -c, -p or --all");
  }
  if (std::ranges::count(origin.traces, "-") > (scripts.reads_standard_input() ? 0 : 1)) {
    throw UsageError("standard input can be read only once");
  }
  const auto& [from, to] = origin.window;
  if (from && to && from->is_absolute == to->is_absolute && to->time <= from->time) {
    throw UsageError("--to must be later than --from");
  }
}

}  // namespace dtq
