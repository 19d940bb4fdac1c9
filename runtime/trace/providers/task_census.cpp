#include "runtime/trace/providers/task_census.h"

#include <optional>

#include "runtime/trace/model/event_kinds.h"

namespace dtq {
namespace {

struct MentionNames {
  std::string_view event;
  std::string_view tid;
  std::string_view name;
};

constexpr std::array<MentionNames, 10> mention_names = {{
    {"sched_switch", "prev_pid", "prev_comm"},
    {"sched_switch", "next_pid", "next_comm"},
    {"sched_waking", "pid", "comm"},
    {"sched_wakeup", "pid", "comm"},
    {"sched_wakeup_new", "pid", "comm"},
    {"sched_process_fork", "parent_pid", "parent_comm"},
    {"sched_prepare_exec", "pid", "comm"},
    {"sched_process_exit", "pid", "comm"},
    {"signal_generate", "pid", "comm"},
    {"task_rename", "pid", "oldcomm"},
}};

}  // namespace

std::vector<Mention> mentions_in(const TracepointFormat& format) {
  std::vector<Mention> mentions;
  for (const MentionNames& names : mention_names) {
    if (format.name != names.event) {
      continue;
    }
    const PayloadField* name = format.find(names.name);
    if (format.has_integers({names.tid}) && name != nullptr && name->is_text()) {
      mentions.push_back({*format.find(names.tid), *name});
    }
  }
  return mentions;
}

TaskCensus::Entry& TaskCensus::entry_of(std::uint32_t tid) {
  std::unique_ptr<Page>& page = pages_[tid / page_size];
  if (!page) {
    page = std::make_unique<Page>();
  }
  return (*page)[tid % page_size];
}

TaskCensus::Entry TaskCensus::find(std::uint32_t tid) const {
  const auto found = pages_.find(tid / page_size);
  return found == pages_.end() ? Entry() : (*found->second)[tid % page_size];
}

void TaskCensus::note(const Event& event, std::span<const Mention> mentions) {
  const EventHeader& header = event.header;
  note_process(header.task());
  if (header.kind == task_found) {
    note_name(header.tid, event.text(name_part));
  } else if (header.kind == task_forked) {
    note_process({event.id(0), event.id(1)});
  }
  const std::string_view payload = mentions.empty() ? "" : event.text(payload_part);
  for (const auto& [tid_field, name_field] : mentions) {
    const auto tid = static_cast<std::int32_t>(tid_field.number(payload));
    if (const std::optional<std::string_view> name = name_field.text(payload)) {
      note_name(tid, *name);
    }
    if (header.tid == running_task && mentions.size() == 2) {
      running_.try_emplace(header.cpu, tid);
    }
  }
}

void TaskCensus::note_process(TaskId task) {
  if (task.pid != unknown_id && task.tid > 0) {
    std::int32_t& pid = entry_of(task.tid).pid;
    pid = pid == unknown_id ? task.pid : pid;
  }
}

void TaskCensus::note_name(std::int32_t tid, std::string_view name) {
  StringId& first = entry_of(tid).name;
  first = first == null_string ? names_.pin(name) : first;
}

std::int32_t TaskCensus::process_of(std::int32_t tid) const {
  return find(tid).pid;
}

std::string_view TaskCensus::first_name_of(std::int32_t tid) const {
  return names_[find(tid).name];
}

std::int32_t TaskCensus::first_running_on(std::int32_t cpu) const {
  const auto found = running_.find(cpu);
  return found == running_.end() ? unknown_id : found->second;
}

}  // namespace dtq
