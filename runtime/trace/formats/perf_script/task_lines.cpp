#include "runtime/trace/formats/perf_script/task_lines.h"

#include "runtime/trace/formats/kernel/scanning.h"

namespace dtq::perf_script {
namespace {

using namespace kernel;
using Type = TaskRecord::Type;

// "12", the separator, and "34".
std::optional<TaskId> parse_task(std::string_view text, std::string_view separator) {
  const auto pid = parse_as<std::int32_t>(take_until(text, separator));
  const auto tid = parse_as<std::int32_t>(text);
  return pid && tid && *pid >= unknown_id && *tid >= unknown_id ? std::optional(TaskId{*pid, *tid})
                                                                : std::nullopt;
}

// perf makes up records with the time 0 for the tasks that it finds at the start.
void add(const SampleLine& line, const Event& event, const TaskRecord& record, EventStore& store) {
  if (line.has_time && event.time == 0) {
    store.census().note_process(event.task);
    store.census().note_process(record.other);
  } else {
    store.add(event, record);
  }
}

// "(PID:TID):(PPID:PTID)"
bool take_fork_or_exit(const SampleLine& line, std::string_view text, Type type,
                       EventStore& store) {
  if (!take(text, "(") || !take_suffix(text, ")")) {
    return false;
  }
  const std::optional<TaskId> task = parse_task(take_until(text, "):("), ":");
  const std::optional<TaskId> parent = parse_task(text, ":");
  if (!task || !parent) {
    return false;
  }
  Event event = line.event;
  event.task = type == Type::forked ? *parent : *task;
  if (event.task.tid != line.event.task.tid) {
    event.task_name = {};
  }
  add(line, event, {type, *task}, store);
  return true;
}

// ": NAME:PID/TID" or " exec: NAME:PID/TID"
bool take_name(const SampleLine& line, std::string_view text, EventStore& store) {
  const bool is_exec = take(text, " exec");
  const std::size_t colon = text.rfind(':');
  const std::optional<TaskId> task = parse_task(text.substr(colon + 1), "/");
  text = text.substr(0, colon);
  if (!task || !take(text, ": ")) {
    return false;
  }
  Event event = line.event;
  event.task = *task;
  event.task_name = text;
  add(line, event, {is_exec ? Type::executed : Type::named}, store);
  return true;
}

// " IN", " OUT" or " OUT preempt"
bool take_switch(const SampleLine& line, std::string_view text, EventStore& store) {
  store.facts().is_system_wide |= take(text, "_CPU_WIDE");
  const std::string_view direction = take_word(text);
  if (direction == "IN") {
    add(line, line.event, {Type::switched_in}, store);
  } else if (direction == "OUT") {
    add(line, line.event, {take_word(text) == "preempt" ? Type::preempted : Type::slept}, store);
  }
  return direction == "IN" || direction == "OUT";
}

}  // namespace

bool take_task_line(const SampleLine& line, std::string_view record, EventStore& store) {
  if (take(record, "FORK")) {
    return take_fork_or_exit(line, record, Type::forked, store);
  }
  if (take(record, "EXIT")) {
    return take_fork_or_exit(line, record, Type::exited, store);
  }
  if (take(record, "COMM")) {
    return take_name(line, record, store);
  }
  // Mappings and the rest are of use only for finding symbols, which perf has done.
  return !take(record, "SWITCH") || take_switch(line, record, store);
}

}  // namespace dtq::perf_script
