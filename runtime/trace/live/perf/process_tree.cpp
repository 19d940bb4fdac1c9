#include "runtime/trace/live/perf/process_tree.h"

#include <dirent.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <map>
#include <memory>

#include "runtime/base/input/scanning.h"
#include "runtime/trace/symbols/text_file.h"

namespace dtq::live {

std::string read_task_file(std::int32_t tid, std::string_view name) {
  // /proc/TID/stat would sum over the threads of the process.
  return symbols::read_text_file(fmt::format("/proc/{0}/task/{0}/{1}", tid, name));
}

std::uint64_t pid_namespace_of(std::int32_t tid) {
  struct stat status = {};
  stat(fmt::format("/proc/{}/ns/pid", tid).c_str(), &status);
  return status.st_ino;
}

bool is_in_first_pid_namespace() {
  constexpr std::uint64_t first_namespace = 0xefff'fffc;
  const std::uint64_t own = pid_namespace_of(getpid());
  return own == 0 || own == first_namespace;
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
  return parse_as<std::uint64_t>(take_word(rest));
}

std::int32_t read_parent(std::int32_t tid) {
  constexpr int parent_field = 4;
  return static_cast<std::int32_t>(read_stat_field(tid, parent_field).value_or(0));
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
  for (std::string_view rest = trimmed(text(key)); !rest.empty();) {
    found.push_back(parse_as<std::uint32_t>(take_word(rest)).value_or(0));
  }
  return found;
}

std::int64_t TaskStatus::number(std::string_view key, std::size_t index) const {
  const std::vector<std::int64_t> found = numbers(key);
  return index < found.size() ? found[index] : 0;
}

std::uint64_t TaskStatus::mask(std::string_view key) const {
  return parse_as<std::uint64_t>(text(key), 16).value_or(0);
}

std::vector<std::int32_t> list_numbers(const std::string& folder) {
  std::vector<std::int32_t> numbers;
  const std::unique_ptr<DIR, int (*)(DIR*)> entries(opendir(folder.c_str()), closedir);
  while (const dirent* entry = entries ? readdir(entries.get()) : nullptr) {
    if (const auto number = parse_as<std::int32_t>(entry->d_name)) {
      numbers.push_back(*number);
    }
  }
  return numbers;
}

std::vector<std::int32_t> list_family(std::int32_t pid) {
  std::map<std::int32_t, std::vector<std::int32_t>> children;
  const std::int32_t own_pid = getpid();
  for (const std::int32_t process : list_numbers("/proc")) {
    if (process != own_pid && process != pid) {
      children[read_parent(process)].push_back(process);
    }
  }
  std::vector<std::int32_t> family = {pid};
  for (std::size_t i = 0; i < family.size(); ++i) {
    std::ranges::copy(children[family[i]], std::back_inserter(family));
  }
  return family;
}

std::vector<TaskId> list_process_tree(std::int32_t pid) {
  std::vector<TaskId> tasks;
  for (const std::int32_t process : list_family(pid)) {
    for (const std::int32_t tid : list_numbers(fmt::format("/proc/{}/task", process))) {
      tasks.push_back({process, tid});
    }
  }
  return tasks;
}

}  // namespace dtq::live
