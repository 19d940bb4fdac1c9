#include "runtime/trace/formats/kernel/task_finder.h"

namespace dtq::kernel {
namespace {

// The kernel names a task after the last part of its program's path.
std::string_view name_of_program(std::string_view path) {
  constexpr std::size_t max_length = 15;
  return path.substr(path.rfind('/') + 1).substr(0, max_length);
}

}  // namespace

std::int32_t TaskFinder::running_on(std::optional<std::int32_t> cpu) const {
  if (!cpu) {
    return unknown_id;
  }
  const auto found = running_.find(*cpu);
  return found != running_.end() ? found->second : census_->first_running_on(*cpu);
}

Moment TaskFinder::meet(const Event& event, TaskId task, bool needs_pid, Batch& batch) {
  const Moment moment = tracker_->moment(event.time, task, event.cpu, batch);
  if (moment.thread.pid != unknown_id || task.tid <= 0) [[likely]] {
    return moment;
  }
  task.pid = census_->process_of(task.tid);
  if (task.pid == unknown_id && needs_pid) {
    task.pid = task.tid;
    has_guessed_pid_ = true;
  }
  return tracker_->moment(event.time, task, event.cpu, batch);
}

// Events without a tid share one thread, which takes the name that each gives.
void TaskFinder::rename(const Moment& moment, std::string_view name) {
  if (!name.empty() && moment.thread.tid != 0 && (*strings_)[moment.thread.execname] != name) {
    tracker_->named(moment, name);
  }
}

Moment TaskFinder::find(const Event& event, Batch& batch) {
  TaskId task = event.task;
  if (task.tid == running_task) {
    task.tid = running_on(event.cpu);
  }
  const Moment moment = meet(event, task, true, batch);
  if (event.has_exact_name ||
      !(evidence_.has_renames || evidence_.has_execs || evidence_.has_switches)) {
    rename(moment, event.task_name);
  }
  // The tracker calls a task ":TID" until it is named.
  if ((*strings_)[moment.thread.execname].starts_with(':')) [[unlikely]] {
    const std::string_view first = census_->first_name_of(task.tid);
    if (!first.empty() || !event.task_name.empty()) {
      tracker_->mentioned(moment, first.empty() ? event.task_name : first);
    }
  }
  return moment;
}

Moment TaskFinder::find(const Event& event, const Kind& kind, std::string_view payload,
                        Batch& batch) {
  const bool is_switch = kind.mentions.size() == 2;
  const auto tid_of = [&](const Mention& mention) {
    return static_cast<std::int32_t>(*mention.tid.integer(payload));
  };
  Event own = event;
  if (is_switch && event.task.tid == running_task && event.cpu) {
    own.task.tid = tid_of(kind.mentions[0]);
    running_[*event.cpu] = tid_of(kind.mentions[1]);
  }
  const Moment moment = find(own, batch);
  for (const Mention& mention : kind.mentions) {
    // A task that arrives on a CPU fires probes of its own, and so needs a pid.
    const bool needs_pid = is_switch && evidence_.is_system_wide;
    if (const std::int32_t tid = tid_of(mention); tid > 0) {
      rename(meet(event, {unknown_id, tid}, needs_pid, batch),
             mention.name.text(payload).value_or(""));
    }
  }
  if (kind.format.name == "sched_process_exec" && !evidence_.has_renames && !event.has_exact_name) {
    const PayloadField* path = kind.format.find("filename");
    if (const auto text = path != nullptr ? path->text(payload) : std::nullopt) {
      tracker_->named(moment, name_of_program(*text));
    }
  }
  return moment;
}

}  // namespace dtq::kernel
