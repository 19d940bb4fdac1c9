#include "runtime/trace/providers/task_events.h"

#include <sys/wait.h>

#include <csignal>
#include <string>
#include <string_view>

#include "runtime/trace/model/event_kinds.h"

namespace dtq {
namespace {

std::optional<std::int32_t> find_id(const Event& event, std::size_t word) {
  return event.find_word(word) ? std::optional(event.id(word)) : std::nullopt;
}

int reason_of(int status) {
  if (WIFSIGNALED(status)) {
    return WCOREDUMP(status) ? CLD_DUMPED : CLD_KILLED;
  }
  return CLD_EXITED;
}

void skip_stop(const Moment& moment, Time stopped_at, Time cpu_time) {
  if (moment.thread.cpu_clock.is_kept()) {
    moment.thread.cpu_clock.stop(stopped_at);
    moment.thread.cpu_clock.catch_up(cpu_time);
    moment.thread.cpu_clock.start(moment.time);
  }
}

}  // namespace

TaskEvents::TaskEvents(const Contents& contents, TaskTracker& tracker,
                       const TaskTracepoints& tracepoints, symbols::Symbolizer& symbolizer)
    : contents_(&contents),
      tracker_(&tracker),
      tracepoints_(&tracepoints),
      symbolizer_(&symbolizer) {
  if (!contents.info.is_live) {
    symbolizer.set_kernel({contents.kernel_build_id, contents.kernel_release});
  }
}

bool TaskEvents::fire_without_thread(const Event& event, Time time) {
  switch (event.header.kind) {
    case code_mapped:
      map(event, time);
      return true;
    case kernel_code_made:
      symbolizer_->add_kernel_function(event.word(0), event.word(1), event.text());
      return true;
    case task_renamed:
      // Threads can name each other.
      tracker_->named(tracker_->moment(time, {event.id(0), event.id(1)}, event.header.cpu),
                      event.text());
      if (event.word(2) != 0) {
        begin_program(event.id(0), time);
        executing_.insert(event.id(0));
      }
      return true;
    case task_executed:
      tracker_->claim_first_tid(event.header.pid, time);
      return false;
    default:
      return event.header.kind == task_mentioned;
  }
}

void TaskEvents::fire(const Event& event, const Moment& moment) {
  TaskProbes& probes = tracker_->probes();
  switch (event.header.kind) {
    case task_found:
      if (event.find_word(0)) {
        tracker_->found(moment, event.id(0));
      }
      if (const std::optional<std::string_view> name = event.part(text_part)) {
        tracker_->named(moment, *name);
      }
      break;
    case task_forked:
      return fork(event, moment);
    case task_started:
      return tracker_->started(moment);
    case task_executed:
      return execute(event, moment);
    case task_superseded:
      return tracker_->superseded(moment, event.id(0));
    case task_exited:
      return exit(event, moment);
    case signal_sent:
      return probes.fire(TaskProbe::signal_send, moment,
                         {subject_at(event, 0, false), event.word(2)});
    case signal_handled:
      return probes.fire(TaskProbe::signal_handle, moment, {.number = event.word(0)});
    case switched_out:
      if (!tracepoints_->tells_switches()) {
        tracker_->switched_out(
            moment, static_cast<Departure>(event.word(0)), find_id(event, 1),
            event.find_word(3) ? std::optional(subject_at(event, 2, true)) : std::nullopt);
      }
      break;
    case switched_in:
      if (!tracepoints_->tells_switches()) {
        tracker_->switched_in(moment, find_id(event, 0));
      }
      break;
    case stop_ended:
      return skip_stop(moment, event.word(0), event.word(1));
    case task_woken:
      return probes.fire(TaskProbe::wakeup, moment, {subject_at(event, 0, true)});
    case task_enqueued:
      return tracker_->enqueued_unless_running(moment, subject_at(event, 0, true), event.id(3));
    default:
      break;
  }
}

// The thread whose pid and tid, and perhaps priority, begin at that word.
Subject TaskEvents::subject_at(const Event& event, std::size_t word, bool has_priority) {
  // A task outside dtq's pid namespace, named as it is when it wakes a traced thread.
  constexpr Subject outsider = {
      .tid = unknown_id, .pid = unknown_id, .ppid = unknown_id, .name = ":-1"};
  const std::int32_t tid = event.id(word + 1);
  Subject subject = tid == unknown_id ? outsider : tracker_->subject(tid, event.part(text_part));
  if (!subject.pid && event.id(word) != unknown_id) {
    subject.pid = event.id(word);
  }
  subject.priority = has_priority ? find_id(event, word + 2) : std::nullopt;
  return subject;
}

// The kernel itself is "[kernel.kallsyms]_text", with that symbol's address as its offset. Only the
// vDSO of a 32-bit process lies below 4 GB.
void TaskEvents::map(const Event& event, Time time) {
  constexpr std::string_view kernel = "[kernel.kallsyms]";
  const auto word = [&](std::size_t index) {
    return static_cast<std::uint64_t>(event.word(index));
  };
  const symbols::Mapping mapping = {
      word(0), word(1), word(2), std::string(event.text()), std::string(event.text(build_id_part)),
      word(4)};
  if (!event.header.has(in_kernel_mode)) {
    if (mapping.path == "[vdso]" && mapping.start >> 32 == 0 && !contents_->info.is_live) {
      narrow_.insert(event.header.pid);
    }
    if (contents_->wants_code) {
      symbolizer_->map(event.header.pid, time, mapping);
    }
  } else if (mapping.path.starts_with(kernel)) {
    const std::string& listed = contents_->kernel_build_id;
    symbolizer_->set_kernel({listed.empty() ? mapping.build_id : listed, contents_->kernel_release,
                             mapping.path.substr(kernel.size()), mapping.offset});
  } else if (mapping.path != "__entry_SYSCALL_64_trampoline") {
    symbolizer_->map_kernel_module(mapping);
  }
}

void TaskEvents::fork(const Event& event, const Moment& moment) {
  const TaskId child = {event.id(0), event.id(1)};
  if (child.pid == child.tid) {
    narrow_.erase(child.pid);
    executing_.erase(child.pid);
    if (is_narrow(moment.thread.pid)) {
      narrow_.insert(child.pid);
    }
    if (contents_->wants_code) {
      symbolizer_->fork(moment.thread.pid, child.pid, moment.time);
    }
  }
  tracker_->forked(moment, child, event.word(2) != 0, event.word(3) != 0);
}

void TaskEvents::begin_program(std::int32_t pid, Time time) {
  narrow_.erase(pid);
  if (contents_->wants_code) {
    symbolizer_->exec(pid, time);
  }
}

void TaskEvents::execute(const Event& event, const Moment& moment) {
  if (executing_.erase(moment.thread.pid) == 0) {
    begin_program(moment.thread.pid, moment.time);
  }
  if (const std::optional<std::string_view> name = event.part(text_part)) {
    tracker_->named(moment, *name);
  }
  if (!tracepoints_->tells_execs()) {
    tracker_->exec_ended(moment);
  }
}

// The target's mappings are kept to the end, for `%A`.
void TaskEvents::exit(const Event& event, const Moment& moment) {
  const std::int32_t pid = moment.thread.pid;
  const std::optional<std::int32_t> status = find_id(event, 0);
  if (!tracker_->exited(moment, status ? std::optional(reason_of(*status)) : std::nullopt)) {
    return;
  }
  if (pid == contents_->info.target_pid) {
    target_status_ = target_status_ ? target_status_ : status;
  } else if (contents_->wants_code) {
    symbolizer_->exit(pid, moment.time);
  }
}

}  // namespace dtq
