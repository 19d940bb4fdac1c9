#include "runtime/trace/live/ptrace/task_facts.h"

#include <fmt/core.h>

#include <filesystem>

#include "runtime/trace/symbols/process_maps.h"
#include "runtime/trace/symbols/text_file.h"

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
  const auto word = [](std::uint64_t value) { return static_cast<Word>(value); };
  for (const symbols::Mapping& code : symbols::read_process_maps(tracee.id.tid)) {
    if (code.start + code.size > start && code.start < start + size) {
      writer.add(tracee, code_mapped,
                 {word(code.start), word(code.size), word(code.offset), 0, word(code.inode)},
                 code.path);
    }
  }
}

std::optional<std::int32_t> owner_of_name_file(const Tracee& tracee, Word descriptor) {
  std::error_code ignored;
  const std::filesystem::path file = std::filesystem::read_symlink(
      fmt::format("/proc/{}/fd/{}", tracee.id.tid, static_cast<int>(descriptor)), ignored);
  if (file.filename() != "comm" || !file.native().starts_with("/proc/")) {
    return std::nullopt;
  }
  return symbols::parse_number(file.parent_path().filename().native(), 10);
}

bool holds_name_file(const Tracee& tracee) {
  return std::ranges::any_of(
      list_numbers(fmt::format("/proc/{}/fd", tracee.id.tid)),
      [&](std::int32_t descriptor) { return owner_of_name_file(tracee, descriptor).has_value(); });
}

}  // namespace dtq::live
