#include "runtime/trace/formats/strace/timeline.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "runtime/base/input/scanning.h"
#include "runtime/trace/arch/linux_constants.h"
#include "runtime/trace/formats/strace/call_table.h"
#include "runtime/trace/formats/strace/frames.h"
#include "runtime/trace/formats/strace/scanning.h"
#include "runtime/trace/model/notice.h"

namespace dtq::strace {

void Timeline::start(const CapturePlan& plan, bool has_frames) {
  wants_stacks_ = has_frames && plan.string_column("ustack");
  is_duration_needed_ = has_timestamps_ && plan.reads_timestamp;
}

void Timeline::add(const Record& record) {
  if (record.kind == RecordKind::frame) [[unlikely]] {
    add_frame(record);
    return;
  }
  if (wants_stacks_) [[unlikely]] {
    end_stack();
  }
  if (record.kind == RecordKind::resumed && replaces_program(record.call->role)) [[unlikely]] {
    infer_succession(record);
  }
  processes_->look_at(record);
  Progress& thread = progress_of(record.tid);
  const Time time = has_timestamps_ ? time_of_line(record, thread) : 0;
  if (record.kind == RecordKind::call) {
    enter(record, time, thread);
  } else if (record.kind == RecordKind::resumed) {
    resume(record, time, thread);
  } else if (record.kind == RecordKind::superseded) {
    supersede(record.tid, record.number, time);
  } else if (record.kind != RecordKind::stopped) {
    add_other(record, time, thread);
  }
}

// A signal or an exit.
void Timeline::add_other(const Record& record, Time time, Progress& thread) {
  const bool is_exit = record.kind == RecordKind::exit;
  follow_name(record, time, thread);
  LoggedCall logged = {.entry = next_header(is_exit ? task_exited : signal_handled, time, thread),
                       .is_entry_held = true,
                       .result = record.number};
  if (is_exit) {
    abandon(thread);
    processes_->exited(logged.entry, record.number);
    forget(record.tid);
    const auto own = std::ranges::partition(
        exit_calls_, [&](const LoggedCall& call) { return call.entry.tid != record.tid; });
    std::ranges::move(own, std::back_inserter(stack_owners_));
    exit_calls_.erase(own.begin(), own.end());
  } else {
    processes_->signalled();
  }
  if (wants_stacks_) {
    stack_owners_.push_back(std::move(logged));
  } else {
    release_entry(logged);
  }
}

void Timeline::add_frame(const Record& record) {
  const std::string frame = stack_owners_.empty() ? "" : frame_text(record.remark);
  for (LoggedCall& owner : stack_owners_) {
    owner.stack += frame;
    text_bytes_ += frame.size();
  }
}

void Timeline::end_stack() {
  for (LoggedCall& owner : stack_owners_) {
    const bool is_exit_call = owner.call != nullptr && owner.call->role == Role::exit;
    if (is_exit_call && owner.stack.empty() && threads_.contains(owner.entry.tid)) {
      exit_calls_.push_back(std::move(owner));
    } else {
      release(owner);
    }
  }
  stack_owners_.clear();
}

void Timeline::release_entry(LoggedCall& logged) {
  if (!std::exchange(logged.is_entry_held, false)) {
    return;
  }
  if (logged.call != nullptr) {
    calls_->add(logged, false, *events_);
  } else {
    events_->add(logged.entry, {logged.result});
    add_stack(logged.stack, *events_);
  }
}

[[gnu::always_inline]] inline void Timeline::release(LoggedCall& logged) {
  if (logged.is_entry_held) {
    release_entry(logged);
  }
  if (logged.end.rank != 0) {
    if (tells_of_threads(logged.call->role)) [[unlikely]] {
      processes_->returning(logged, *events_);
    }
    calls_->add(logged, true, *events_);
  }
}

void Timeline::pause() {
  const Mark here = {now_, count_, text_bytes_};
  if (is_run_over()) {
    marks_.push_back(here);
    while (marks_.size() > 1 && (count_ - marks_[1].count >= max_events ||
                                 text_bytes_ - marks_[1].text_bytes >= max_text_bytes)) {
      marks_.pop_front();
    }
  } else if (window_ != 0) {
    return;
  }
  const auto unsettled = std::ranges::partition_point(
      marks_.begin() + 1, marks_.end(),
      [&](const Mark& mark) { return count_ - mark.count >= window_; });
  promise(window_ == 0 ? here : *std::prev(unsettled), marks_.front());
}

void Timeline::lose_patience() {
  const Mark previous = std::exchange(last_rest_, {latest_event_, count_});
  promise(previous, previous);
}

void Timeline::finish() {
  const Mark end = {latest_event_, count_};
  promise(end, end);
}

// Promises all up to `settled`, but for what is still held. Nothing up to `overdue` is.
void Timeline::promise(const Mark& settled, const Mark& overdue) {
  EventKey key = key_of(settled.time, settled.rank());
  const auto keeps_waiting = [&](LoggedCall& logged, bool has_end) {
    if (logged.entry.rank <= overdue.rank()) {
      release_entry(logged);
    }
    if (logged.is_entry_held || (has_end && logged.end.rank > overdue.rank())) {
      key = std::min(key, (logged.is_entry_held ? logged.entry : logged.end).key() - 2);
      return true;
    }
    if (has_end) {
      release(logged);
    }
    return false;
  };
  std::erase_if(holders_, [&](std::int32_t tid) {
    const auto thread = threads_.find(tid);
    return thread == threads_.end() ||
           !(thread->second.is_listed = keeps_waiting(thread->second.logged, false));
  });
  for (std::vector<LoggedCall>* calls : {&stack_owners_, &exit_calls_}) {
    std::erase_if(*calls, [&](LoggedCall& logged) { return !keeps_waiting(logged, true); });
  }
  promised_ = std::max(promised_, key);
  processes_->settle(promised_, *events_);
  events_->complete_until(promised_);
}

inline Timeline::Progress& Timeline::progress_of(std::int32_t tid) {
  Progress*& recent = recent_[static_cast<std::uint32_t>(tid) % recent_.size()];
  if (recent == nullptr || recent->tid != tid) [[unlikely]] {
    recent = &threads_[tid];
    recent->tid = tid;
  }
  return *recent;
}

void Timeline::forget(std::int32_t tid) {
  recent_[static_cast<std::uint32_t>(tid) % recent_.size()] = nullptr;
  threads_.erase(tid);
}

inline Time Timeline::time_of_line(const Record& record, Progress& thread) {
  const Time previous_stamp = std::exchange(thread.stamp, record.time);
  // Stamps are rounded down, so one can seem to be before the thread's last return.
  const Time time =
      std::max({record.time, thread.time, thread.earliest_return, time_of(promised_)});
  now_ = std::max(now_, time);
  if (record.time >= latest_stamp_) [[likely]] {
    latest_stamp_ = record.time;
    return now_;
  }
  // With -z or -Z a line is stamped on entry and written on return. Or the clock was set back.
  window_ = max_events;
  if (record.time < previous_stamp || record.time < time_of(promised_)) {
    report_loss(Loss::events_out_of_order, record, "the time goes back");
  }
  return time;
}

[[gnu::always_inline]] inline EventHeader Timeline::next_header(EventKind kind, Time time,
                                                                Progress& thread,
                                                                std::uint32_t number) {
  thread.time = time;
  thread.rank = ++count_ * rank_step;
  latest_event_ = std::max(latest_event_, time);
  events_->observe(time);
  if (thread.first == 0) [[unlikely]] {
    thread.first = key_of(time, thread.rank);
    processes_->appeared({.time = time, .tid = thread.tid, .rank = thread.rank - 2});
  }
  return {.time = time,
          .tid = thread.tid,
          .number = number,
          .kind = static_cast<std::uint8_t>(kind),
          .rank = thread.rank};
}

[[gnu::always_inline]] inline void Timeline::follow_name(const Record& record, Time time,
                                                         Progress& thread) {
  const std::string_view name = record.leader.thread_name;
  if (!name.empty() && name != thread.name) [[unlikely]] {
    thread.name = name;
    processes_->named(next_header(task_found, time, thread), name, *events_);
  }
}

[[gnu::always_inline]] inline void Timeline::enter(const Record& record, Time time,
                                                   Progress& thread) {
  LoggedCall& logged = thread.logged;
  if (logged.call != nullptr) [[unlikely]] {
    if (logged.call->role != Role::exit) {
      report_loss(Loss::records_damaged, record, "the end of the thread's last call is missing");
    }
    abandon(thread);
  }
  follow_name(record, time, thread);
  const Call& call = *(logged.call = record.call);
  const bool is_unfinished = record.ending == Ending::unfinished;
  logged.entry = next_header(call_entry, time, thread, calls_->number(call));
  logged.has_text = calls_->wants_text(call) || ProcessTracker::needs_text(call.role) ||
                    (calls_->wants_paths() && contains(record.arguments, "<"));
  if (logged.has_text) {
    logged.arguments = record.arguments;
    logged.is_complete = record.has_last_argument;
    logged.serial = texts_++;
    text_bytes_ += record.arguments.size();
  }
  if (call.role == Role::exit) [[unlikely]] {
    processes_->exiting(logged.entry, call);
  }
  // A child's lines can come before the line that says whose child it is.
  logged.is_entry_held =
      wants_stacks_ || (is_unfinished && logged.has_text &&
                        (creates_thread(call.role) || calls_->lacks_arguments(logged)));
  if (!logged.is_entry_held) {
    calls_->add(logged, false, *events_);
  } else if (!std::exchange(thread.is_listed, true)) {
    holders_.push_back(thread.tid);
  }
  if (!is_unfinished) {
    if (is_duration_needed_ && !record.duration) {
      note_missing_duration(record);
    }
    leave(record, later_by(time, record.duration.value_or(0)), thread);
  }
}

[[gnu::always_inline]] inline void Timeline::resume(const Record& record, Time time,
                                                    Progress& thread) {
  LoggedCall& logged = thread.logged;
  if (logged.call != record.call) [[unlikely]] {
    report_loss(Loss::records_damaged, record, "the start of a resumed call is missing");
    abandon(thread);
    logged = {.call = record.call};
  } else if (record.duration) {
    // The line's own stamp is later, by the time that strace took to print the entry.
    time = std::max(later_by(thread.time, *record.duration), thread.earliest_return);
    if (has_timestamps_ && time < time_of(promised_)) {
      report_loss(Loss::events_out_of_order, record, "a return is logged long after its time");
      time = time_of(promised_);
    }
  }
  if (logged.has_text) {
    logged.arguments += record.arguments;
    logged.is_complete = record.has_last_argument;
    text_bytes_ += record.arguments.size();
  }
  if (record.ending != Ending::unfinished) {
    leave(record, time, thread);
  }
}

[[gnu::always_inline]] inline void Timeline::leave(const Record& record, Time time,
                                                   Progress& thread) {
  LoggedCall& logged = thread.logged;
  logged.end.rank = 0;
  if (record.ending != Ending::abandoned) {
    logged.end =
        next_header(call_return, has_timestamps_ ? time : 0, thread, calls_->number(*logged.call));
    logged.result = record.result;
    logged.error = record.error.empty() ? 0 : error_of(record);
    if (calls_->wants_paths()) {
      logged.shown_result = record.remark.starts_with('<') ? record.remark : "";
    }
    if (creates_thread(logged.call->role) && record.has_succeeded()) [[unlikely]] {
      logged.child = record.created_thread();
      expect_child(logged);
    }
  }
  if (wants_stacks_) [[unlikely]] {
    stack_owners_.push_back(std::exchange(logged, {}));
  } else {
    release(logged);
    logged.call = nullptr;
  }
}

void Timeline::abandon(Progress& thread) {
  release_entry(thread.logged);
  thread.logged.call = nullptr;
}

// If the log leaves out exits, the id's last owner is still here. Any lines that it has had since
// the call began are the child's.
void Timeline::expect_child(const LoggedCall& fork) {
  const auto found = threads_.find(fork.child);
  if (found == threads_.end() || fork.child == fork.end.tid || found->second.first == 0 ||
      found->second.first > fork.entry.key() || fork.entry.key() <= promised_) {
    return;
  }
  Progress& child = found->second;
  child.name.clear();
  child.first = 0;
  if (key_of(child.time, child.rank) > fork.entry.key()) {
    child.first = fork.entry.key() + 1;
    processes_->appeared({.time = fork.entry.time, .tid = child.tid, .rank = fork.entry.rank + 1});
  }
}

void Timeline::supersede(std::int32_t leader, std::int32_t successor, Time time) {
  if (leader == successor) {
    return;
  }
  Progress heir = std::move(progress_of(successor));
  forget(successor);
  Progress& thread = progress_of(leader);
  abandon(thread);
  time = std::max(time, heir.time);
  events_->add(next_header(task_superseded, time, thread), {successor});
  thread.time = heir.time;
  thread.earliest_return = time;
  thread.stamp = heir.stamp;
  thread.logged = std::move(heir.logged);
  thread.name = std::move(heir.name);
  if (!std::exchange(thread.is_listed, true)) {
    holders_.push_back(leader);
  }
}

// -qqq leaves out "superseded by execve". What remains is one thread resuming another's execve.
void Timeline::infer_succession(const Record& record) {
  const Progress& leader = progress_of(record.tid);
  if (leader.logged.call == record.call) {
    return;
  }
  std::optional<std::int32_t> successor;
  for (const auto& [tid, thread] : threads_) {
    if (thread.logged.call == record.call && std::exchange(successor, tid)) {
      return;
    }
  }
  if (successor) {
    supersede(record.tid, *successor, std::max({now_, leader.time, time_of(promised_)}));
  }
}

// An error that nothing will read is not looked up.
std::optional<Word> Timeline::error_of(const Record& record) {
  if (calls_->want(*record.call, true).words < 2) {
    return std::nullopt;
  }
  std::string_view name = record.error;
  take(name, "ERRNO_");
  const std::int32_t number = take_id(name);
  return number != 0 ? number : find_linux_constant(name);
}

void Timeline::note_missing_duration(const Record& record) {
  if (record.ending == Ending::returned && calls_->want(*record.call, true).is_used) {
    is_duration_needed_ = false;
    report_->add_notice(Notice::of(
        Bearing::gap_in_call_times, "no-durations",
        "{}: line {}: the log does not say how long calls took, so most return at the time of "
        "their entry; record with `strace -T`",
        *record.input, record.line));
  }
}

void Timeline::report_loss(Loss kind, const Record& record, std::string_view cause) {
  report_->add_loss(kind, *record.input, fmt::format("line {}", record.line), cause);
}

}  // namespace dtq::strace
