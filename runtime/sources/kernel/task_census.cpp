#include "runtime/sources/kernel/task_census.h"

#include <array>

namespace dtq::kernel {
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

std::int32_t TaskCensus::process_of(std::int32_t tid) const {
  const auto found = pids_.find(tid);
  return found == pids_.end() ? unknown_id : found->second;
}

std::string_view TaskCensus::first_name_of(std::int32_t tid) const {
  const auto found = names_.find(tid);
  return found == names_.end() ? std::string_view() : found->second;
}

std::int32_t TaskCensus::first_running_on(std::int32_t cpu) const {
  const auto found = running_.find(cpu);
  return found == running_.end() ? unknown_id : found->second;
}

}  // namespace dtq::kernel
