#include "driver/cli/choices.h"
#include "runtime/base/duration.h"
#include "runtime/trace/formats/logs/dates.h"
#include "runtime/trace/model/read_options.h"

namespace dtq {
namespace {

using std::chrono::nanoseconds;
using Text = const std::string&;

// With a leading `@`, it is a value of `timestamp`. The window has it as its start.
Window parse_bound(std::string_view flag, Text text) {
  const bool is_on_clock = text.starts_with('@');
  if (const std::optional<Time> time = parse_duration(text.substr(is_on_clock ? 1 : 0))) {
    return {nanoseconds(*time), {}, is_on_clock};
  }
  // What it means may depend on flags that are yet to come.
  if (const std::optional<logs::Date> date =
          logs::parse_date(text, DateOrder::unknown, "", logs::some_leap_year);
      date && date->form != logs::Date::Form::time_of_day) {
    return {.from_date = text};
  }
  throw Error(
      fmt::format("{} takes the time since the trace began, such as 1.5s or 200ms, a date such as "
                  "2026-03-14T23:58:00Z, or `@` and a time on the trace's clock, not `{}`",
                  flag, text));
}

Window ending_at(const Window& bound) {
  return {
      .to = bound.from, .is_on_trace_clock = bound.is_on_trace_clock, .to_date = bound.from_date};
}

void set_clock_offset(EventChoice& choice, std::string_view text) {
  const bool has_sign = text.starts_with('-') || text.starts_with('+');
  const std::optional<Time> time = parse_duration(text.substr(has_sign ? 1 : 0));
  if (!time) {
    throw Error(fmt::format("--clock-offset takes a time such as 1.5s or -200ms, not `{}`", text));
  }
  const nanoseconds offset = nanoseconds(*time) * (text.starts_with('-') ? -1 : 1);
  if (choice.traces.empty() ||
      !choice.clock_offsets.emplace(choice.traces.size() - 1, offset).second) {
    throw Error("--clock-offset goes after the trace that it is for, and only once");
  }
}

}  // namespace

FlagGroup EventChoice::trace_flags() {
  return {
      "Events",
      {{"-r, --read", "PATH",
        "a trace in any format that dtq knows, plain or compressed: a file, a folder, or - for "
        "standard input. Several are merged by time",
        adds(traces)},
       {"--clock-offset", "TIME", "move the trace before this flag by a time such as -1.5s",
        [this](Text value) { set_clock_offset(*this, value); }},
       {"--shared-pids", "", "an id that is in several traces is one process", sets(shares_pids)},
       {"--from", "TIME",
        "leave out what is earlier: 1.5s or 200ms after the trace's start, a date, or @TIME on its "
        "own "
        "clock",
        [this](Text value) { start = parse_bound("--from", value); }},
       {"--to", "TIME", "end at that time",
        [this](Text value) { end = ending_at(parse_bound("--to", value)); }}}};
}

FlagGroup EventChoice::flags() {
  const auto choose = [this](const Events& target) {
    if (std::exchange(live, target)) {
      throw Error("give only one of -c, -p, --cgroup and --all; only -p may be repeated");
    }
  };
  const auto add_process = [this, choose](Text value) {
    if (!pids.empty()) {
      live.reset();
    }
    pids.push_back(parse_pid("-p", value));
    choose(Events::processes(pids));
  };
  const auto set_duration = [this](Text value) {
    const Time time = parse_duration(value).value_or(0);
    if (time == 0) {
      throw Error(fmt::format("--for takes a time such as 10s or 5m, not `{}`", value));
    }
    duration = nanoseconds(time);
  };
  offers_live = true;
  FlagGroup group = trace_flags();
  group.flags.insert(
      group.flags.begin(),
      {{"-c", "COMMAND",
        "run a command, and trace it and its descendants. It may also come last, after `--`, "
        "without the quotes",
        [this, choose](Text value) { choose(Events::command_line(command = value)); }},
       {"-p", "PID", "trace a process and its descendants; repeat it for several", add_process},
       {"--cgroup", "FOLDER", "trace all that runs in a control group, such as a container's",
        [choose](Text value) { choose(Events::cgroup(value)); }},
       {"--all", "", "trace the whole system, as when no events are named",
        [choose](Text) { choose(Events::system()); }},
       {"--for", "TIME", "end after a time such as 10s, as at Ctrl-C", set_duration}});
  return group;
}

FlagGroup EventChoice::reading_flags() {
  FlagGroup group = {"Traces that leave something open", {}};
  for (const ReadFlag& flag : read_flags()) {
    group.flags.push_back({fmt::format("--{}", flag.name), std::string(flag.value_name),
                           std::string(flag.doc), [this, &flag](Text value) {
                             reading.emplace_back(flag.name, value);
                             events(traces);  // a wrong value shows at once
                           }});
  }
  return group;
}

Events EventChoice::events(const std::vector<std::string>& files) const {
  Events all = files.empty() ? live.value_or(Events::system()) : Events::files(files);
  all = duration ? all.lasting(*duration) : all;
  for (const auto& [place, offset] : clock_offsets) {
    all = all.with_clock_offset(place, offset);
  }
  for (const auto& [flag, value] : reading) {
    all = all.with(flag, value);
  }
  return (shares_pids ? all.with_shared_pids() : all).within(start).within(end);
}

}  // namespace dtq
