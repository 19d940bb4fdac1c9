#include "runtime/trace/arch/call_arguments.h"

#include <ranges>
#include <unordered_map>

namespace dtq {
namespace {

struct Shape {
  // A letter for each argument, as far as the last that is no pointer or size. `i` is an int, `u`
  // an unsigned int, `d` the id of a user or a group, `l` an unsigned long, `o` a long, and `w` has
  // 64 bits on any machine.
  std::string_view arguments;
  std::string_view calls;
};

// As the kernel declares them, but that every descriptor is an int, and flags are unsigned.
// clang-format off
constexpr Shape shapes[] = {
    {"d", "setfsgid setfsgid32 setfsuid setfsuid32 setgid setgid32 setuid setuid32"},
    {"dd", "setregid setregid32 setreuid setreuid32"},
    {"ddd", "setresgid setresgid32 setresuid setresuid32"},
    {"i", "_newselect accept arch_prctl clock_adjtime clock_getres clock_gettime "
        "clock_settime close dup epoll_create exit exit_group fchdir fdatasync fgetxattr "
        "flistxattr fremovexattr fstat fstat64 fstatfs fstatfs64 fsync futimesat "
        "get_robust_list getgroups getitimer getpeername getpgid getrusage getsid "
        "getsockname keyctl migrate_pages modify_ldt mq_getsetattr mq_notify "
        "mq_timedreceive openat2 pkey_free prctl preadv process_vm_readv process_vm_writev "
        "pselect6 pwritev read readv rt_sigaction rt_sigprocmask sched_get_priority_max "
        "sched_get_priority_min sched_getparam sched_getscheduler sched_rr_get_interval "
        "sched_setparam select set_mempolicy setgroups setitimer signalfd syncfs sysfs "
        "timer_create timer_delete timer_getoverrun timer_gettime timerfd_gettime umask "
        "write writev"},
    {"idd", "fchown fchown32"},
    {"ii", "dup2 getpriority inotify_rm_watch ioprio_get kill listen msgctl rt_sigqueueinfo "
        "sched_setscheduler sendfile sendfile64 setpgid shmctl shutdown tkill"},
    {"iii", "epoll_ctl getsockopt ioprio_set kcmp rt_tgsigqueueinfo semctl setpriority socket "
        "socketpair tgkill"},
    {"iiili", "setsockopt"},
    {"iilu", "landlock_add_rule pidfd_send_signal tee waitid"},
    {"iiu", "dup3 pidfd_getfd reboot"},
    {"iiww", "fallocate"},
    {"ilddi", "fchownat"},
    {"ili", "bind connect epoll_pwait2 faccessat renameat shmat syslog unlinkat"},
    {"ilii", "epoll_pwait epoll_wait"},
    {"ilillu", "copy_file_range splice"},
    {"ililu", "linkat move_mount renameat2"},
    {"iliu", "faccessat2"},
    {"illi", "fstatat64 msgsnd newfstatat readlinkat"},
    {"illiu", "process_madvise"},
    {"illli", "name_to_handle_at"},
    {"illllu", "move_pages preadv2 pwritev2"},
    {"illlu", "_llseek execveat file_getattr file_setattr fsetxattr"},
    {"illoi", "msgrcv"},
    {"illu", "accept4 cachestat mq_timedsend recv recvfrom send signalfd4 utimensat vmsplice"},
    {"illuli", "sendto"},
    {"illw", "pread64 pwrite64"},
    {"ilu", "fchmodat fspick getdents getdents64 getxattrat inotify_add_watch listxattrat "
        "mkdirat mount_setattr open_by_handle_at open_tree open_tree_attr recvmsg "
        "removexattrat sched_setattr semop semtimedop sendmsg setxattrat wait4 waitpid"},
    {"ilulu", "bpf"},
    {"iluu", "fchmodat2 mknodat openat recvmmsg sched_getattr sendmmsg statx"},
    {"io", "ftruncate"},
    {"iou", "lseek"},
    {"iu", "clock_nanosleep fchmod fcntl fcntl64 flock ioctl landlock_restrict_self pidfd_open "
        "prlimit64 process_mrelease sched_getaffinity sched_setaffinity setns timer_settime "
        "timerfd_create timerfd_settime"},
    {"iud", "quotactl_fd"},
    {"iui", "membarrier"},
    {"iulli", "fsconfig"},
    {"iulu", "io_uring_register"},
    {"iuu", "fsmount"},
    {"iuuu", "io_uring_enter"},
    {"iuwi", "fanotify_mark"},
    {"iw", "ftruncate64 readahead"},
    {"iwli", "fadvise64 fadvise64_64"},
    {"iwwu", "sync_file_range"},
    {"ldd", "chown chown32 lchown lchown32"},
    {"li", "access setdomainname sethostname symlinkat"},
    {"liii", "perf_event_open"},
    {"liu", "mq_open"},
    {"liullu", "futex"},
    {"lli", "ioperm madvise readlink"},
    {"lliu", "futex_wake"},
    {"llli", "pkey_mprotect request_key"},
    {"lllli", "add_key mmap mmap2"},
    {"lllllu", "mbind"},
    {"llllu", "lsetxattr setxattr"},
    {"lllu", "listmount statmount"},
    {"llluli", "futex_wait"},
    {"llu", "getrandom landlock_create_ruleset lsm_list_modules mlock2 msync"},
    {"lo", "io_submit truncate"},
    {"loo", "io_getevents io_pgetevents"},
    {"lu", "chmod creat fsopen memfd_create mkdir pipe2 ppoll swapon umount2"},
    {"lui", "poll"},
    {"luii", "futex_requeue"},
    {"luu", "mknod open"},
    {"luuli", "futex_waitv"},
    {"luuu", "rseq"},
    {"oi", "ptrace"},
    {"u", "alarm epoll_create1 eventfd getrlimit inotify_init1 io_setup io_uring_setup iopl "
        "memfd_secret mlockall personality setrlimit ugetrlimit userfaultfd ustat"},
    {"ui", "msgget"},
    {"uii", "semget"},
    {"uld", "quotactl"},
    {"uli", "shmget"},
    {"ullu", "lsm_get_self_attr"},
    {"uluu", "lsm_set_self_attr"},
    {"uu", "eventfd2 fanotify_init seccomp"},
    {"uuu", "close_range"},
};
// clang-format on

std::string_view shape_of(std::string_view call) {
  static const auto by_call = [] {
    std::unordered_map<std::string_view, std::string_view> all;
    for (const Shape& shape : shapes) {
      for (const auto name : std::views::split(shape.calls, ' ')) {
        all.emplace(std::string_view(name.begin(), name.end()), shape.arguments);
      }
    }
    return all;
  }();
  constexpr std::string_view suffix = "_time64";
  call.remove_suffix(call.ends_with(suffix) ? suffix.size() : 0);
  const auto found = by_call.find(call);
  return found == by_call.end() ? "" : found->second;
}

}  // namespace

CallArguments::CallArguments(std::string_view call, bool is_narrow) {
  // On i386 these two take a pointer to their arguments.
  const std::string_view shape =
      is_narrow && (call == "select" || call == "mmap") ? "" : shape_of(call);
  // A `w` takes two registers there, and perhaps a third to align them.
  for (std::size_t i = 0; i < shape.size() && (!is_narrow || shape[i] != 'w'); ++i) {
    if (shape[i] == 'i' || (shape[i] == 'o' && is_narrow)) {
      widths_[i] = Width::signed_int;
    } else if (shape[i] == 'u' || shape[i] == 'd') {
      widths_[i] = shape[i] == 'u' ? Width::unsigned_int : Width::id;
    }
  }
}

}  // namespace dtq
