// The BPF programs, loaded into the kernel. Each attachment is a descriptor, so none outlives dtq.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "runtime/trace/live/bpf/layout.h"
#include "runtime/trace/live/bpf/rings.h"

struct bpf_object;

namespace dtq::live::bpf {

// What the running kernel has beyond Linux 6.1, which is the least.
struct KernelFeatures {
  bool is_recent_enough;
  // One link for all the sites in a file. Before 6.10 it saw only a process's first thread.
  bool user_probe_sets;
  bool prepare_exec;
  bool may_sleep_in_calls;

  // DTQ_KERNEL=6.1 in the environment makes dtq do as it would on that older kernel.
  static KernelFeatures of_running_kernel();
};

// BPF_TRACE_UPROBE_MULTI, which is newer than Debian 12's headers.
inline constexpr std::uint32_t user_probe_set_attachment = 48;

// The kernel skips a program that is running already on the same CPU.
std::uint64_t count_skipped_runs(int program);

class Programs {
 public:
  // Loads those of kernel/programs.c that are named. Throws Error.
  Programs(const Settings& settings, const std::vector<std::string>& names);
  ~Programs();

  Shared& shared() const { return *shared_; }
  int program(const std::string& name) const;
  int map(const std::string& name) const;

  // To the tracepoint that its section names.
  void attach(const std::string& name);
  // To a perf event, which is then enabled.
  void attach(const std::string& name, FileDescriptor event, std::uint64_t cookie);
  // The same, but the caller keeps the link, which holds the event too.
  FileDescriptor link(const std::string& name, const FileDescriptor& event,
                      std::uint64_t cookie) const;
  void keep(FileDescriptor link) { links_.push_back(std::move(link)); }
  void run_over_tasks(const std::string& name) const;

 private:
  std::unique_ptr<bpf_object, void (*)(bpf_object*)> object_;
  SharedMemory<Shared> shared_;
  std::vector<FileDescriptor> links_;
};

}  // namespace dtq::live::bpf
