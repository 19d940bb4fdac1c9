#include "runtime/trace/formats/strace/process_tracker.h"

#include <fmt/core.h>
#include <linux/prctl.h>
#include <linux/sched.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <utility>

#include "runtime/trace/formats/strace/arguments.h"
#include "runtime/trace/formats/strace/scanning.h"
#include "runtime/trace/formats/strace/values.h"

namespace dtq::strace {
namespace {

constexpr std::size_t max_name_length = 15;

Arguments arguments_of(const Event& event) {
  return split_arguments(event.call->role, event.text->arguments, event.text->is_complete);
}

std::optional<LoggedString> string_of(const Argument& argument) {
  LoggedString string;
  std::string_view text = argument.text;
  return take_string(text, string) ? std::optional(std::move(string)) : std::nullopt;
}

std::optional<std::string> program_of(const Event& event) {
  const std::optional<LoggedString> path =
      string_of(arguments_of(event)[event.call->role == Role::execveat ? 1 : 0]);
  return path && !path->is_cut ? std::optional(path->bytes) : std::nullopt;
}

// Goes flag by flag, so that one from a newer kernel does not hide the rest.
Word clone_flags_of(const Event& event) {
  if (event.call->role == Role::fork) {
    return 0;
  }
  std::string_view text = event.text->arguments;
  if (const std::size_t label = text.find("flags="); label != npos) {
    text.remove_prefix(label);
    take_label(text);
  }
  text = take_value(text);
  Word flags = 0;
  do {
    flags |= evaluate(take_while(text, is_word_character)).value_or(0);
    take_while(text, [](char c) { return c != '|'; });
  } while (take(text, "|"));
  return flags;
}

// What glibc, musl and Go begin with.
bool is_start_up_call(std::string_view name) {
  constexpr auto names = std::to_array<std::string_view>(
      {"brk", "arch_prctl", "set_thread_area", "set_tid_address", "sched_getaffinity"});
  return std::ranges::count(names, name) > 0;
}

}  // namespace

ProcessTracker::ProcessTracker(std::string input, FirstThread first, StackColumn& stacks,
                               const SourceContext& context)
    : input_(std::move(input)),
      first_(first),
      context_(context),
      stacks_(&stacks),
      proc_(context.catalogue, stacks.context()),
      unknown_name_(context.strings.pin("<unknown>")) {
  using enum ProcProvider::Event;
  proc_.offer({create, lwp_create, start, lwp_start, exec, exec_success, exec_failure, lwp_exit,
               exit, signal_send, signal_handle});
}

void ProcessTracker::start(ProbeFilter& filter) {
  filter_ = &filter;
  proc_.start(filter);
  name_to_explain_ = filter.plan().reads_execname ? unknown_name_ : null_string;
  are_ids_to_explain_ = filter.plan().reads_ids;
  if (first_.is_from_file_name && are_ids_to_explain_) {
    context_.report.add_notice(Notice::remark(
        "pid-from-name", "{}: the pid, {}, is taken from the file's name", input_, first_.id));
  }
}

void ProcessTracker::finish() {
  const auto is_enabled = [&](const char* name) {
    return (*filter_)[*context_.catalogue.find({"proc", "vmlinux", "", name})].is_enabled;
  };
  if (has_seen_exit_call_ && !has_seen_exit_ && (is_enabled("exit") || is_enabled("lwp-exit"))) {
    context_.report.add_notice(Notice::remark(
        "exits-missing",
        "{}: the log has no `+++ exited` lines, so proc:::exit and proc:::lwp-exit missed exits; "
        "record without -qq",
        input_));
  }
  if (has_seen_stranger_ && (filter_->plan().reads_ids || is_enabled("create"))) {
    explain_strangers();
  }
  if (lacks_end()) {
    context_.report.add_notice(Notice::gap(
        "log-unfinished", "{}: the log ends while its command is still running", input_));
  }
}

// In a pid namespace, clone returns another id than the log gives the child.
void ProcessTracker::explain_strangers() {
  if (std::ranges::any_of(births_, [](const auto& birth) { return !birth.second.has_appeared; })) {
    context_.report.add_notice(Notice::gap(
        "pid-namespace",
        "{}: children have other ids than their parents were given, as in a pid namespace, so they "
        "lack what they inherit; record with `strace --pidns-translation`",
        input_));
  }
}

void ProcessTracker::follow_opening(const Event& event) {
  if (event.kind != Event::Kind::entry) {
    return;
  }
  if (opening_ == Opening::exec) {
    opening_ = is_start_up_call(event.call->name) ? Opening::whole_start : Opening::partial_start;
  } else if (replaces_program(event.call->role)) {
    opening_ = Opening::exec;
    command_ = event.tid;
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

Thread& ProcessTracker::admit(const Event& event, Batch& batch) {
  const auto found = births_.find(event.tid);
  if (found == births_.end() || found->second.has_appeared) {
    return admit_stranger(event, batch);
  }
  const Birth birth = found->second;
  if (birth.has_returned) {
    births_.erase(found);
  } else {
    found->second.has_appeared = true;
    stacks_->use(birth.stack);
    announce(event.tid, birth, event.time, batch);
  }
  Thread& thread = threads_.add(event.tid, birth.pid, birth.execname, batch, event.time);
  thread.ppid = birth.ppid;
  if (thread.tid == thread.pid) {
    running_.insert(thread.pid);
  }
  stacks_->use({});
  proc_.started(moment(event.time, thread), batch);
  return thread;
}

// A thread whose creation is not in the log.
Thread& ProcessTracker::admit_stranger(const Event& event, Batch& batch) {
  std::int32_t pid = event.tid;
  has_seen_stranger_ |= event.tid != first_.id && first_.attached_threads <= 1;
  if (event.tid == 0) {
    explain_ids(Notice::remark(
        "no-first-id",
        "the log does not give the first process's id, so its pid and tid are 0; record with "
        "`strace -f -o FILE`"));
  } else if (event.tid != first_.id && first_.attached_threads > 1) {
    --first_.attached_threads;
    pid = first_.id;
    explain_ids(Notice::remark(
        "attached-threads",
        "the log does not show how thread {} began, so it is taken to be one of those "
        "that process {} had when strace attached",
        event.tid, pid));
  } else if (event.tid != first_.id) {
    explain_ids(
        Notice::remark("unknown-threads",
                       "the log does not show how thread {} began, so it and any like it count as "
                       "processes of their own; trace from the start, and include %process "
                       "in `-e trace=`",
                       event.tid));
  }
  return threads_.add(event.tid, pid, unknown_name_, batch, event.time);
}

void ProcessTracker::entered(const Event& event, Thread& thread, Batch& batch) {
  const Role role = event.call->role;
  if (creates_thread(role) && event.text->child > 0 && event.text->child != thread.tid) {
    // If the log leaves out exits, the id's last owner is still here.
    threads_.retire(event.text->child, batch, event.time);
    expect_child(event, thread);
  } else if (replaces_program(role)) {
    proc_.exec_began(moment(event.time, thread), program_of(event), batch);
  } else if (role == Role::exit) {
    has_seen_exit_call_ = true;
    if (event.call->name == "exit_group" || thread.tid == thread.pid) {
      running_.erase(thread.pid);
    }
  }
}

void ProcessTracker::returning(const Event& event, Thread& thread, Batch& batch) {
  const Role role = event.call->role;
  if (replaces_program(role)) {
    exec_returned(event, thread, batch);
  } else if (role == Role::parent_id && event.number == 0 && !thread.ppid) {
    thread.ppid = static_cast<std::int32_t>(event.result);
  }
  if (event.number != 0 || event.text == nullptr) {
    return;
  }
  if (creates_thread(role) && event.text->child > 0) {
    fork_returned(event, thread, batch);
  } else if (role == Role::prctl) {
    prctl_returned(event, thread);
  } else if (role == Role::kill || role == Role::tgkill) {
    kill_returned(event, thread, batch);
  }
}

ProcessTracker::Birth& ProcessTracker::expect_child(const Event& event, const Thread& creator) {
  const Word flags = clone_flags_of(event);
  const std::int32_t child = event.text->child;
  const bool is_sibling = (flags & (CLONE_THREAD | CLONE_PARENT)) != 0;
  return births_[child] = {.creator = creator.tid,
                           .pid = (flags & CLONE_THREAD) != 0 ? creator.pid : child,
                           .ppid = is_sibling ? creator.ppid : creator.pid,
                           .execname = creator.execname,
                           .stack = event.text->stack};
}

void ProcessTracker::announce(std::int32_t child, const Birth& birth, Time time, Batch& batch) {
  if (const Thread* creator = threads_.find(birth.creator)) {
    proc_.forked(moment(time, *creator),
                 {child, birth.pid, birth.ppid, context_.strings[birth.execname]}, batch);
  }
}

void ProcessTracker::fork_returned(const Event& event, const Thread& thread, Batch& batch) {
  const std::int32_t child = event.text->child;
  // The child is unexpected if the call's entry could not wait for its result.
  const auto found = births_.find(child);
  Birth& birth = found != births_.end() ? found->second : expect_child(event, thread);
  if (!birth.has_appeared) {
    announce(child, birth, event.time, batch);
  }
  birth.has_returned = true;
  if (birth.has_appeared || threads_.find(child) != nullptr) {
    births_.erase(child);
  }
}

void ProcessTracker::exec_returned(const Event& event, Thread& thread, Batch& batch) {
  if (event.number != 0) {
    proc_.exec_failed(moment(event.time, thread), event.number, batch);
    return;
  }
  const std::string path = event.text != nullptr ? program_of(event).value_or("") : "";
  const std::string name = path.substr(path.rfind('/') + 1, max_name_length);
  thread.execname = name.empty() ? unknown_name_ : context_.strings.pin(name);
  proc_.exec_succeeded(moment(event.time, thread), batch);
}

void ProcessTracker::prctl_returned(const Event& event, Thread& thread) {
  const Arguments arguments = arguments_of(event);
  if (arguments[0].number() != PR_SET_NAME) {
    return;
  }
  const std::optional<LoggedString> name = string_of(arguments[1]);
  if (name && (!name->is_cut || name->bytes.size() >= max_name_length)) {
    const std::size_t length = std::min(name->bytes.find('\0'), max_name_length);
    thread.execname = context_.strings.pin(name->bytes.substr(0, length));
  } else {
    thread.execname = unknown_name_;
  }
}

// The log does not say who is in a process group, so a signal to one has no probe.
void ProcessTracker::kill_returned(const Event& event, const Thread& thread, Batch& batch) {
  const Arguments arguments = arguments_of(event);
  const std::size_t first = event.call->role == Role::tgkill ? 1 : 0;
  const auto tid = static_cast<std::int32_t>(arguments[first].number().value_or(0));
  const auto signal = static_cast<int>(arguments[first + 1].number().value_or(0));
  if (tid <= 0 || signal <= 0) {
    return;
  }
  Subject receiver = {.tid = tid};
  if (const Thread* known = threads_.find(tid)) {
    receiver = Subject::of(*known, context_.strings);
  } else if (event.call->name != "tkill") {
    receiver.pid = static_cast<std::int32_t>(arguments[0].number().value_or(tid));
  }
  proc_.signal_sent(moment(event.time, thread), receiver, signal, batch);
}

void ProcessTracker::signalled(const Event& event, const Thread& thread, Batch& batch) {
  has_seen_signal_ = true;
  proc_.signal_handled(moment(event.time, thread), event.number, batch);
}

// Linux reports the exit of a process's first thread after those of all its others.
void ProcessTracker::exited(const Event& event, const Thread& thread, Batch& batch) {
  has_seen_exit_ = has_seen_exit_ || event.number == CLD_EXITED;
  proc_.thread_exited(moment(event.time, thread), batch);
  if (thread.tid == thread.pid) {
    proc_.process_exited(moment(event.time, thread), event.number, batch);
    running_.erase(thread.pid);
  }
  threads_.retire(event.tid, batch, event.time);
}

void ProcessTracker::superseded(const Event& event, const Thread& leader, Batch& batch) {
  if (Thread* successor = threads_.find(event.number)) {
    proc_.thread_exited(moment(event.time, leader), batch);
    successor->pid = leader.pid;
    threads_.renumber(*successor, event.tid, batch, event.time);
  }
}

// A log that begins with the program's execve lacks a name for that one call only.
void ProcessTracker::explain_unknown_name(const Event& event) {
  const bool is_first_exec =
      event.tid == first_.id && event.call != nullptr && replaces_program(event.call->role);
  if (is_first_exec || event.kind == Event::Kind::named) {
    return;
  }
  name_to_explain_ = null_string;
  context_.report.add_notice(Notice::remark(
      "names-missing",
      "{}: the log does not name every thread, so execname is \"<unknown>\" for some; record with "
      "`strace -Y`, or from the start with %process included in `-e trace=`",
      input_));
}

void ProcessTracker::explain_ids(const Notice& assumption) {
  if (std::exchange(are_ids_to_explain_, false)) {
    context_.report.add_notice(assumption.about(input_));
  }
}

}  // namespace dtq::strace
