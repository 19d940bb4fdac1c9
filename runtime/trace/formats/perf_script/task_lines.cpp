#include "runtime/trace/formats/perf_script/task_lines.h"

#include <cstddef>
#include <cstdint>
#include <optional>

#include "runtime/base/input/scanning.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/model/event_kinds.h"

namespace dtq::perf_script {
namespace {

using namespace kernel;

// "12", the separator, and "34".
std::optional<TaskId> parse_task(std::string_view text, std::string_view separator) {
  const auto pid = parse_as<std::int32_t>(take_until(text, separator));
  const auto tid = parse_as<std::int32_t>(text);
  return pid && tid && *pid >= unknown_id && *tid >= unknown_id ? std::optional(TaskId{*pid, *tid})
                                                                : std::nullopt;
}

// perf makes up records with the time 0 for the tasks that it finds at the start.
bool is_made_up(const SampleLine& line) {
  return line.has_time && line.event.time == 0;
}

// "(PID:TID):(PPID:PTID)"
bool take_fork_or_exit(const SampleLine& line, std::string_view text, EventKind kind,
                       EventWriter& writer) {
  if (!take(text, "(") || !take_suffix(text, ")")) {
    return false;
  }
  const std::optional<TaskId> task = parse_task(take_until(text, "):("), ":");
  const std::optional<TaskId> parent = parse_task(text, ":");
  if (!task || !parent) {
    return false;
  }
  Occurrence event = line.event;
  event.set_task(kind == task_forked ? *parent : *task);
  if (event.tid != line.event.tid) {
    event.task_name = {};
  }
  if (is_made_up(line)) {
    writer.mention(event.task());
    writer.mention(*task);
  } else if (kind == task_forked) {
    writer.add(kind, event, {task->pid, task->tid});
  } else {
    writer.add(kind, event);
  }
  return true;
}

// ": NAME:PID/TID" or " exec: NAME:PID/TID"
bool take_name(const SampleLine& line, std::string_view text, EventWriter& writer) {
  const bool is_exec = take(text, " exec");
  const std::size_t colon = text.rfind(':');
  const std::optional<TaskId> task = parse_task(text.substr(colon + 1), "/");
  text = text.substr(0, colon);
  if (!task || !take(text, ": ")) {
    return false;
  }
  Occurrence event = line.event;
  event.set_task(*task);
  event.task_name = text;
  if (is_made_up(line)) {
    writer.mention(*task);
  } else if (is_exec) {
    writer.add(task_executed, event);
  } else {
    writer.add(task_renamed, event, {task->pid, task->tid}, {{text_part, text}});
  }
  return true;
}

// " IN", " OUT" or " OUT preempt"
bool take_switch(const SampleLine& line, std::string_view text, EventWriter& writer) {
  take(text, "_CPU_WIDE");
  const std::string_view direction = take_word(text);
  if (is_made_up(line)) {
    writer.mention(line.event.task());
  } else if (direction == "IN") {
    writer.add(switched_in, line.event);
  } else if (direction == "OUT") {
    writer.add(switched_out, line.event,
               {take_word(text) == "preempt" ? departure_preempted : departure_asleep});
  }
  return direction == "IN" || direction == "OUT";
}

}  // namespace

bool take_task_line(const SampleLine& line, std::string_view record, EventWriter& writer) {
  if (take(record, "FORK")) {
    return take_fork_or_exit(line, record, task_forked, writer);
  }
  if (take(record, "EXIT")) {
    return take_fork_or_exit(line, record, task_exited, writer);
  }
  if (take(record, "COMM")) {
    return take_name(line, record, writer);
  }
  // Mappings and the rest are of use only for finding symbols, which perf has done.
  return !take(record, "SWITCH") || take_switch(line, record, writer);
}

}  // namespace dtq::perf_script
