#include "runtime/trace/live/switch_audit.h"

namespace dtq::live {

bool SwitchAudit::lacks_switch_in(const Event& event) {
  const std::int32_t tid = event.header.tid;
  const std::uint8_t kind = event.header.kind;
  if (kind == task_forked) {
    away_.erase(static_cast<std::int32_t>(event.word(1)));
  } else if (kind == task_enqueued) {
    if (const auto woken = away_.find(static_cast<std::int32_t>(event.word(1)));
        woken != away_.end()) {
      woken->second = false;
    }
  }
  const bool shows_running =
      kind == call_entry || kind == call_return || kind == switched_out || kind == task_exited;
  // Every CPU's idle thread has tid 0.
  if ((!shows_running && kind != switched_in) || tid <= 0) {
    return false;
  }
  const auto found = away_.find(tid);
  const bool lacks_switch = found != away_.end() && shows_running;
  if (found != away_.end()) {
    lost_ += (lacks_switch ? 1 : 0) + (found->second ? 1 : 0);
    away_.erase(found);
  }
  if (kind == switched_out && event.word(0) != departure_dead) {
    away_[tid] = expects_wakeups_ && event.word(0) == departure_asleep;
  }
  return lacks_switch;
}

void SwitchAudit::finish(TraceReport& report) const {
  if (lost_ > 0) {
    report.add_notice(Notice::of(
        Bearing::gap_in_switches, "switches-withheld",
        "the kernel did not show {} of the threads' wakeups and returns to a CPU", lost_));
  }
}

}  // namespace dtq::live
