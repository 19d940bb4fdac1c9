#include "runtime/trace/formats/strace/process_tracker.h"

#include <linux/prctl.h>
#include <linux/sched.h>

#include <algorithm>
#include <array>
#include <cstddef>

#include "runtime/base/input/cursor.h"
#include "runtime/base/input/scanning.h"
#include "runtime/trace/formats/strace/arguments.h"
#include "runtime/trace/formats/strace/frames.h"
#include "runtime/trace/formats/strace/scanning.h"
#include "runtime/trace/formats/strace/values.h"
#include "runtime/trace/model/event_kinds.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq::strace {
namespace {

// Nothing if strace has cut it before `enough` bytes.
std::optional<std::string> string_of(const Argument& argument, std::size_t enough = npos) {
  LoggedString string;
  std::string_view text = argument.text;
  if (!take_string(text, string) || (string.is_cut && string.bytes.size() < enough)) {
    return std::nullopt;
  }
  string.bytes.resize(until_nul(string.bytes).substr(0, enough).size());
  return std::move(string.bytes);
}

// Goes flag by flag, so that one from a newer kernel does not hide the rest.
Word clone_flags_in(std::string_view text) {
  if (const std::size_t label = text.find("flags="); label != npos) {
    text.remove_prefix(label);
    take_label(text);
  }
  text = take_value(text);
  Word flags = 0;
  while (!text.empty()) {
    std::string_view flag = take_until(text, "|");
    flags |= evaluate(take_while(flag, is_word_character)).value_or(0);
  }
  return flags;
}

// The log does not say who is in a process group, so a signal to one has no event.
void add_signal_sent(const LoggedCall& logged, EventBlock& events) {
  const Arguments arguments = logged.split();
  const auto id = [&](std::size_t index) {
    return static_cast<std::int32_t>(arguments[index].number().value_or(0));
  };
  const std::size_t first = logged.call->role == Role::tgkill ? 1 : 0;
  if (id(first) > 0 && id(first + 1) > 0) {
    events.add(logged.end.as(signal_sent),
               {logged.call->name == "tkill" ? unknown_id : id(0), id(first), id(first + 1)});
    add_stack(logged.stack, events);
  }
}

// What glibc, musl and Go begin with.
bool is_start_up_call(std::string_view name) {
  constexpr auto names = std::to_array<std::string_view>(
      {"brk", "arch_prctl", "set_thread_area", "set_tid_address", "sched_getaffinity"});
  return std::ranges::count(names, name) > 0;
}

}  // namespace

void ProcessTracker::start(const CapturePlan& plan) {
  are_names_to_explain_ = is_first_nameless_ = plan.reads_execname;
  are_ids_to_explain_ = plan.reads_ids;
  if (first_.is_from_file_name && are_ids_to_explain_) {
    context_.report.add_notice(Notice::remark(
        "pid-from-name", "{}: the pid, {}, is taken from the file's name", input_, first_.id));
  }
}

void ProcessTracker::finish(ProbeFilter& filter) {
  const auto is_enabled = [&](const char* name) {
    return filter[*context_.catalogue.find({"proc", "vmlinux", "", name})].is_enabled;
  };
  if (has_seen_exit_call_ && !has_seen_exit_ && (is_enabled("exit") || is_enabled("lwp-exit"))) {
    context_.report.add_notice(Notice::remark(
        "exits-missing",
        "{}: the log has no `+++ exited` lines, so proc:::exit and proc:::lwp-exit missed exits; "
        "record without -qq",
        input_));
  }
  // In a pid namespace, clone returns another id than the log gives the child.
  if (has_seen_stranger_ && (filter.plan().reads_ids || is_enabled("create")) &&
      std::ranges::any_of(births_, [](const auto& birth) { return !birth.second.has_appeared; })) {
    context_.report.add_notice(Notice::gap(
        "pid-namespace",
        "{}: children have other ids than their parents were given, as in a pid namespace, so they "
        "lack what they inherit; record with `strace --pidns-translation`",
        input_));
  }
  if (lacks_end()) {
    context_.report.add_notice(Notice::gap(
        "log-unfinished", "{}: the log ends while its command is still running", input_));
  }
}

