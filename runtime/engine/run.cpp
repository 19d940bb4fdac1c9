#include "runtime/engine/run.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "runtime/abi/capture_plan.h"
#include "runtime/abi/catalogue.h"
#include "runtime/abi/probe.h"
#include "runtime/base/clock.h"
#include "runtime/base/error.h"
#include "runtime/base/input/scanning.h"
#include "runtime/base/word.h"
#include "runtime/engine/machine_crew.h"
#include "runtime/engine/shared_run.h"

namespace dtq {
namespace {

// When each tick-N is due: at the start plus every multiple of its period.
class TickSchedule {
 public:
  static constexpr Time never = std::numeric_limits<Time>::max();

  TickSchedule(std::span<const Tick> ticks, Time start) : ticks_(ticks) {
    for (const Tick& tick : ticks) {
      due_.push_back(later(start, tick.period));
    }
  }

  Time next() const { return due_.empty() ? never : std::ranges::min(due_); }

  // How many are due up to a time.
  std::uint64_t count_until(Time time) const {
    std::uint64_t count = 0;
    for (std::size_t i = 0; i < ticks_.size(); ++i) {
      count += time < due_[i] ? 0 : ((time - due_[i]) / ticks_[i].period) + 1;
    }
    return count;
  }

  // Of ticks that are due together, the one that the script names first goes first.
  ProbeId take() {
    const std::size_t i = std::ranges::min_element(due_) - due_.begin();
    due_[i] = later(due_[i], ticks_[i].period);
    return ticks_[i].probe;
  }

 private:
  static Time later(Time time, Time period) { return time + std::min(period, never - time); }

  std::span<const Tick> ticks_;
  std::vector<Time> due_;
};

// One unset or damaged time can make a gap of decades, and ticks fire all through it.
void refuse_leaps(const Batch& batch, const TickSchedule& schedule) {
  constexpr std::uint64_t most_idle_ticks = 10'000'000;
  if (schedule.count_until(batch.watermark) <= most_idle_ticks) {
    return;
  }
  Time before = schedule.next();
  const auto step_to = [&](Time time) {
    if (time > before &&
        schedule.count_until(time) - schedule.count_until(before) > most_idle_ticks) {
      constexpr Time second = 1'000'000'000;
      throw Error(fmt::format(
          "the trace has no event from @{} to @{}, which is more than {} ticks; take a longer "
          "tick, or choose one side with `--to @{}` or `--from @{}`",
          before / second, time / second, most_idle_ticks, (before / second) + 1, time / second));
    }
    before = std::max(before, time);
  };
  for (const Row& row : batch.rows()) {
    step_to(row.time);
  }
  step_to(batch.watermark);
}

// A tick fires before the events that have its very time, so each interval includes its start.
void handle_batch(Machine& machine, const Batch& batch, TickSchedule& schedule,
                  const StopRequest& stop, const TickHook& tick) {
  const std::span<const Row> rows = batch.rows();
  std::size_t first = 0;
  refuse_leaps(batch, schedule);
  // The events that have been read still count after a stop, unless their ticks take too long.
  constexpr Time grace = 500'000'000;
  for (Time end_of_grace = 0;;) {
    if (stop.is_raised()) {
      const Time now = read_clock(CLOCK_MONOTONIC);
      end_of_grace = end_of_grace == 0 ? now + grace : end_of_grace;
      if (now > end_of_grace) {
        return;
      }
    }
    const Time due = schedule.next();
    if (due > batch.watermark || due == TickSchedule::never) {
      machine.handle(batch, first, rows.size());
      return;
    }
    const std::size_t end =
        std::ranges::lower_bound(rows.subspan(first), due, {}, &Row::time) - rows.begin();
    machine.handle(batch, first, end);
    first = end;
    if (!machine.exit()) {
      tick(schedule.take(), due);
      machine.reclaim();
    }
    if (machine.exit()) {
      return;
    }
  }
}

}  // namespace

void run_on_trace(Machine& machine, const Program& program, EventFeed& source,
                  const StopRequest& stop, const RunHooks& hooks) {
  machine.set_source(source);
  machine.set_wall_clock_offset(source.info().wall_clock_offset.value_or(0));
  // BEGIN has the time of the first event, so that must be read first.
  Batch batch(program.plan);
  bool has_more = source.read(batch);
  while (has_more && !batch.origin) {
    has_more = source.read(batch);
  }
  const Time start = batch.origin.value_or(0);
  TickSchedule schedule(program.ticks, start);
  machine.fire(begin_probe, start);
  std::optional<MachineCrew> crew;
  if (program.plan.order == EventOrder::any) {
    source.employ(crew.emplace(machine, program));
  }

  SharedRun shared(machine, program);
  while (!machine.exit()) {
    // A script whose work is shared neither prints nor exits before END.
    const bool is_shared = shared.is_on();
    if (!is_shared) {
      handle_batch(machine, batch, schedule, stop, hooks.tick);
    }
    machine.reclaim();
    machine.flush();
    hooks.see_rows(batch);
    if (is_shared) {
      shared.take(batch, hooks.has_news());
    }
    hooks.tell();
    if (!has_more || machine.exit()) {
      break;
    }
    batch.clear();
    has_more = source.read(batch);
  }
  crew.reset();
  shared.finish();
  machine.finish(machine.exit() ? machine.exit()->time : std::max(start, batch.watermark));
}

void run_on_clock(Machine& machine, const Program& program, const StopRequest& stop,
                  std::optional<Time> duration, const RunHooks& hooks) {
  const Time start = read_clock(CLOCK_MONOTONIC);
  const Time end = duration ? start + *duration : TickSchedule::never;
  machine.set_wall_clock_offset(static_cast<Word>(read_clock(CLOCK_REALTIME) - start));
  TickSchedule schedule(program.ticks, start);
  machine.fire(begin_probe, start);

  while (!machine.exit() && !stop.is_raised()) {
    machine.reclaim();
    machine.flush();
    hooks.tell();
    const Time now = read_clock(CLOCK_MONOTONIC);
    if (std::min(now, end) >= schedule.next()) {
      hooks.tick(schedule.take(), now);
    } else if (now >= end) {
      break;
    } else {
      // A screen follows its terminal's size between ticks.
      const Time longest_sleep = (program.options.redraw ? 1 : 36'000) * Time{100'000'000};
      const Time wake = std::min({schedule.next(), end, now + longest_sleep});
      stop.wait_for(-1, std::chrono::nanoseconds(wake - now));
    }
  }
  if (const Time period = program.options.status_period; period != 0) {
    machine.flush();
    stop.wait_for(
        -1, std::chrono::nanoseconds(period - ((read_clock(CLOCK_MONOTONIC) - start) % period)));
  }
  machine.finish(read_clock(CLOCK_MONOTONIC));
}

}  // namespace dtq
