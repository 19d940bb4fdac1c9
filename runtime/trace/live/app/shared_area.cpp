#include "runtime/trace/live/app/shared_area.h"

#include <fmt/core.h>
#include <sys/shm.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <utility>

#include "runtime/base/error.h"
#include "runtime/base/input/cursor.h"
#include "runtime/trace/symbols/process_maps.h"

namespace dtq::live::app {

SharedArea SharedArea::invite(std::uint32_t user, std::uint32_t block_count) {
  probe::Attachment attachment = {};
  int id = -1;
  if (const int status = probe::dtq_area_create(block_count, true, &attachment, &id); status != 0) {
    throw Error(fmt::format("app probes need a System V shared memory segment of {} KiB: {}",
                            (sizeof(probe::Area) + (block_count * sizeof(probe::Block))) >> 10,
                            std::strerror(-status)));
  }
  SharedArea area(id, attachment);
  if (shmid_ds facts = {}; geteuid() == 0 && shmctl(id, IPC_STAT, &facts) == 0) {
    facts.shm_perm.uid = user;
    shmctl(id, IPC_SET, &facts);
  }

  return area;
}

std::optional<SharedArea> SharedArea::attach(int id) {
  probe::Attachment attachment = {};
  const int status = probe::dtq_area_attach(id, &attachment);
  if (status == -EINVAL || status == -EIDRM) {
    return std::nullopt;
  }
  if (status == -EPROTO) {
    throw Error("its probes were built with a version of <dtq/probe.h> that needs a newer dtq");
  }
  if (status != 0) {
    throw Error(status == -EACCES
                    ? "its probes are those of the user who started it"
                    : fmt::format("its probes cannot be attached: {}", std::strerror(-status)));
  }
  return SharedArea(id, attachment);
}

SharedArea::SharedArea(int id, const probe::Attachment& attachment)
    : id_(id), area_(attachment.area, shmdt), blocks_(attachment.blocks, attachment.block_count) {}

bool SharedArea::is_in_use() const {
  shmid_ds facts = {};
  return shmctl(id_, IPC_STAT, &facts) == 0 && facts.shm_nattch > 1;
}

std::optional<SharedArea::Entry> SharedArea::entry(std::size_t index) const {
  const std::size_t offset = index < probe::entry_count ? shared(area_->entries[index]).load() : 0;
  if (offset == 0 || offset + sizeof(std::uint32_t) >= probe::texts_size) {
    return std::nullopt;
  }
  constexpr std::size_t longest_text = 4096;
  Cursor cursor(std::string_view(area_->texts, probe::texts_size).substr(offset));
  const std::uint32_t types = cursor.u32();
  const std::string text(until_nul(cursor.rest().substr(0, longest_text)));
  std::optional<Description> description = parse_description(types, text);
  if (!description) {
    return std::nullopt;
  }
  const bool is_probe = text == description->key();
  return Entry{index, std::move(*description), is_probe};
}

std::vector<SharedArea::Entry> SharedArea::entries() const {
  std::vector<Entry> found;
  for (std::size_t index = 0; index < probe::entry_count; ++index) {
    if (std::optional<Entry> one = entry(index)) {
      found.push_back(std::move(*one));
    }
  }
  return found;
}

std::size_t SharedArea::add_probe(const Description& description) const {
  const int entry = probe::dtq_area_intern_probe(area_.get(), description.key().c_str());
  if (entry < 0) {
    throw Error("the program's table of probes is full");
  }
  return entry;
}

probe::Gate SharedArea::gate(std::size_t entry) const {
  const char value = shared(area_->gates[entry]);
  if (value == probe::gate_off) {
    return probe::gate_off;
  }
  return value == probe::gate_by_user ? probe::gate_by_user : probe::gate_by_reader;
}

void SharedArea::set_gate(std::size_t entry, probe::Gate gate) const {
  shared(area_->gates[entry]) = static_cast<char>(gate);
}

// The list is empty until its first byte is written, so a program never sees half of it.
void SharedArea::set_rules(const std::vector<std::string>& globs) const {
  std::string text;
  for (const std::string& glob : globs) {
    text += glob + '\0';
  }
  if (text.size() >= probe::rules_size) {
    using namespace std::string_literals;
    text = "*\0dtq_*\0"s;
  }
  char* rules = area_->rules;
  shared(rules[0]) = '\0';
  std::memcpy(rules + 1, text.c_str() + 1, text.size());
  shared(rules[0]) = text[0];
}

// A pid alone may have passed to another process.
std::optional<std::int32_t> SharedArea::living_reader() const {
  const std::int32_t pid = shared(area_->reader);
  if (pid <= 0 || (kill(pid, 0) != 0 && errno == ESRCH)) {
    return std::nullopt;
  }
  const std::optional<std::vector<int>> segments = segments_of(pid);
  return !segments || std::ranges::count(*segments, id_) != 0 ? std::optional(pid) : std::nullopt;
}

std::vector<AreaFacts> list_areas() {
  std::vector<AreaFacts> areas;
  shmid_ds facts = {};
  static_assert(sizeof facts >= sizeof(shm_info));
  const int last = shmctl(0, SHM_INFO, &facts);
  for (int place = 0; place <= last; ++place) {
    const int id = shmctl(place, SHM_STAT_ANY, &facts);
    const std::size_t mark = facts.shm_segsz % probe::page_size;
    if (id >= 0 && (mark == probe::own_area_mark || mark == probe::invitation_mark)) {
      areas.push_back({id, facts.shm_cpid, mark == probe::invitation_mark});
    }
  }
  return areas;
}

// A line reads "7f12a000-7f12b000 rw-s 00000000 00:01 ID   /SYSV00000000 (deleted)".
std::optional<std::vector<int>> segments_of(std::int32_t pid) {
  std::ifstream maps(symbols::process_folder(pid) + "/maps");
  if (!maps) {
    return errno == ENOENT || errno == ESRCH ? std::optional(std::vector<int>()) : std::nullopt;
  }
  std::vector<int> ids;
  for (std::string line; std::getline(maps, line);) {
    int id = 0;
    if (line.ends_with(" /SYSV00000000 (deleted)") &&
        // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the kernel's numbers fit
        std::sscanf(line.c_str(), "%*s %*s %*s %*s %d", &id) == 1) {
      ids.push_back(id);
    }
  }
  return ids;
}

std::string explain_lack_of_area(std::int32_t pid) {
  return fmt::format(
      "process {} has probes, but no shared memory for them: it is still starting, was started "
      "with " AREA_VARIABLE "=off, or could not get a System V segment",
      pid);
}

void require_reachable(std::int32_t pid) {
  if (!segments_of(pid)) {
    throw Error(fmt::format("the probes of process {} are for its own user, or root", pid));
  }
  for (const std::string kind : {"ipc", "pid"}) {
    std::error_code error;
    const auto theirs =
        std::filesystem::read_symlink(symbols::process_folder(pid) + "/ns/" + kind, error);
    if (!error && theirs != std::filesystem::read_symlink("/proc/self/ns/" + kind, error)) {
      throw Error(
          fmt::format("process {} is in another {} namespace, as in a container; its probes need a "
                      "dtq in there",
                      pid, kind));
    }
  }
}

}  // namespace dtq::live::app
