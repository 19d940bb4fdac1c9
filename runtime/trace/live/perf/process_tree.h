// What /proc tells about running tasks. A task may end at any moment, and then there is nothing to
// tell.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/trace/model/event.h"

namespace dtq::live {

// The content of /proc/TID/`name`.
std::string read_task_file(std::int32_t tid, std::string_view name);

// The thread's name, as `execname` has it.
std::string read_task_name(std::int32_t tid);

// A field of /proc/TID/stat, numbered as in proc(5). The numeric ones begin at 4.
std::optional<std::uint64_t> read_stat_field(std::int32_t tid, int field);

// 0 if it is not known.
std::int32_t read_parent(std::int32_t tid);

// The lines of a file such as /proc/TID/status, each "Key: value...".
class TaskStatus {
 public:
  explicit TaskStatus(std::int32_t tid, std::string_view file = "status");

  explicit operator bool() const { return text_.size() > 1; }
  std::string_view text(std::string_view key) const;
  std::vector<std::int64_t> numbers(std::string_view key) const;
  // 0 if there is no such number.
  std::int64_t number(std::string_view key, std::size_t index = 0) const;
  std::uint64_t mask(std::string_view key) const;
  bool is_zombie() const { return text("State").starts_with('Z'); }
  // For a process's first thread, which may end before the others.
  bool is_process_running() const { return *this && (!is_zombie() || number("Threads") > 1); }

 private:
  std::string text_;
};

// The number of its inode, or 0.
std::uint64_t pid_namespace_of(std::int32_t tid);

// Otherwise there are tasks that dtq cannot see.
bool is_in_first_pid_namespace();

// The entries of a folder whose names are numbers.
std::vector<std::int32_t> list_numbers(const std::string& folder);

// A process and its descendants, parents first. dtq may be one of the descendants: it and its own
// are left out.
std::vector<std::int32_t> list_family(std::int32_t pid);

// All the threads of those.
std::vector<TaskId> list_process_tree(std::int32_t pid);

}  // namespace dtq::live
