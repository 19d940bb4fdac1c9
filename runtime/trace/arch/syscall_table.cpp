#include "runtime/trace/arch/syscall_table.h"

#include <seccomp.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

namespace dtq {
namespace {

// Since Linux 5.1 a new call has the same number on each of these architectures. This list goes
// on where the oldest libseccomp that we build with stops.
constexpr int first_recent_number = 451;
constexpr std::array recent_calls = {
    "cachestat",         "fchmodat2",         "map_shadow_stack", "futex_wake",
    "futex_wait",        "futex_requeue",     "statmount",        "listmount",
    "lsm_get_self_attr", "lsm_set_self_attr", "lsm_list_modules", "mseal",
    "setxattrat",        "getxattrat",        "listxattrat",      "removexattrat",
    "open_tree_attr",    "file_getattr",      "file_setattr",     "listns",
    "rseq_slice_yield",
};

// The one gap that x86-64 has filled since, with calls that the kernel makes for its own ends.
constexpr int x86_64_uretprobe = 335;
constexpr int x86_64_uprobe = 336;

// 32-bit Arm has a few calls of its own, such as set_tls, far above the others.
constexpr int arm_private_base = 0x0f'0000;

std::uint32_t architecture_of(std::string_view machine) {
  if (machine.size() == 4 && machine.starts_with('i') && machine.ends_with("86")) {
    return SCMP_ARCH_X86;
  }
  if (machine == "arm64") {
    return SCMP_ARCH_AARCH64;
  }
  if (machine.starts_with("arm")) {
    return SCMP_ARCH_ARM;
  }
  // MIPS numbers depend on the ABI, which uname does not tell.
  return machine.starts_with("mips") ? 0 : seccomp_arch_resolve_name(std::string(machine).c_str());
}

}  // namespace

SyscallTable::SyscallTable(std::uint32_t architecture) {
  const auto add_range = [&](int first, int end) {
    for (int number = first; number < end; ++number) {
      const std::unique_ptr<char, decltype(&std::free)> name(
          seccomp_syscall_resolve_num_arch(architecture, number), std::free);
      if (name) {
        calls_.push_back({number, name.get()});
      }
    }
  };
  if (architecture == SCMP_ARCH_X86_64) {
    add_range(0, x86_64_uretprobe);
    calls_.push_back({x86_64_uretprobe, "uretprobe"});
    calls_.push_back({x86_64_uprobe, "uprobe"});
    add_range(x86_64_uprobe + 1, first_recent_number);
  } else {
    add_range(0, first_recent_number);
  }
  int number = first_recent_number;
  for (const char* name : recent_calls) {
    calls_.push_back({number++, name});
  }
  add_range(number, 512);
  if (architecture == SCMP_ARCH_ARM) {
    add_range(arm_private_base, arm_private_base + 8);
  }
}

std::optional<SyscallTable> SyscallTable::for_machine(std::string_view machine) {
  const std::uint32_t architecture = architecture_of(machine);
  return architecture == 0 ? std::nullopt : std::optional(SyscallTable(architecture));
}

SyscallTable SyscallTable::for_host() {
  return SyscallTable(seccomp_arch_native());
}

std::vector<std::string> SyscallTable::usual_names() {
  std::vector<std::string> names;
  for (const std::uint32_t architecture : std::array<std::uint32_t, 4>{
           SCMP_ARCH_X86_64, SCMP_ARCH_X86, SCMP_ARCH_AARCH64, SCMP_ARCH_ARM}) {
    for (Call& call : SyscallTable(architecture).calls_) {
      names.push_back(std::move(call.name));
    }
  }
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

}  // namespace dtq
