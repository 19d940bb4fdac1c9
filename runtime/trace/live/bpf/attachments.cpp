#include "runtime/trace/live/bpf/attachments.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <linux/bpf.h>
#include <sched.h>
#include <sys/syscall.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <map>
#include <tuple>

#include "runtime/base/error.h"
#include "runtime/base/spelling.h"
#include "runtime/trace/live/perf/counter.h"

namespace dtq::live::bpf {
namespace {

struct Site {
  const UserSite* site;
  std::uint64_t cookie;
};

// What BPF_LINK_CREATE takes for a set of user probes, from Linux 6.6 on.
struct SetAttributes {
  std::uint32_t program;
  std::uint32_t target;
  std::uint32_t attachment;
  std::uint32_t link_flags;
  const char* path;
  const std::uint64_t* offsets;
  const std::uint64_t* semaphore_offsets;
  const std::uint64_t* cookies;
  std::uint32_t count;
  std::uint32_t is_return;
  std::uint32_t pid;
  std::uint32_t padding;
};

FileDescriptor open_event(perf_event_attr attributes, int pid, int cpu) {
  attributes.size = sizeof attributes;
  attributes.disabled = 1;
  return open_counter(attributes, pid, cpu);
}

const char* program_for(const UserSite& site) {
  return site.stop == Stop::none ? "on_user_probe" : "on_stop";
}

std::uint64_t cookie_for(const UserSite& site, RecipeBook& recipes) {
  const std::uint64_t process = static_cast<std::uint64_t>(site.pid) << cookie_pid_shift;
  if (site.stop != Stop::none) {
    return process | (site.stop == Stop::after_mapping ? waits_after_mapping : waits_before_birth);
  }
  return (std::uint64_t{recipes.add(site.capture, site.places)} << cookie_recipe_shift) | process |
         site.id;
}

// The sites share their process, their file and their kind. Gives their link, if the kernel takes
// them.
FileDescriptor attach_set(Programs& programs, std::span<const Site> sites) {
  std::vector<std::uint64_t> offsets;
  std::vector<std::uint64_t> semaphores;
  std::vector<std::uint64_t> cookies;
  for (const auto& [site, cookie] : sites) {
    offsets.push_back(site->offset);
    semaphores.push_back(site->semaphore_offset);
    cookies.push_back(cookie);
  }
  const UserSite& first = *sites[0].site;
  const SetAttributes attributes = {
      static_cast<std::uint32_t>(programs.program(program_for(first))),
      0,
      user_probe_set_attachment,
      0,
      first.path.c_str(),
      offsets.data(),
      semaphores.data(),
      cookies.data(),
      static_cast<std::uint32_t>(sites.size()),
      first.is_return,
      static_cast<std::uint32_t>(first.pid),
      0};
  return FileDescriptor(
      static_cast<int>(syscall(SYS_bpf, BPF_LINK_CREATE, &attributes, sizeof attributes)));
}

// The event is not inherited. The kernel goes by the address space, so it serves every thread.
FileDescriptor attach_one(Programs& programs, const Site& one) {
  constexpr int semaphore_shift = 32;
  perf_event_attr attributes = {};
  std::ifstream("/sys/bus/event_source/devices/uprobe/type") >> attributes.type;
  attributes.config =
      (one.site->semaphore_offset << semaphore_shift) | (one.site->is_return ? 1 : 0);
  attributes.uprobe_path = reinterpret_cast<std::uintptr_t>(one.site->path.c_str());
  attributes.probe_offset = one.site->offset;
  if (attributes.type == 0) {
    throw Error("probes in a process need a kernel with CONFIG_UPROBE_EVENTS");
  }
  FileDescriptor event = open_event(attributes, one.site->pid, -1);
  return event ? programs.link(program_for(*one.site), event, one.cookie) : std::move(event);
}

// A lock or segment prefix, hlt or int3. Each refusal by the kernel takes a tenth of a second.
bool is_surely_refused(const FileDescriptor& file, std::uint64_t offset) {
  constexpr std::string_view first_bytes = "\xf0\x26\x2e\x36\x3e\xf4\xcc";
  char byte = 0;
  return pread(file.get(), &byte, 1, static_cast<off_t>(offset)) == 1 &&
         first_bytes.find(byte) != std::string_view::npos;
}

// One instruction that the kernel cannot step over fails a whole set, so that is halved.
void attach_all(Programs& programs, std::span<const Site> sites, UserLinks& links,
                std::vector<const UserSite*>& refused) {
  const bool has_sets = KernelFeatures::of_running_kernel().user_probe_sets;
  constexpr int not_supported = 524;
  ++std::atomic_ref(programs.shared().attach_progress);
  // A larger set could take longer than a waiting thread's patience.
  constexpr std::size_t most_in_set = 200;
  if (sites.size() <= (has_sets ? most_in_set : 1)) {
    if (FileDescriptor link =
            has_sets ? attach_set(programs, sites) : attach_one(programs, sites[0])) {
      links[sites[0].site->is_return ? return_links : 0].push_back(std::move(link));
      return;
    }
    if (errno == ESRCH || errno == ENOENT) {
      return;  // the process has ended, and the way to its files with it
    }
    if (errno != not_supported && errno != EOPNOTSUPP && errno != ENOEXEC) {
      fail("put probes in " + sites[0].site->path);
    }
  }
  if (sites.size() == 1) {
    refused.push_back(sites[0].site);
    return;
  }
  attach_all(programs, sites.first(sites.size() / 2), links, refused);
  attach_all(programs, sites.subspan(sites.size() / 2), links, refused);
}

}  // namespace

void attach_tracepoint(Programs& programs, const TracepointRequest& tracepoint, std::size_t index,
                       std::uint16_t recipe) {
  const TracepointFormat& format = *tracepoint.format;
  TracepointRecipe& entry = programs.shared().tracepoints[index];
  entry = {recipe, static_cast<__u16>(format.fixed_size()), tracepoint.in_any_task, {}, {}};
  std::size_t count = 0;
  for (const PayloadField& field : format.fields) {
    const bool is_relative = field.kind == PayloadField::Kind::relative_text;
    if ((is_relative || field.kind == PayloadField::Kind::located_text) &&
        count < most_located_fields) {
      entry.located[count] = static_cast<__u16>(field.offset);
      entry.located_from[count++] = static_cast<__u16>(is_relative ? field.end() : 0);
    }
  }

  // The program runs on every CPU, whichever the event is opened for.
  perf_event_attr attributes = {};
  attributes.type = PERF_TYPE_TRACEPOINT;
  attributes.config = format.id;
  FileDescriptor event = open_event(attributes, -1, sched_getcpu());
  if (!event) {
    fail(fmt::format("open the tracepoint {}:{}", format.group, format.name));
  }
  programs.attach("on_tracepoint", std::move(event), index);
}

void attach_user_sites(Programs& programs, std::span<const UserSite> sites, RecipeBook& recipes,
                       TraceReport& report, UserLinks& links) {
  std::map<std::tuple<bool, bool, std::string_view>, std::vector<Site>> sets;
  for (const UserSite& site : sites) {
    // Stops go first, and then returns, so that no entry is left without its return.
    sets[{site.stop == Stop::none, !site.is_return, site.path}].push_back(
        {&site, cookie_for(site, recipes)});
  }
  recipes.publish(programs.shared());
  std::vector<const UserSite*> refused;
  for (auto& [key, set] : sets) {
    const FileDescriptor file(open(set[0].site->path.c_str(), O_RDONLY | O_CLOEXEC));
    std::erase_if(set, [&](const Site& one) {
      if (!is_surely_refused(file, one.site->offset)) {
        return false;
      }
      refused.push_back(one.site);
      return true;
    });
    if (!set.empty()) {
      attach_all(programs, set, links, refused);
    }
  }
  if (!refused.empty()) {
    report.add_notice(Notice::gap("probes-refused",
                                  "{} will not fire, since the kernel cannot step over the first "
                                  "instruction; one is {}",
                                  counted(refused.size(), "probe"), refused[0]->name));
  }
}

}  // namespace dtq::live::bpf
