#include "runtime/trace/live/user/process_files.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "runtime/base/subprocess.h"
#include "runtime/trace/live/perf/process_tree.h"
#include "runtime/trace/live/user/program_file.h"
#include "runtime/trace/symbols/process_maps.h"

namespace dtq::live::user {
namespace {

void add_once(std::vector<ProcessFile>& files, ProcessFile file) {
  if (!file.name.empty() && std::ranges::count(files, file.name, &ProcessFile::name) == 0) {
    files.push_back(std::move(file));
  }
}

ProcessFile own_file(const std::string& path) {
  std::error_code ignored;
  const std::string real = std::filesystem::canonical(path, ignored);
  return {real, real};
}

std::string interpreter_of_script(const std::string& path) {
  std::ifstream file(path);
  std::string interpreter;
  return file.get() == '#' && file.get() == '!' && file >> interpreter ? interpreter : path;
}

// Each line is "libc.so.6 => /lib/libc.so.6 (0x7f...)", or lacks the name or the path.
void add_libraries(const std::string& linker, std::vector<ProcessFile>& files) {
  constexpr std::size_t most_bytes = 1 << 20;
  std::istringstream lines(
      capture_subprocess({linker, "--list", files[0].path}, "", most_bytes).out);
  for (std::string line; std::getline(lines, line);) {
    const std::size_t arrow = line.find(" => ");
    const std::size_t start = arrow == std::string::npos ? line.find('/') : arrow + 4;
    if (start != std::string::npos) {
      add_once(files, own_file(line.substr(start, line.rfind(" (") - start)));
    }
  }
}

}  // namespace

std::vector<ProcessFile> mapped_files(std::int32_t pid) {
  constexpr std::string_view deleted = " (deleted)";
  const std::string process = symbols::process_folder(pid);
  std::vector<ProcessFile> files;
  for (const symbols::Mapping& mapping : symbols::read_process_maps(pid)) {
    const std::string& name = mapping.path;
    if (name.ends_with(deleted)) {
      add_once(files, {name.substr(0, name.size() - deleted.size()),
                       fmt::format("{}/map_files/{:x}-{:x}", process, mapping.start,
                                   mapping.start + mapping.size),
                       mapping.inode});
    } else if (name.starts_with('/')) {
      add_once(files, {name, fmt::format("{}/root{}", process, name), mapping.inode});
    }
  }
  return files;
}

std::uint64_t find_mistaken_semaphore(std::int32_t pid, const std::string& name,
                                      std::uint64_t offset) {
  std::vector<std::uint64_t> addresses;
  std::istringstream lines(read_task_file(pid, "maps"));
  for (std::string line; std::getline(lines, line);) {
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    std::uint64_t first = 0;
    if (line.ends_with(' ' + name) &&
        // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the kernel's numbers fit
        std::sscanf(line.c_str(), "%lx-%lx rw-p %lx", &start, &end, &first) == 3 &&
        offset - first < end - start) {
      addresses.push_back(start + offset - first);
    }
  }
  return addresses.size() > 1 ? addresses.back() : 0;
}

std::vector<ProcessFile> expected_files(const std::string& program) {
  std::vector<ProcessFile> files;
  add_once(files, own_file(interpreter_of_script(program)));
  const std::optional<ProgramFile> file =
      files.empty() ? std::nullopt : ProgramFile::open(files[0].path);
  const std::string linker = file ? file->interpreter() : "";
  // The command fails by itself if the linker is missing.
  if (!linker.empty() && access(linker.c_str(), X_OK) == 0) {
    add_once(files, own_file(linker));
    add_libraries(linker, files);
  }
  return files;
}

}  // namespace dtq::live::user
