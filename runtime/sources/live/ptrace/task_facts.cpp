#include "runtime/sources/live/ptrace/task_facts.h"

#include <fmt/core.h>
#include <sys/sysmacros.h>

#include <filesystem>
#include <sstream>

namespace dtq::live {

void tell_name(Tracee& teller, Tracee& renamed, EventWriter& writer) {
  std::string name = read_task_name(renamed.id.tid);
  if (name != renamed.name) {
    renamed.name = std::move(name);
    writer.add(teller, task_renamed, {renamed.id.pid, renamed.id.tid}, renamed.name);
  }
}

void tell_credentials(Tracee& tracee, EventWriter& writer) {
  const TaskStatus status(tracee.id.tid);
  const Credentials credentials = {status.number("Uid"), status.number("Gid")};
  if (status && credentials != tracee.credentials) {
    tracee.credentials = credentials;
    writer.add(tracee, task_credentials, {credentials.uid, credentials.gid});
  }
}

void tell_mappings(Tracee& tracee, std::uint64_t start, std::uint64_t size, EventWriter& writer) {
  std::istringstream lines(read_task_file(tracee.id.tid, "maps"));
  for (std::string line; std::getline(lines, line);) {
    // 7f5c1c428000-7f5c1c57e000 r-xp 00026000 fe:01 1835 /usr/lib/libc.so.6
    if (line[line.find(' ') + 3] != 'x') {
      continue;
    }
    std::istringstream fields(line);
    std::uint64_t low = 0;
    std::uint64_t high = 0;
    std::uint64_t offset = 0;
    unsigned device_major = 0;
    unsigned device_minor = 0;
    std::uint64_t inode = 0;
    char separator = 0;
    std::string permissions;
    std::string path;
    fields >> std::hex >> low >> separator >> high >> permissions >> offset;
    fields >> device_major >> separator >> device_minor >> std::dec >> inode >> std::ws;
    std::getline(fields, path);
    if (high > start && low < start + size) {
      const auto word = [](std::uint64_t value) { return static_cast<Word>(value); };
      writer.add(tracee, code_mapped,
                 {word(low), word(high - low), word(offset),
                  word(makedev(device_major, device_minor)), word(inode)},
                 path.empty() ? "//anon" : path);
    }
  }
}

std::optional<std::int32_t> owner_of_name_file(const Tracee& tracee, Word descriptor) {
  std::error_code ignored;
  const std::filesystem::path file = std::filesystem::read_symlink(
      fmt::format("/proc/{}/fd/{}", tracee.id.tid, static_cast<int>(descriptor)), ignored);
  std::int32_t tid = 0;
  if (file.filename() == "comm" && file.native().starts_with("/proc/") &&
      std::istringstream(file.parent_path().filename()) >> tid) {
    return tid;
  }
  return std::nullopt;
}

bool holds_name_file(const Tracee& tracee) {
  return std::ranges::any_of(
      list_numbers(fmt::format("/proc/{}/fd", tracee.id.tid)),
      [&](std::int32_t descriptor) { return owner_of_name_file(tracee, descriptor).has_value(); });
}

}  // namespace dtq::live
