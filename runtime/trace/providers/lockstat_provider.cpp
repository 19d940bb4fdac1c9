#include "runtime/trace/providers/lockstat_provider.h"

#include <array>
#include <cstddef>
#include <string_view>

#include "runtime/trace/model/event.h"
#include "runtime/trace/model/tracepoint_format.h"

namespace dtq {
namespace {

// In the order of Event.
constexpr std::array probe_names = {"adaptive-spin", "adaptive-block", "spin-spin",
                                    "rw-spin",       "rw-block",       "semaphore-block"};

// contention_begin's flags. A semaphore has none.
constexpr Word spin_flag = 1;
constexpr Word read_flag = 2;
constexpr Word write_flag = 4;
constexpr Word realtime_flag = 8;
constexpr Word mutex_flag = 32;

// As in stdlib/lockstat.d.
constexpr Word rw_writer = 0;
constexpr Word rw_reader = 1;

}  // namespace

void LockstatProvider::choose(TracepointChoice& choice) {
  const TracepointFormat* begin = choice.find("lock", "contention_begin", {"lock_addr", "flags"});
  const TracepointFormat* end = choice.find("lock", "contention_end", {"lock_addr"});
  if (begin == nullptr || end == nullptr) {
    return;
  }
  probes_.clear();
  for (const char* name : probe_names) {
    probes_.push_back(rows_->offer({"lockstat", "vmlinux", "", name}));
  }
  const auto on_begin = [this, lock = begin->find("lock_addr"), flags = begin->find("flags")](
                            std::string_view payload, const Moment& moment) {
    began(lock->number(payload), flags->number(payload), moment);
  };
  const auto on_end = [this, lock = end->find("lock_addr")](std::string_view payload,
                                                            const Moment& moment) {
    ended(lock->number(payload), moment);
  };
  choice.take({.format = begin, .handler = on_begin, .informs = probes_});
  choice.take({end, on_end, probes_});
}

void LockstatProvider::Wait::end_turn(Time now) {
  std::optional<Time>& total = (flags & spin_flag) != 0 ? spun : blocked;
  total = total.value_or(0) + (now > since ? now - since : 0);
}

LockstatProvider::Event LockstatProvider::event_of(Word flags, bool is_spin) {
  if ((flags & (read_flag | write_flag)) != 0) {
    return is_spin ? Event::rw_spin : Event::rw_block;
  }
  if ((flags & (mutex_flag | realtime_flag)) != 0) {
    return is_spin ? Event::adaptive_spin : Event::adaptive_block;
  }
  return is_spin ? Event::spin_spin : Event::semaphore_block;
}

void LockstatProvider::began(Word lock, Word flags, const Moment& moment) {
  const auto [entry, is_new] = waits_.try_emplace({moment.thread.slot, moment.thread.tid, lock});
  Wait& wait = entry->second;
  if (!is_new && (wait.flags & flags & mutex_flag) != 0) {
    wait.end_turn(moment.time);
  } else {
    wait = {};
  }
  wait.flags = flags;
  wait.since = moment.time;
}

// A wait that began before the trace has no known length or kind, and fires nothing.
void LockstatProvider::ended(Word lock, const Moment& moment) {
  const auto entry = waits_.extract({moment.thread.slot, moment.thread.tid, lock});
  if (entry.empty()) {
    return;
  }
  Wait& wait = entry.mapped();
  wait.end_turn(moment.time);
  if (wait.spun) {
    fire(event_of(wait.flags, true), lock, *wait.spun, wait.flags, moment);
  }
  if (wait.blocked) {
    fire(event_of(wait.flags, false), lock, *wait.blocked, wait.flags, moment);
  }
}

void LockstatProvider::fire(Event event, Word lock, Time duration, Word flags,
                            const Moment& moment) const {
  if (!rows_->fire(probes_[static_cast<std::size_t>(event)], moment)) {
    return;
  }
  rows_->set_argument(0, lock);
  rows_->set_argument(1, duration);
  if (event == Event::rw_spin || event == Event::rw_block) {
    rows_->set_argument(2, (flags & write_flag) != 0 ? rw_writer : rw_reader);
    // In DTrace these tell who held the lock.
    rows_->set_argument(3, std::nullopt);
    rows_->set_argument(4, std::nullopt);
  }
}

}  // namespace dtq
