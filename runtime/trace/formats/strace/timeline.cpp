#include "runtime/trace/formats/strace/timeline.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/trace/arch/linux_constants.h"
#include "runtime/trace/formats/strace/frames.h"
#include "runtime/trace/formats/strace/process_tracker.h"
#include "runtime/trace/formats/strace/scanning.h"

namespace dtq::strace {

using Kind = Event::Kind;

void Timeline::start(const CapturePlan& plan, bool wants_stacks, bool wants_paths) {
  wants_paths_ = wants_paths;
  wants_stacks_ = wants_stacks;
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
  Progress& thread = progress_of(record.tid);
  const Time time = has_timestamps_ ? time_of_line(record, thread) : 0;
  switch (record.kind) {
    case RecordKind::call:
      enter(record, time, thread);
      break;
    case RecordKind::resumed:
      resume(record, time, thread);
      break;
    case RecordKind::signal:
      follow_name(record, time, thread);
      thread.time = time;
      queue_->push({.kind = Kind::signal,
                    .tid = record.tid,
                    .time = time,
                    .text = make_text_for_stack(),
                    .number = record.number});
      break;
    case RecordKind::exit:
      abandon(thread);
      follow_name(record, time, thread);
      queue_->push({.kind = Kind::exit,
                    .tid = record.tid,
                    .time = time,
                    .text = make_text_for_stack(),
                    .number = record.number});
      if (const auto call = exit_calls_.extract(record.tid)) {
        stack_owners_.push_back(call.mapped());
      }
      forget(record.tid);
      break;
    case RecordKind::superseded:
      supersede(record.tid, record.number, time);
      break;
    default:
      break;
  }
}

void Timeline::add_frame(const Record& record) {
  const std::string frame = stack_owners_.empty() ? "" : frame_text(record.remark);
  for (const StackOwner& owner : stack_owners_) {
    if (owner.is_in_use()) {
      queue_->append_frame(*owner.text, frame);
    }
  }
}

void Timeline::end_stack() {
  std::erase_if(exit_calls_, [](const auto& call) {
    return !call.second.is_in_use() || !call.second.text->stack.empty();
  });
  const auto is_exit_call = [&](const StackOwner& owner) {
    return std::ranges::any_of(exit_calls_,
                               [&](const auto& call) { return call.second.text == owner.text; });
  };
  for (const StackOwner& owner : stack_owners_) {
    if (owner.is_in_use()) {
      owner.text->awaits_stack = is_exit_call(owner);
    }
  }
  stack_owners_.clear();
}

void Timeline::expect_stack(CallText& text) {
  text.awaits_stack = true;
  stack_owners_.push_back({&text, text.serial});
}

CallText* Timeline::make_text_for_stack() {
  CallText* text = wants_stacks_ ? queue_->make_text() : nullptr;
  if (text != nullptr) {
    expect_stack(*text);
  }
  return text;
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
  if (record.time >= latest_stamp_) [[likely]] {
    // Stamps are rounded down, so one can seem to be before the thread's last return.
    latest_stamp_ = record.time;
    now_ =
        std::max({now_, record.time, thread.time, thread.earliest_return, queue_->released_time()});
    return now_;
  }
  // With -z or -Z a line is stamped on entry and written on return. Or the clock was set back.
  queue_->widen_window();
  if (record.time < previous_stamp || record.time < queue_->released_time()) {
    report_loss(Loss::events_out_of_order, record, "the time goes back");
  }
  const Time time =
      std::max({record.time, thread.time, thread.earliest_return, queue_->released_time()});
  now_ = std::max(now_, time);
  return time;
}

void Timeline::follow_name(const Record& record, Time time, Progress& thread) {
  const std::string_view logged = record.leader.thread_name;
  if (!logged.empty() && context_.strings[thread.name] != logged) {
    rename(record, time, thread);
  }
}

void Timeline::rename(const Record& record, Time time, Progress& thread) {
  std::string name;
  append_unescaped(record.leader.thread_name, name);
  thread.name = context_.strings.pin(name);
  queue_->push({.kind = Kind::named,
                .tid = record.tid,
                .time = time,
                .number = static_cast<std::int32_t>(thread.name)});
}

[[gnu::always_inline]] inline void Timeline::enter(const Record& record, Time time,
                                                   Progress& thread) {
  if (thread.call != nullptr) [[unlikely]] {
    if (thread.call->role != Role::exit) {
      report_loss(Loss::records_damaged, record, "the end of the thread's last call is missing");
    }
    abandon(thread);
  }
  follow_name(record, time, thread);
  const Call& call = *record.call;
  thread.call = &call;
  thread.time = time;
  if (probes_->needs(call).text() || ProcessTracker::needs_text(call.role) || wants_stacks_ ||
      (wants_paths_ && contains(record.arguments, "<"))) {
    CallText& text = *(thread.text = queue_->make_text());
    queue_->append_text(text, record.arguments);
    text.is_complete = record.has_last_argument;
    text.awaits_stack = wants_stacks_;
    // A child's lines can come before the line that says whose child it is.
    text.is_awaited = record.ending == Ending::unfinished &&
                      (creates_thread(call.role) || probes_->lacks_arguments(call, text));
  }
  queue_->push({Kind::entry, record.tid, time, &call, thread.text});
  if (record.ending != Ending::unfinished) {
    if (is_duration_needed_ && !record.duration) {
      note_missing_duration(record);
    }
    leave(record, later_by(time, record.duration.value_or(0)), thread);
  }
}

[[gnu::always_inline]] inline void Timeline::resume(const Record& record, Time time,
                                                    Progress& thread) {
  if (thread.call != record.call) [[unlikely]] {
    report_loss(Loss::records_damaged, record, "the start of a resumed call is missing");
    abandon(thread);
    probes_->needs(*record.call);
    thread.call = record.call;
  } else if (record.duration) {
    // The line's own stamp is later, by the time that strace took to print the entry.
    time = std::max(later_by(thread.time, *record.duration), thread.earliest_return);
    if (has_timestamps_ && time < queue_->released_time()) {
      report_loss(Loss::events_out_of_order, record, "a return is logged long after its time");
      time = queue_->released_time();
    }
  }
  if (thread.text != nullptr) {
    queue_->append_text(*thread.text, record.arguments);
    thread.text->is_complete = record.has_last_argument;
  }
  if (record.ending != Ending::unfinished) {
    leave(record, time, thread);
  }
}

[[gnu::always_inline]] inline void Timeline::leave(const Record& record, Time time,
                                                   Progress& thread) {
  CallText* owner = wants_stacks_ ? thread.text : nullptr;
  if (record.ending == Ending::abandoned) {
    abandon(thread);
  }
  if (owner != nullptr) [[unlikely]] {
    expect_stack(*owner);
    if (record.call->role == Role::exit) {
      exit_calls_.insert_or_assign(record.tid, stack_owners_.back());
    }
  }
  if (record.ending == Ending::abandoned) {
    return;
  }
  if (thread.text != nullptr) {
    thread.text->is_awaited = false;
    if (wants_paths_) {
      thread.text->shown_result = record.remark.starts_with('<') ? record.remark : "";
    }
    if (creates_thread(record.call->role) && record.has_succeeded()) {
      thread.text->child = record.created_thread();
    }
  }
  thread.time = has_timestamps_ ? time : 0;
  queue_->push({Kind::exit_from_call, record.tid, thread.time, record.call, thread.text,
                record.result, record.error.empty() ? 0 : error_of(record)});
  thread.call = nullptr;
  thread.text = nullptr;
}

void Timeline::abandon(Progress& thread) {
  if (thread.text != nullptr) {
    thread.text->is_awaited = false;
    thread.text->awaits_stack = false;
    const Time time = std::max(thread.time, queue_->released_time());
    queue_->push({Kind::abandonment, thread.tid, time, thread.call, thread.text});
  }
  thread.call = nullptr;
  thread.text = nullptr;
}

void Timeline::supersede(std::int32_t leader, std::int32_t successor, Time time) {
  if (leader == successor) {
    return;
  }
  abandon(progress_of(leader));
  Progress progress = progress_of(successor);
  forget(successor);
  progress.tid = leader;
  time = std::max(time, progress.time);
  progress.earliest_return = time;
  progress_of(leader) = progress;
  queue_->push({.kind = Kind::superseded, .tid = leader, .time = time, .number = successor});
}

// -qqq leaves out "superseded by execve". What remains is one thread resuming another's execve.
void Timeline::infer_succession(const Record& record) {
  const Progress leader = progress_of(record.tid);
  if (leader.call == record.call) {
    return;
  }
  std::optional<std::int32_t> successor;
  for (const auto& [tid, thread] : threads_) {
    if (thread.call == record.call && std::exchange(successor, tid)) {
      return;
    }
  }
  if (successor) {
    supersede(record.tid, *successor, std::max({now_, leader.time, queue_->released_time()}));
  }
}

// An error that nothing will read is not looked up.
std::int32_t Timeline::error_of(const Record& record) {
  if (!probes_->needs(*record.call).error && !replaces_program(record.call->role)) {
    return Event::unknown_error;
  }
  std::string_view name = record.error;
  take(name, "ERRNO_");
  const std::int32_t number = take_id(name);
  return number != 0
             ? number
             : static_cast<std::int32_t>(find_linux_constant(name).value_or(Event::unknown_error));
}

void Timeline::note_missing_duration(const Record& record) {
  if (record.ending == Ending::returned && probes_->needs(*record.call).is_return_enabled) {
    is_duration_needed_ = false;
    context_.report.add_notice(Notice::of(
        Bearing::gap_in_call_times, "no-durations",
        "{}: line {}: the log does not say how long calls took, so most return at the time of "
        "their entry; record with `strace -T`",
        *record.input, record.line));
  }
}

void Timeline::report_loss(Loss kind, const Record& record, std::string_view cause) {
  context_.report.add_loss(kind, *record.input, fmt::format("line {}", record.line), cause);
}

}  // namespace dtq::strace
