#include "runtime/trace/providers/lockstat_provider.h"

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

LockstatProvider::LockstatProvider(Catalogue& catalogue, TracepointChoice& choice,
                                   const Signature& context) {
  const TracepointFormat* begin = choice.find("lock", "contention_begin", {"lock_addr", "flags"});
  const TracepointFormat* end = choice.find("lock", "contention_end", {"lock_addr"});
  if (begin == nullptr || end == nullptr) {
    return;
  }
  const Signature* signature = catalogue.add_signature(context);
  for (const char* name : probe_names) {
    probes_.push_back(catalogue.add({{"lockstat", "vmlinux", "", name}, signature}));
  }
  const auto on_begin = [this, lock = begin->find("lock_addr"), flags = begin->find("flags")](
                            std::string_view payload, const Moment& moment, Batch&) {
    began(*lock->integer(payload), *flags->integer(payload), moment);
  };
  const auto on_end = [this, lock = end->find("lock_addr")](std::string_view payload,
                                                            const Moment& moment, Batch& batch) {
    ended(*lock->integer(payload), moment, batch);
  };
  choice.take({.format = begin, .handler = on_begin, .informs = probes_});
  choice.take({end, on_end, probes_});
}

void LockstatProvider::start(ProbeFilter& filter) {
  writer_.emplace(filter);
  for (std::size_t i = 0; i < arguments_.size(); ++i) {
    arguments_[i] = filter.plan().argument_column(static_cast<int>(i));
  }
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
void LockstatProvider::ended(Word lock, const Moment& moment, Batch& batch) {
  const auto entry = waits_.extract({moment.thread.slot, moment.thread.tid, lock});
  if (entry.empty()) {
    return;
  }
  Wait& wait = entry.mapped();
  wait.end_turn(moment.time);
  if (wait.spun) {
    fire(event_of(wait.flags, true), lock, *wait.spun, wait.flags, moment, batch);
  }
  if (wait.blocked) {
    fire(event_of(wait.flags, false), lock, *wait.blocked, wait.flags, moment, batch);
  }
}

void LockstatProvider::fire(Event event, Word lock, Time duration, Word flags, const Moment& moment,
                            Batch& batch) const {
  if (!writer_->fire(probes_[static_cast<std::size_t>(event)], moment, batch)) {
    return;
  }
  batch.set(arguments_[0], lock);
  batch.set(arguments_[1], static_cast<Word>(duration));
  if (event == Event::rw_spin || event == Event::rw_block) {
    batch.set(arguments_[2], (flags & write_flag) != 0 ? rw_writer : rw_reader);
    // In DTrace these tell who held the lock.
    batch.set_missing(arguments_[3]);
    batch.set_missing(arguments_[4]);
  }
}

}  // namespace dtq
