#include "runtime/trace/arch/architecture_constants.h"

#include <span>
#include <utility>

#include "runtime/base/look_up.h"

namespace dtq {
namespace {

using Constant = std::pair<std::string_view, Word>;

// From the headers of Linux 6.1. RISC-V has x86-64's values.
// clang-format off
constexpr Constant on_arm64[] = {
    {"O_DIRECT", 0x10000}, {"O_DIRECTORY", 0x4000}, {"O_LARGEFILE", 0x20000},
    {"O_NOFOLLOW", 0x8000}, {"O_TMPFILE", 0x404000},
};
constexpr Constant on_arm[] = {
    {"BLKBSZGET", 0x80041270}, {"BLKGETSIZE64", 0x80041272}, {"FIOQSIZE", 0x545e},
    {"FS_IOC_GETFLAGS", 0x80046601}, {"FS_IOC_SETFLAGS", 0x40046602},
    {"FS_IOC_SETVERSION", 0x40047602}, {"O_DIRECT", 0x10000}, {"O_DIRECTORY", 0x4000},
    {"O_LARGEFILE", 0x20000}, {"O_NOFOLLOW", 0x8000}, {"O_TMPFILE", 0x404000},
    {"PERF_EVENT_IOC_ID", 0x80042407}, {"PERF_EVENT_IOC_MODIFY_ATTRIBUTES", 0x4004240b},
    {"PERF_EVENT_IOC_QUERY_BPF", 0xc004240a}, {"PERF_EVENT_IOC_SET_FILTER", 0x40042406},
    {"PTRACE_GET_THREAD_AREA", 0x16},
};
constexpr Constant on_x86[] = {
    {"BLKBSZGET", 0x80041270}, {"BLKGETSIZE64", 0x80041272}, {"FS_IOC_GETFLAGS", 0x80046601},
    {"FS_IOC_SETFLAGS", 0x40046602}, {"FS_IOC_SETVERSION", 0x40047602},
    {"PERF_EVENT_IOC_ID", 0x80042407}, {"PERF_EVENT_IOC_MODIFY_ATTRIBUTES", 0x4004240b},
    {"PERF_EVENT_IOC_QUERY_BPF", 0xc004240a}, {"PERF_EVENT_IOC_SET_FILTER", 0x40042406},
};
constexpr Constant on_power[] = {
    {"BLKBSZGET", 0x40081270}, {"BLKDISCARD", 0x20001277}, {"BLKFLSBUF", 0x20001261},
    {"BLKGETSIZE", 0x20001260}, {"BLKGETSIZE64", 0x40081272}, {"BLKPBSZGET", 0x2000127b},
    {"BLKROGET", 0x2000125e}, {"BLKRRPART", 0x2000125f}, {"BLKSSZGET", 0x20001268},
    {"BLKZEROOUT", 0x2000127f}, {"BTRFS_IOC_SNAP_CREATE", 0x90009401},
    {"BTRFS_IOC_SNAP_CREATE_V2", 0x90009417}, {"BTRFS_IOC_SNAP_DESTROY", 0x9000940f},
    {"BTRFS_IOC_SNAP_DESTROY_V2", 0x9000943f}, {"BTRFS_IOC_SUBVOL_CREATE", 0x9000940e},
    {"BTRFS_IOC_SUBVOL_CREATE_V2", 0x90009418}, {"BTRFS_IOC_SUBVOL_SETFLAGS", 0x8008941a},
    {"EDEADLOCK", 0x3a}, {"FICLONE", 0x80049409}, {"FICLONERANGE", 0x8020940d},
    {"FIGETBSZ", 0x20000002}, {"FIOASYNC", 0x8004667d}, {"FIOCLEX", 0x20006601},
    {"FIONBIO", 0x8004667e}, {"FIONCLEX", 0x20006602}, {"FIONREAD", 0x4004667f},
    {"FIOQSIZE", 0x40086680}, {"FS_IOC32_SETFLAGS", 0x80046602},
    {"FS_IOC_ENABLE_VERITY", 0x80806685}, {"FS_IOC_FSGETXATTR", 0x401c581f},
    {"FS_IOC_FSSETXATTR", 0x801c5820}, {"FS_IOC_GETFLAGS", 0x40086601},
    {"FS_IOC_SETFLAGS", 0x80086602}, {"FS_IOC_SETFSLABEL", 0x81009432},
    {"FS_IOC_SETVERSION", 0x80087602}, {"FS_IOC_SET_ENCRYPTION_POLICY", 0x400c6613},
    {"KVM_CREATE_VCPU", 0x2000ae41}, {"KVM_CREATE_VM", 0x2000ae01}, {"MAP_LOCKED", 0x80},
    {"MAP_NORESERVE", 0x40}, {"MCL_CURRENT", 0x2000}, {"MCL_FUTURE", 0x4000},
    {"MCL_ONFAULT", 0x8000}, {"NS_GET_NSTYPE", 0x2000b703}, {"NS_GET_OWNER_UID", 0x2000b704},
    {"NS_GET_PARENT", 0x2000b702}, {"NS_GET_USERNS", 0x2000b701}, {"O_DIRECT", 0x20000},
    {"O_DIRECTORY", 0x4000}, {"O_LARGEFILE", 0x10000}, {"O_NOFOLLOW", 0x8000},
    {"O_TMPFILE", 0x404000}, {"PERF_EVENT_IOC_DISABLE", 0x20002401},
    {"PERF_EVENT_IOC_ENABLE", 0x20002400}, {"PERF_EVENT_IOC_ID", 0x40082407},
    {"PERF_EVENT_IOC_MODIFY_ATTRIBUTES", 0x8008240b}, {"PERF_EVENT_IOC_PAUSE_OUTPUT", 0x80042409},
    {"PERF_EVENT_IOC_PERIOD", 0x80082404}, {"PERF_EVENT_IOC_REFRESH", 0x20002402},
    {"PERF_EVENT_IOC_RESET", 0x20002403}, {"PERF_EVENT_IOC_SET_BPF", 0x80042408},
    {"PERF_EVENT_IOC_SET_FILTER", 0x80082406}, {"PERF_EVENT_IOC_SET_OUTPUT", 0x20002405},
    {"PTRACE_SINGLEBLOCK", 0x100}, {"PTRACE_SYSEMU", 0x1d}, {"PTRACE_SYSEMU_SINGLESTEP", 0x1e},
    {"SIOCINQ", 0x4004667f}, {"SIOCOUTQ", 0x40047473}, {"SO_PASSCRED", 0x14}, {"SO_PEERCRED", 0x15},
    {"SO_RCVLOWAT", 0x10}, {"SO_RCVTIMEO", 0x12}, {"SO_RCVTIMEO_OLD", 0x12}, {"SO_SNDLOWAT", 0x11},
    {"SO_SNDTIMEO", 0x13}, {"SO_SNDTIMEO_OLD", 0x13}, {"TCFLSH", 0x2000741f},
    {"TCGETA", 0x40147417}, {"TCGETS", 0x402c7413}, {"TCSBRK", 0x2000741d}, {"TCSETA", 0x80147418},
    {"TCSETAF", 0x8014741c}, {"TCSETAW", 0x80147419}, {"TCSETS", 0x802c7414},
    {"TCSETSF", 0x802c7416}, {"TCSETSW", 0x802c7415}, {"TCXONC", 0x2000741e},
    {"TIOCGDEV", 0x40045432}, {"TIOCGEXCL", 0x40045440}, {"TIOCGPGRP", 0x40047477},
    {"TIOCGPKT", 0x40045438}, {"TIOCGPTLCK", 0x40045439}, {"TIOCGPTN", 0x40045430},
    {"TIOCGPTPEER", 0x20005441}, {"TIOCGWINSZ", 0x40087468}, {"TIOCINQ", 0x4004667f},
    {"TIOCOUTQ", 0x40047473}, {"TIOCSIG", 0x80045436}, {"TIOCSPGRP", 0x80047476},
    {"TIOCSPTLCK", 0x80045431}, {"TIOCSWINSZ", 0x80087467}, {"USERFAULTFD_IOC_NEW", 0x2000aa00},
    {"_IOC_NONE", 0x1}, {"_IOC_WRITE", 0x4},
};
constexpr Constant on_s390[] = {
    {"FIOQSIZE", 0x545e}, {"POSIX_FADV_DONTNEED", 0x6}, {"POSIX_FADV_NOREUSE", 0x7},
    {"PTRACE_SINGLEBLOCK", 0xc},
};
// clang-format on

std::span<const Constant> constants_of(std::string_view machine) {
  if (machine.starts_with("aarch64") || machine == "arm64") {
    return on_arm64;
  }
  if (machine.starts_with("arm")) {
    return on_arm;
  }
  if (machine.starts_with("ppc")) {
    return on_power;
  }
  if (machine == "s390x") {
    return on_s390;
  }
  return machine.ends_with("86") ? std::span(on_x86) : std::span<const Constant>();
}

}  // namespace

std::optional<Word> find_architecture_constant(std::string_view name, std::string_view machine) {
  return look_up(constants_of(machine), name);
}

}  // namespace dtq
