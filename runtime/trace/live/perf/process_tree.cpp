#include "runtime/trace/live/perf/process_tree.h"

#include <dirent.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <map>
#include <memory>

#include "runtime/trace/symbols/text_file.h"

namespace dtq::live {
namespace {

using symbols::parse_number;
using symbols::take_word;

constexpr int parent_field = 4;

struct FolderCloser {
  void operator()(DIR* folder) const { closedir(folder); }
};

}  // namespace

std::string read_task_file(std::int32_t tid, std::string_view name) {
  // /proc/TID/stat would sum over the threads of the process.
  return symbols::read_text_file(fmt::format("/proc/{0}/task/{0}/{1}", tid, name));
}

bool is_in_first_pid_namespace() {
  constexpr ino_t first_namespace = 0xefff'fffc;
  struct stat status = {};
  return stat("/proc/self/ns/pid", &status) != 0 || status.st_ino == first_namespace;
}

std::string read_task_name(std::int32_t tid) {
  std::string name = read_task_file(tid, "comm");
  if (name.ends_with('\n')) {
    name.pop_back();
  }
  return name;
}

std::optional<std::uint64_t> read_stat_field(std::int32_t tid, int field) {
  const std::string line = read_task_file(tid, "stat");
  // The second field is the name, in parentheses, and may hold any character.
  const std::size_t name_end = line.rfind(')');
  if (name_end == std::string::npos) {
    return std::nullopt;
  }
  std::string_view rest = std::string_view(line).substr(name_end);
  for (int i = 2; i < field; ++i) {
    take_word(rest);
  }
  return parse_number(take_word(rest), 10);
}

TaskStatus::TaskStatus(std::int32_t tid, std::string_view file)
    : text_('\n' + read_task_file(tid, file)) {}

std::string_view TaskStatus::text(std::string_view key) const {
  const std::string label = fmt::format("\n{}:\t", key);
  const std::size_t at = text_.find(label);
  if (at == std::string::npos) {
    return {};
  }
  const std::string_view rest = std::string_view(text_).substr(at + label.size());
  return rest.substr(0, rest.find('\n'));
}

std::vector<std::int64_t> TaskStatus::numbers(std::string_view key) const {
  std::vector<std::int64_t> found;
  for (std::string_view rest = text(key); !rest.empty();) {
    found.push_back(static_cast<std::int64_t>(parse_number(take_word(rest), 10).value_or(0)));
  }
  return found;
}

std::int64_t TaskStatus::number(std::string_view key, std::size_t index) const {
  const std::vector<std::int64_t> found = numbers(key);
  return index < found.size() ? found[index] : 0;
}

std::uint64_t TaskStatus::mask(std::string_view key) const {
  return parse_number(text(key), 16).value_or(0);
}

std::vector<std::int32_t> list_numbers(const std::string& folder) {
  std::vector<std::int32_t> numbers;
  const std::unique_ptr<DIR, FolderCloser> entries(opendir(folder.c_str()));
  while (const dirent* entry = entries ? readdir(entries.get()) : nullptr) {
    if (const auto number = parse_number(entry->d_name, 10)) {
      numbers.push_back(static_cast<std::int32_t>(*number));
    }
  }
  return numbers;
}

std::vector<TaskId> list_process_tree(std::int32_t pid) {
  std::map<std::uint64_t, std::vector<std::int32_t>> children;
  const std::int32_t own_pid = getpid();
  for (const std::int32_t process : list_numbers("/proc")) {
    if (process != own_pid && process != pid) {
      children[read_stat_field(process, parent_field).value_or(0)].push_back(process);
    }
  }
  std::vector<TaskId> tasks;
  std::vector<std::int32_t> processes = {pid};
  for (std::size_t i = 0; i < processes.size(); ++i) {
    const std::int32_t process = processes[i];
    for (const std::int32_t tid : list_numbers(fmt::format("/proc/{}/task", process))) {
      tasks.push_back({process, tid});
    }
    processes.insert(processes.end(), children[process].begin(), children[process].end());
  }
  return tasks;
}

}  // namespace dtq::live