void ProcessTracker::follow_opening(const Record& record) {
  explain_if_no_id(record.tid);
  const bool is_exec = record.is_call() && replaces_program(record.call->role);
  // A log that begins with the program's execve lacks a name for that one call only.
  if (is_first_nameless_ && record.tid == first_.id) {
    is_first_nameless_ = is_exec && !record.has_succeeded();
    if (!is_exec && record.leader.thread_name.empty()) {
      explain_unknown_name();
    }
  }
  if (record.kind != RecordKind::call || opening_ >= Opening::settled) {
    return;
  }
  if (opening_ == Opening::exec) {
    opening_ = is_start_up_call(record.call->name) ? Opening::whole_start : Opening::partial_start;
  } else if (is_exec) {
    opening_ = Opening::exec;
    command_ = record.tid;
    running_.insert(command_);
  } else {
    opening_ = Opening::settled;
  }
}

// Only if the log would have shown the end: -qq with -e trace= hides all exits, and -e signal=none
// hides that a child was killed.
bool ProcessTracker::lacks_end() const {
  const bool shows_ends =
      opening_ == Opening::whole_start || (opening_ == Opening::partial_start && has_seen_exit_);
  const bool is_explained = context_.stop.is_raised() ||
                            std::ranges::count(context_.report.losses(), Loss::input_truncated,
                                               &TraceReport::Entry::kind) > 0;
  return shows_ends && !is_explained &&
         (running_.contains(command_) || (has_seen_signal_ && !running_.empty()));
}

void ProcessTracker::named(const EventHeader& header, std::string_view name, EventBlock& events) {
  has_seen_name_ = true;
  std::string plain;
  append_unescaped(name, plain);
  add_name(header.as(task_found), plain, events);
}

void ProcessTracker::add_name(const EventHeader& header, std::optional<std::string_view> name,
                              EventBlock& events) {
  if (!name) {
    explain_unknown_name();
  }
  events.add(header);
  events.add_part({text_part, name.value_or("<unknown>")});
}

void ProcessTracker::exiting(const EventHeader& entry, const Call& call) {
  has_seen_exit_call_ = true;
  add_step({call.name == "exit_group" ? Step::exit_group : Step::exit_call, entry});
}

void ProcessTracker::exited(const EventHeader& header, int status) {
  has_seen_exit_ |= status == 0;
  add_step({Step::exit, header});
}

void ProcessTracker::returning(const LoggedCall& logged, EventBlock& events) {
  const Role role = logged.call->role;
  if (logged.error != 0) {
    return;
  }
  if (creates_thread(role) && logged.has_text && logged.child > 0 &&
      logged.child != logged.end.tid) {
    Step step = {Step::fork_entry, logged.entry, logged.child, clone_flags_in(logged.arguments),
                 logged.stack};
    add_step(step);
    step.kind = Step::fork_return;
    step.header = logged.end;
    --step.header.rank;
    add_step(std::move(step));
  } else if (replaces_program(role)) {
    const std::size_t index = role == Role::execveat ? 1 : 0;
    const std::string path = string_of(logged.split(index + 1)[index]).value_or("");
    const std::string_view name = name_of_program(path);
    add_name(logged.end.as(task_executed), name.empty() ? std::nullopt : std::optional(name),
             events);
    add_stack(logged.stack, events);
  } else if (role == Role::parent_id) {
    events.add(logged.end.as(task_found), {logged.result});
  } else if (role == Role::prctl && logged.split(1)[0].number() == PR_SET_NAME) {
    add_name(logged.end.as(task_found), string_of(logged.split(2)[1], max_task_name), events);
  } else if (role == Role::kill || role == Role::tgkill) {
    add_signal_sent(logged, events);
  }
}

void ProcessTracker::add_step(Step step) {
  const auto last_before = std::ranges::find_if(
      steps_.rbegin(), steps_.rend(),
      [&](const Step& other) { return other.header.key() <= step.header.key(); });
  steps_.insert(last_before.base(), std::move(step));
}

void ProcessTracker::settle(EventKey key, EventBlock& events) {
  for (; !steps_.empty() && steps_.front().header.key() <= key; steps_.pop_front()) {
    take_step(steps_.front(), events);
  }
}

