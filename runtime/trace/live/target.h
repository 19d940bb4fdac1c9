// Which tasks a live run traces.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runtime/trace/live/command.h"

namespace dtq::live {

// A control group of the unified hierarchy, with all those below it.
struct Cgroup {
  std::string folder;
  // The kernel's, which is the folder's inode.
  std::uint64_t id;

  // `path` is a folder, or a path as /proc/PID/cgroup gives it. Throws Error.
  static Cgroup find(const std::string& path);
};

// Some processes and their descendants, or a cgroup, or with neither the whole system.
struct Target {
  std::optional<std::int32_t> pid = {};
  // Set if dtq starts the process. Its first event is the entry of its execve.
  Command* command = nullptr;
  // Traced beside `pid`.
  std::vector<std::int32_t> other_pids = {};
  std::optional<Cgroup> cgroup = {};

  bool is_whole_system() const { return !pid && !cgroup; }
  // `pid`, and then the others.
  std::vector<std::int32_t> roots() const;
  // Those that are traced now, each once, and `pid` first. None for the whole system.
  std::vector<std::int32_t> list_processes() const;
};

}  // namespace dtq::live
