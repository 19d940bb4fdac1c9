#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace dtq::symbols {

// Code in an address space.
struct Mapping {
  std::uint64_t start = 0;
  std::uint64_t size = 0;
  // Of `start` in the file.
  std::uint64_t offset = 0;
  // As the kernel gives it: "/usr/bin/dd", "/tmp/a.out (deleted)", "[vdso]", "//anon" or "".
  std::string path = {};
  // In hexadecimal. Empty or 0 where not known.
  std::string build_id = {};
  std::uint64_t inode = 0;
};

// The folder of /proc that shows a process's memory, files and directories. /proc/PID shows none
// once the first thread has ended, and then this is the folder of the oldest one that lives.
std::string process_folder(std::int32_t pid);

// The executable mappings in /proc/PID/maps. None if the process is gone, or is not ours to see.
std::vector<Mapping> read_process_maps(std::int32_t pid);
std::vector<Mapping> parse_process_maps(std::string_view text);

}  // namespace dtq::symbols