// `is_known` if the child has been taken for a stranger, since the call kept the log waiting too
// long.
void ProcessTracker::announce(const Step& fork, EventHeader moment, bool is_known,
                              EventBlock& events) {
  moment.tid = fork.header.tid;
  events.add(moment.as(task_forked), {(fork.flags & CLONE_THREAD) != 0 ? own_process : fork.child,
                                      fork.child, fork.flags & CLONE_PARENT, is_known ? 1 : 0});
  add_stack(fork.stack, events);
}

void ProcessTracker::take_step(const Step& step, EventBlock& events) {
  const std::int32_t tid = step.header.tid;
  const auto life = lives_.find(tid);
  const std::int32_t pid = life != lives_.end() ? life->second.pid : tid;
  if (step.kind == Step::appearance) {
    admit(step.header, events);
  } else if (step.kind == Step::fork_entry) {
    births_.insert_or_assign(step.child,
                             Birth{step, (step.flags & CLONE_THREAD) != 0 ? pid : step.child});
    // If the log leaves out exits, the id's last owner is still here.
    if (const auto last = lives_.find(step.child);
        last != lives_.end() && last->second.start < step.header.key()) {
      lives_.erase(last);
    }
  } else if (step.kind == Step::fork_return) {
    Birth& birth = births_.try_emplace(step.child, Birth{step, step.child}).first->second;
    birth.has_returned = true;
    if (!birth.has_appeared) {
      announce(step, step.header, lives_.contains(step.child), events);
    }
    if (birth.has_appeared || lives_.contains(step.child)) {
      births_.erase(step.child);
    }
  } else {
    running_.erase(step.kind == Step::exit_group ? pid : tid);
    if (step.kind == Step::exit) {
      lives_.erase(tid);
    }
  }
}

void ProcessTracker::admit(const EventHeader& header, EventBlock& events) {
  const auto found = births_.find(header.tid);
  const bool is_stranger = found == births_.end() || found->second.has_appeared;
  EventHeader first = header.as(is_stranger ? task_found : task_started);
  first.pid = is_stranger ? process_of_stranger(header.tid) : found->second.pid;
  lives_[header.tid] = {first.pid, header.key()};
  if (!is_stranger) {
    if (first.pid == first.tid) {
      running_.insert(first.pid);
    }
    if (found->second.has_returned) {
      births_.erase(found);
    } else {
      found->second.has_appeared = true;
      announce(found->second.fork, header, false, events);
    }
    first.pid = unknown_id;
  }
  events.add(first);
}

// For a thread whose creation is not in the log.
std::int32_t ProcessTracker::process_of_stranger(std::int32_t tid) {
  explain_if_no_id(tid);
  if (tid == first_.id) {
    return tid;
  }
  const bool is_attached = first_.attached_threads > 1;
  first_.attached_threads -= is_attached ? 1 : 0;
  has_seen_stranger_ |= !is_attached;
  explain_ids(
      is_attached
          ? Notice::remark(
                "attached-threads",
                "the log does not show how thread {} began, so it is taken to be one of those "
                "that process {} had when strace attached",
                tid, first_.id)
          : Notice::remark(
                "unknown-threads",
                "the log does not show how thread {} began, so it and any like it count as "
                "processes of their own; trace from the start, and include %process "
                "in `-e trace=`",
                tid));
  if (!has_seen_name_) {
    explain_unknown_name();
  }
  return is_attached ? first_.id : tid;
}

void ProcessTracker::explain_unknown_name() {
  if (std::exchange(are_names_to_explain_, false)) {
    context_.report.add_notice(
        Notice::remark("names-missing",
                       "{}: the log does not name every thread, so execname is \"<unknown>\" for "
                       "some; record with "
                       "`strace -Y`, or from the start with %process included in `-e trace=`",
                       input_));
  }
}

void ProcessTracker::explain_if_no_id(std::int32_t tid) {
  if (tid == 0 && are_ids_to_explain_) {
    explain_ids(Notice::remark(
        "no-first-id",
        "the log does not give the first process's id, so its pid and tid are 0; record with "
        "`strace -f -o FILE`"));
  }
}

void ProcessTracker::explain_ids(const Notice& assumption) {
  if (std::exchange(are_ids_to_explain_, false)) {
    context_.report.add_notice(assumption.about(input_));
  }
}

}  // namespace dtq::strace
