#include "runtime/trace/arch/argument_types.h"

#include <fmt/format.h>

#include <array>
#include <ranges>
#include <vector>

#include "runtime/trace/arch/architecture_constants.h"
#include "runtime/trace/arch/find_named.h"
#include "runtime/trace/arch/linux_constants.h"

namespace dtq {
namespace {

using enum ArgumentWidth;
using enum ArgumentForm;

constexpr ArgumentType flags(std::string_view name, std::string_view constants) {
  return {name, unsigned_int, names, constants};
}

constexpr ArgumentType one_of(std::string_view name, std::string_view constants) {
  return {name, signed_int, names, {}, constants};
}

// Flags are in the order in which strace prints them.
// clang-format off
constexpr auto types = std::to_array<ArgumentType>({
    {"pointer"}, {"int", signed_int, number}, {"unsigned", unsigned_int, number},
    {"long", signed_word, number}, {"size", word, number}, {"bits", word, names},
    {"offset64", wide, number}, {"bits64", wide, names}, {"halves", halves, number},
    {"swapped_halves", swapped_halves, number}, {"id", id, number}, {"pid", signed_int, number},
    {"fd", signed_int, descriptor}, {"dirfd", signed_int, directory}, {"path", word, path},
    {"pathname", word, path}, {"name", word, text}, {"argv", word, texts}, {"input", word, input},
    {"output", word, output}, {"output_text", word, output_text}, {"sockaddr", word, socket_address},
    {"fd_pair", word, descriptor_pair}, {"addrlen", word, integer}, {"count", word, number},
    {"len", word, number}, {"length", word, number}, {"mode", unsigned_int, octal},
    {"sig", signed_int, signal}, {"flags", unsigned_int, names},
    {"option", signed_int, dependent}, {"arg", word, dependent},

    // Files
    {"open", unsigned_int, names, "O_CREAT..FASYNC", "O_RDONLY..O_ACCMODE", 3},
    flags("cloexec", "O_NONBLOCK O_DIRECT O_CLOEXEC"),
    {"access", signed_int, names, "R_OK..X_OK", "F_OK"},
    flags("at", "AT_SYMLINK_NOFOLLOW..AT_RECURSIVE"),
    flags("access_at", "AT_SYMLINK_NOFOLLOW AT_EACCESS AT_EMPTY_PATH"),
    {"statx", unsigned_int, names, "AT_SYMLINK_NOFOLLOW..AT_RECURSIVE",
     "AT_STATX_SYNC_AS_STAT..AT_STATX_DONT_SYNC", 0x6000},
    flags("statx_mask", "STATX_ALL..STATX_DIOALIGN"),
    {"file_type", unsigned_int, names, "S_ISUID..S_ISVTX", "S_IFREG..S_IFCHR", 0170000},
    flags("rename", "RENAME_NOREPLACE..RENAME_WHITEOUT"),
    flags("xattr", "XATTR_CREATE XATTR_REPLACE"),
    flags("close_range", "CLOSE_RANGE_UNSHARE CLOSE_RANGE_CLOEXEC"),
    {"whence", unsigned_int, names, {}, "SEEK_SET..SEEK_HOLE"},
    {"fcntl", unsigned_int, names, {}, "F_DUPFD..F_SET_FILE_RW_HINT"},
    flags("F_SETFD", "FD_CLOEXEC"),
    {"F_SETFL", unsigned_int, names, "O_CREAT..FASYNC", "O_RDONLY..O_ACCMODE", 3},
    flags("F_ADD_SEALS", "F_SEAL_SEAL..F_SEAL_FUTURE_WRITE"),
    {"ioctl", unsigned_int, names, {}, "TCGETS..FIOQSIZE BLKROGET..SIOCGSKNS "
                                       "FS_IOC_FSGETXATTR..NS_GET_OWNER_UID"},
    flags("flock", "LOCK_SH..LOCK_UN"),
    one_of("fadvise", "POSIX_FADV_NORMAL..POSIX_FADV_NOREUSE"),
    flags("fallocate", "FALLOC_FL_KEEP_SIZE..FALLOC_FL_UNSHARE_RANGE"),
    flags("rwf", "RWF_HIPRI..RWF_APPEND"),
    flags("splice", "SPLICE_F_MOVE..SPLICE_F_GIFT"),
    {"mount", word, names, "MS_RDONLY..MS_ACTIVE"},
    flags("umount", "MNT_FORCE..UMOUNT_NOFOLLOW"),
    flags("move_mount", "MOVE_MOUNT_F_SYMLINKS..MOVE_MOUNT_SET_GROUP"),
    flags("open_tree", "OPEN_TREE_CLONE OPEN_TREE_CLOEXEC AT_SYMLINK_NOFOLLOW..AT_RECURSIVE"),
    {"fsconfig", unsigned_int, names, {}, "FSCONFIG_SET_FLAG..FSCONFIG_CMD_RECONFIGURE"},

    // Waiting for events
    one_of("epoll_ctl", "EPOLL_CTL_ADD..EPOLL_CTL_MOD"),
    flags("epoll", "EPOLL_CLOEXEC"),
    flags("epoll_events", "EPOLLIN..EPOLLET"),
    flags("poll", "POLLIN..POLLRDHUP"),
    flags("eventfd", "EFD_SEMAPHORE..EFD_NONBLOCK"),
    flags("signalfd", "SFD_CLOEXEC SFD_NONBLOCK"),
    flags("inotify", "IN_NONBLOCK IN_CLOEXEC"),
    flags("inotify_mask", "IN_ACCESS..IN_ONESHOT"),
    {"fanotify", unsigned_int, names, "FAN_CLOEXEC..FAN_REPORT_TARGET_FID",
     "FAN_CLASS_NOTIF..FAN_CLASS_PRE_CONTENT", 0xc},
    flags("fanotify_mark", "FAN_MARK_ADD..FAN_MARK_EVICTABLE"),
    {"fanotify_mask", wide, names, "FAN_ACCESS..FAN_ONDIR"},
    flags("io_uring_enter", "IORING_ENTER_GETEVENTS..IORING_ENTER_REGISTERED_RING"),
    {"io_uring_register", unsigned_int, names, {},
     "IORING_REGISTER_BUFFERS..IORING_REGISTER_FILE_ALLOC_RANGE"},
    {"futex", signed_int, names, "FUTEX_CLOCK_REALTIME",
     "FUTEX_WAIT..FUTEX_LOCK_PI2 FUTEX_WAIT_PRIVATE..FUTEX_CMP_REQUEUE_PI_PRIVATE", 0xff},
    {"futex_bits", unsigned_int, names, {}, "FUTEX_BITSET_MATCH_ANY"},
    one_of("clockid", "CLOCK_REALTIME..CLOCK_TAI"),
    one_of("itimer", "ITIMER_REAL..ITIMER_PROF"),
    flags("timer", "TIMER_ABSTIME"),
    flags("timerfd", "TFD_TIMER_ABSTIME..TFD_NONBLOCK"),

    // Memory
    {"prot", word, names, "PROT_READ..PROT_GROWSUP", "PROT_NONE"},
    {"mmap", word, names, "MAP_FIXED MAP_ANONYMOUS MAP_32BIT MAP_NORESERVE..MAP_FIXED_NOREPLACE",
     "MAP_SHARED..MAP_SHARED_VALIDATE", 0xf},
    {"mremap", word, names, "MREMAP_MAYMOVE..MREMAP_DONTUNMAP"},
    one_of("madvise", "MADV_NORMAL..MADV_SOFT_OFFLINE"),
    flags("msync", "MS_SYNC..MS_INVALIDATE"),
    flags("mlockall", "MCL_CURRENT..MCL_ONFAULT"),
    flags("memfd", "MFD_CLOEXEC..MFD_HUGETLB"),
    one_of("membarrier", "MEMBARRIER_CMD_QUERY..MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED_RSEQ"),

    // Processes
    {"clone", word, names, "CLONE_VM..CLONE_IO CLONE_CLEAR_SIGHAND CLONE_INTO_CGROUP SIGCHLD"},
    flags("namespaces", "CLONE_VM..CLONE_NEWTIME"),
    flags("wait", "WNOHANG WEXITED..WNOWAIT __WCLONE __WALL __WNOTHREAD"),
    one_of("idtype", "P_ALL..P_PIDFD"),
    one_of("sigmask", "SIG_BLOCK..SIG_SETMASK"),
    flags("sa_flags", "SA_RESTORER..SA_NOCLDWAIT"),
    flags("ss_flags", "SS_ONSTACK SS_DISABLE SS_AUTODISARM"),
    one_of("child_code", "CLD_EXITED..CLD_CONTINUED"),
    one_of("policy", "SCHED_OTHER SCHED_FIFO..SCHED_DEADLINE"),
    one_of("priority", "PRIO_PROCESS..PRIO_USER"),
    {"resource", unsigned_int, names, {}, "RLIMIT_CPU..RLIMIT_RTTIME"},
    one_of("rusage", "RUSAGE_SELF..RUSAGE_THREAD"),
    {"ptrace", signed_word, names, {}, "PTRACE_TRACEME..PTRACE_ARCH_PRCTL"},
    one_of("prctl", "PR_SET_PDEATHSIG..PR_SET_PTRACER"),
    one_of("arch_prctl", "ARCH_SET_GS..ARCH_MAP_VDSO_64"),
    {"seccomp", unsigned_int, names, {}, "SECCOMP_SET_MODE_STRICT..SECCOMP_GET_NOTIF_SIZES"},
    one_of("keyctl", "KEYCTL_GET_KEYRING_ID..KEYCTL_WATCH_KEY"),
    one_of("bpf", "BPF_MAP_CREATE..BPF_PROG_BIND_MAP"),
    {"perf_event", word, names, "PERF_FLAG_FD_NO_GROUP..PERF_FLAG_FD_CLOEXEC"},
    flags("getrandom", "GRND_NONBLOCK..GRND_INSECURE"),

    // Sockets
    one_of("domain", "AF_UNSPEC..AF_MCTP"),
    {"socket", signed_int, names, "SOCK_CLOEXEC SOCK_NONBLOCK", "SOCK_DGRAM..SOCK_PACKET", 0xf},
    one_of("AF_INET", "IPPROTO_IP..IPPROTO_MPTCP"),
    one_of("AF_INET6", "IPPROTO_IP..IPPROTO_MPTCP"),
    one_of("AF_NETLINK", "NETLINK_ROUTE..NETLINK_SMC"),
    flags("sock", "SOCK_CLOEXEC SOCK_NONBLOCK"),
    flags("message", "MSG_OOB..MSG_CMSG_CLOEXEC"),
    one_of("shutdown", "SHUT_RD..SHUT_RDWR"),
    one_of("level", "SOL_IP..SOL_SMC"),
    one_of("SOL_SOCKET", "SO_DEBUG..SO_ATTACH_FILTER"),
    one_of("SOL_TCP", "TCP_NODELAY..TCP_TX_DELAY"),
    one_of("SOL_IP", "IP_TOS..IP_UNICAST_IF"),
    one_of("SOL_IPV6", "IPV6_ADDRFORM..IPV6_FREEBIND"),
});
// clang-format on

std::vector<LinuxConstant> expand(std::string_view list) {
  std::vector<LinuxConstant> constants;
  for (const auto part : std::views::split(list, ' ')) {
    const std::string_view range(part.begin(), part.end());
    const std::size_t dots = range.find("..");
    if (dots != std::string_view::npos) {
      const auto more = linux_constants_between(range.substr(0, dots), range.substr(dots + 2));
      constants.insert(constants.end(), more.begin(), more.end());
    } else if (const std::optional<Word> value = find_linux_constant(range)) {
      constants.emplace_back(range, *value);
    }
  }
  return constants;
}

struct Constants {
  std::vector<LinuxConstant> flags;
  std::vector<LinuxConstant> choices;
};

const Constants& constants_of(const ArgumentType& type) {
  static const auto all = [] {
    std::vector<Constants> lists;
    lists.reserve(types.size());
    for (const ArgumentType& each : types) {
      lists.push_back({expand(each.flags), expand(each.choices)});
    }
    return lists;
  }();
  return all[&type - types.data()];
}

}  // namespace

const ArgumentType* find_argument_type(std::string_view name) {
  return find_named<types>(name);
}

std::string names_of_value(const ArgumentType& type, Word value, std::string_view machine) {
  const auto value_of = [&](const LinuxConstant& constant) {
    return argument_value(
        type.width, find_architecture_constant(constant.first, machine).value_or(constant.second));
  };
  std::vector<std::string> parts;
  Word rest = argument_value(type.width, value);
  for (const LinuxConstant& choice : constants_of(type).choices) {
    if (value_of(choice) == (rest & type.choice_bits)) {
      parts.emplace_back(choice.first);
      rest &= ~type.choice_bits;
      break;
    }
  }
  for (const LinuxConstant& flag : constants_of(type).flags) {
    if (const Word bits = value_of(flag); bits != 0 && (rest & bits) == bits) {
      parts.emplace_back(flag.first);
      rest &= ~bits;
    }
  }
  if (rest != 0 || parts.empty()) {
    const bool is_decimal = rest == 0 || (type.width == signed_int && type.flags.empty());
    parts.push_back(is_decimal ? std::to_string(rest)
                               : fmt::format("{:#x}", static_cast<std::uint64_t>(rest)));
  }
  return fmt::to_string(fmt::join(parts, "|"));
}

}  // namespace dtq
