#include "runtime/trace/live/target.h"

#include <fmt/core.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <set>

#include "runtime/base/error.h"
#include "runtime/trace/live/perf/process_tree.h"

namespace dtq::live {
namespace {

bool is_in_unified_hierarchy(const std::string& path) {
  struct statfs system = {};
  return statfs(path.c_str(), &system) == 0 && system.f_type == CGROUP2_SUPER_MAGIC;
}

// A cgroup may be removed at any moment.
void list_members(const std::filesystem::path& folder, std::vector<std::int32_t>& members) {
  std::ifstream list(folder / "cgroup.procs");
  // One that is outside dtq's pid namespace is 0.
  for (std::int32_t pid = 0; list >> pid;) {
    if (pid != 0 && pid != getpid()) {
      members.push_back(pid);
    }
  }
  std::error_code error;
  for (std::filesystem::directory_iterator item(folder, error), end; !error && item != end;
       item.increment(error)) {
    if (std::error_code ignored; item->is_directory(ignored)) {
      list_members(item->path(), members);
    }
  }
}

}  // namespace

Cgroup Cgroup::find(const std::string& path) {
  // The second is its place on a system that has the older hierarchies too.
  const std::string root =
      is_in_unified_hierarchy("/sys/fs/cgroup") ? "/sys/fs/cgroup/" : "/sys/fs/cgroup/unified/";
  for (const std::string& folder : {path, root + path}) {
    struct stat status = {};
    if (!path.empty() && is_in_unified_hierarchy(folder) && stat(folder.c_str(), &status) == 0 &&
        S_ISDIR(status.st_mode)) {
      return {folder, status.st_ino};
    }
  }
  throw Error(
      fmt::format("there is no cgroup `{}`; give a folder of the cgroup2 file system, or what "
                  "follows `0::` in a process's /proc/PID/cgroup",
                  path));
}

std::vector<std::int32_t> Target::roots() const {
  std::vector<std::int32_t> all = other_pids;
  if (pid) {
    all.insert(all.begin(), *pid);
  }
  return all;
}

std::vector<std::int32_t> Target::list_processes() const {
  std::vector<std::int32_t> processes;
  for (const std::int32_t root : roots()) {
    const std::vector<std::int32_t> family = list_family(root);
    processes.insert(processes.end(), family.begin(), family.end());
  }
  if (cgroup) {
    list_members(cgroup->folder, processes);
  }
  std::set<std::int32_t> seen;
  std::erase_if(processes, [&](std::int32_t process) { return !seen.insert(process).second; });
  return processes;
}

}  // namespace dtq::live
