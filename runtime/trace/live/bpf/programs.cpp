#include "runtime/trace/live/bpf/programs.h"

#include <bpf/bpf.h>
#include <bpf/libbpf.h>
#include <fmt/core.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/utsname.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <future>
#include <utility>

#include "runtime/base/error.h"

extern "C" const unsigned char dtq_bpf_object[];
extern "C" const unsigned long dtq_bpf_object_size;

namespace dtq::live::bpf {
namespace {

void configure(bpf_program* program) {
  const bool is_user_probe = std::string_view(bpf_program__section_name(program)) == "uprobe";
  if (is_user_probe || std::string_view(bpf_program__name(program)) == "touch_call_memory") {
    bpf_program__set_flags(program, BPF_F_SLEEPABLE);
  }
  if (is_user_probe && KernelFeatures::of_running_kernel().user_probe_sets) {
    bpf_program__set_expected_attach_type(program,
                                          static_cast<bpf_attach_type>(user_probe_set_attachment));
  }
}

}  // namespace

KernelFeatures KernelFeatures::of_running_kernel() {
  utsname system = {};
  uname(&system);
  const char* older = std::getenv("DTQ_KERNEL");
  const auto is_at_least = [&](const char* version) {
    return strverscmp(system.release, version) >= 0 &&
           (older == nullptr || strverscmp(older, version) >= 0);
  };
  return {.is_recent_enough = is_at_least("6.1"),
          .user_probe_sets = is_at_least("6.10"),
          .prepare_exec = is_at_least("6.10"),
          .may_sleep_in_calls = is_at_least("7.0")};
}

Programs::Programs(const Settings& settings, const std::vector<std::string>& names)
    : object_(nullptr, bpf_object__close) {
  if (std::getenv("DTQ_BPF_LOG") == nullptr) {
    libbpf_set_print(nullptr);
  }
  bpf_object_open_opts options = {};
  options.sz = sizeof options;
  options.object_name = "dtq";
  object_.reset(bpf_object__open_mem(dtq_bpf_object, dtq_bpf_object_size, &options));
  if (!object_) {
    fail("open the BPF programs");
  }
  for (bpf_program* program = nullptr;
       (program = bpf_object__next_program(object_.get(), program)) != nullptr;) {
    bpf_program__set_autoload(program, std::ranges::count(names, bpf_program__name(program)) != 0);
    configure(program);
  }
  const auto map_named = [&](const char* name) {
    return bpf_object__find_map_by_name(object_.get(), name);
  };
  if (bpf_map__set_initial_value(map_named(".rodata.settings"), &settings, sizeof settings) != 0 ||
      bpf_map__set_max_entries(map_named("rings"), libbpf_num_possible_cpus()) != 0 ||
      bpf_object__load(object_.get()) != 0) {
    throw Error(
        fmt::format("the kernel refused dtq's BPF programs: {}; DTQ_BPF_LOG=1 shows why, "
                    "and -x backend=ptrace does without them",
                    std::strerror(errno)));
  }
  shared_ = map_shared<Shared>(map(".bss"));
  if (!shared_) {
    fail("map a BPF buffer");
  }
}

// Closing a link waits for the kernel's readers, and such waits can overlap.
Programs::~Programs() {
  constexpr std::size_t most_threads = 32;
  std::atomic<std::size_t> next = 0;
  const auto close_links = [&] {
    for (std::size_t i = next++; i < links_.size(); i = next++) {
      const FileDescriptor closed = std::move(links_[i]);
    }
  };
  std::vector<std::future<void>> helpers;
  while (helpers.size() < std::min(links_.size() / 2, most_threads)) {
    helpers.push_back(std::async(close_links));
  }
  close_links();
}

int Programs::program(const std::string& name) const {
  return bpf_program__fd(bpf_object__find_program_by_name(object_.get(), name.c_str()));
}

int Programs::map(const std::string& name) const {
  return bpf_object__find_map_fd_by_name(object_.get(), name.c_str());
}

void Programs::attach(const std::string& name) {
  FileDescriptor link(bpf_raw_tracepoint_open(nullptr, program(name)));
  if (!link) {
    fail("attach the BPF program " + name);
  }
  keep(std::move(link));
}

void Programs::attach(const std::string& name, FileDescriptor event, std::uint64_t cookie) {
  keep(link(name, event, cookie));
}

FileDescriptor Programs::link(const std::string& name, const FileDescriptor& event,
                              std::uint64_t cookie) const {
  bpf_link_create_opts options = {};
  options.sz = sizeof options;
  options.perf_event.bpf_cookie = cookie;
  FileDescriptor link(bpf_link_create(program(name), event.get(), BPF_PERF_EVENT, &options));
  if (!link || ioctl(event.get(), PERF_EVENT_IOC_ENABLE, 0) != 0) {
    fail("attach the BPF program " + name);
  }
  return link;
}

void Programs::run_over_tasks(const std::string& name) const {
  const FileDescriptor link(bpf_link_create(program(name), 0, BPF_TRACE_ITER, nullptr));
  const FileDescriptor iterator(link ? bpf_iter_create(link.get()) : -1);
  char nothing = 0;
  while (!iterator || read(iterator.get(), &nothing, 1) < 0) {
    if (!iterator || (errno != EAGAIN && errno != EINTR)) {
      fail("list the running tasks");
    }
  }
}

std::uint64_t count_skipped_runs(int program) {
  bpf_prog_info info = {};
  __u32 size = sizeof info;
  bpf_obj_get_info_by_fd(program, &info, &size);
  return info.recursion_misses;
}

}  // namespace dtq::live::bpf
