#include "runtime/trace/providers/task_finder.h"

#include <array>
#include <optional>
#include <utility>

#include "runtime/base/look_up.h"
#include "runtime/trace/model/event_kinds.h"

namespace dtq {

TaskFacts TaskFinder::refresh(const TracepointChoice& choice) {
  mentions_.clear();
  for (const EventType& type : contents_->types) {
    mentions_.push_back(type.feeds_providers ? mentions_in(type.format) : std::vector<Mention>());
  }
  const bool has_renames = choice.find("task", "task_rename") != nullptr;
  naming_exec_ = has_renames ? nullptr : choice.find("sched", "sched_process_exec");
  has_better_names_ =
      has_renames || naming_exec_ != nullptr || choice.find("sched", "sched_switch") != nullptr;
  TaskFacts told = contents_->tasks;
  told.names = !has_renames;
  return told;
}

std::span<const Mention> TaskFinder::mentions_of(const Event& event) const {
  const bool has_any = event.header.kind == tracepoint_hit && !event.header.has(lacks_fields);
  return has_any ? mentions_[event.header.number] : std::span<const Mention>();
}

void TaskFinder::learn(bool& fact) {
  contents_->version += std::exchange(fact, true) ? 0 : 1;
}

void TaskFinder::survey(const Event& event) {
  static constexpr auto facts = std::to_array<std::pair<EventKind, bool TaskFacts::*>>({
      {task_forked, &TaskFacts::forks},
      {task_executed, &TaskFacts::execs},
      {task_exited, &TaskFacts::exits},
      {switched_out, &TaskFacts::switches_out},
      {switched_in, &TaskFacts::switches_in},
  });
  census_.note(event, mentions_of(event));
  if (const auto fact = look_up(facts, event.header.kind)) {
    learn(contents_->tasks.**fact);
  }
  if (event.header.cpu != unknown_cpu) {
    learn(contents_->has_cpu);
  }
  event.for_each_part([&](const Part& part) {
    if (part.kind == kernel_frames_part || part.kind == user_frames_part) {
      learn(part.kind == kernel_frames_part ? contents_->has_stacks : contents_->has_user_stacks);
    }
  });
}

Moment TaskFinder::meet(Time time, TaskId task, std::int32_t cpu, bool needs_pid) {
  const Moment moment = tracker_->moment(time, task, cpu);
  if (moment.thread.pid != unknown_id || task.tid <= 0) [[likely]] {
    return moment;
  }
  task.pid = census_.process_of(task.tid);
  if (task.pid == unknown_id && needs_pid) {
    task.pid = task.tid;
    has_guessed_pid_ = true;
  }
  return tracker_->moment(time, task, cpu);
}

// Events without a tid share one thread, which takes the name that each gives.
void TaskFinder::rename(const Moment& moment, std::string_view name) {
  if (!name.empty() && moment.thread.tid != 0 && (*strings_)[moment.thread.execname] != name) {
    tracker_->named(moment, name);
  }
}

Moment TaskFinder::find_own(const Event& event, Time time, TaskId task) {
  const std::int32_t cpu = event.header.cpu;
  if (task.tid == running_task) {
    const auto found = running_.find(cpu);
    task.tid = found != running_.end() ? found->second : census_.first_running_on(cpu);
  }
  const Moment moment = meet(time, task, cpu, true);
  if (event.header.has(has_exact_name) || !has_better_names_) {
    rename(moment, event.text(name_part));
  }
  // The tracker calls a task ":TID" until it is named.
  if ((*strings_)[moment.thread.execname].starts_with(':')) [[unlikely]] {
    std::string_view name = census_.first_name_of(task.tid);
    name = name.empty() ? event.text(name_part) : name;
    if (!name.empty()) {
      tracker_->mentioned(moment, name);
    }
  }
  return moment;
}

// It first learns what a tracepoint's fields say of its own task and of others.
Moment TaskFinder::find(const Event& event, Time time) {
  const EventHeader& header = event.header;
  const std::span<const Mention> mentions = mentions_of(event);
  const bool is_naming_exec = header.kind == tracepoint_hit && !header.has(has_exact_name) &&
                              !header.has(lacks_fields) &&
                              &contents_->types[header.number].format == naming_exec_;
  const std::string_view payload =
      mentions.empty() && !is_naming_exec ? "" : event.text(payload_part);
  const bool is_switch = mentions.size() == 2;
  TaskId task = header.task();
  if (is_switch && task.tid == running_task && header.cpu != unknown_cpu) {
    task.tid = static_cast<std::int32_t>(mentions[0].tid.number(payload));
    running_[header.cpu] = static_cast<std::int32_t>(mentions[1].tid.number(payload));
  }
  const Moment moment = find_own(event, time, task);
  for (const Mention& mention : mentions) {
    // A task that arrives on a CPU fires probes of its own, and so needs a pid.
    const bool needs_pid = is_switch && contents_->tasks.is_system_wide;
    if (const auto tid = static_cast<std::int32_t>(mention.tid.number(payload)); tid > 0) {
      rename(meet(time, {unknown_id, tid}, header.cpu, needs_pid),
             mention.name.text(payload).value_or(""));
    }
  }
  const PayloadField* field = is_naming_exec ? naming_exec_->find("filename") : nullptr;
  if (const auto path = field != nullptr ? field->text(payload) : std::nullopt) {
    tracker_->named(moment, name_of_program(*path));
  }
  return moment;
}

}  // namespace dtq
