#include "runtime/trace/arch/pointees.h"

#include <array>

#include "runtime/trace/arch/find_named.h"

namespace dtq {
namespace {

using enum Pointee::Shape;
using enum Pointee::Count;

constexpr Pointee single(std::string_view name, std::uint16_t size, std::string_view layout) {
  return {name, items, one, size, layout};
}

constexpr std::string_view message_layout =
    "{msg_name=<message_name 0>, msg_namelen=<unsigned 8>, msg_iov=<message_vectors 16>, "
    "msg_iovlen=<size 24>, msg_controllen=<size 40>, msg_flags=<message 48>}";
constexpr std::string_view vector_layout = "{iov_base=<vector_data 0>, iov_len=<size 8>}";

// The layouts are the kernel's on x86-64 and, unless there is one named after it, on arm64. They
// have the members that strace shows, and a size reaches only as far as the last of those.
// clang-format off
constexpr auto pointees = std::to_array<Pointee>({
    // These are named after the argument types that have them.
    {"path", string}, {"pathname", string}, {"name", string}, {"argv", strings},
    {"input", bytes, next_argument}, {"output", bytes, result}, {"output_text", string},
    {"sockaddr", socket_address, next_argument, 112}, single("fd_pair", 8, "[<int 0>, <int 4>]"),

    {"logged", logged_text},
    single("int32", 4, "[<int 0>]"),
    single("int64", 8, "[<long 0>]"),

    // Files
    single("stat", 56, "{st_mode=<file_mode 24>, <size_or_device 24 24>, ...}"),
    single("arm64_stat", 56, "{st_mode=<file_mode 16>, <size_or_device 16 32>, ...}"),
    single("statx", 48, "{stx_mask=<statx_mask 0>, stx_attributes=<bits 8>, "
                        "stx_mode=<file_mode 28>, stx_size=<size 40>, ...}"),
    single("statfs", 56, "{f_type=<bits 0>, f_bsize=<long 8>, f_blocks=<size 16>, f_bfree=<size 24>, "
                         "f_bavail=<size 32>, f_files=<size 40>, f_ffree=<size 48>, ...}"),
    single("open_how", 24, "{flags=<open 0>, mode=<mode 8>, resolve=<bits 16>}"),
    {"iovecs", vectors, next_argument, 16, vector_layout},

    // Waiting for events
    {"pollfds", items, next_argument, 8, "{fd=<int 0>, events=<poll 4 2>}", "ready_pollfds"},
    {"ready_pollfds", items, next_argument, 8, "<if_ready 0>"},
    single("ready_pollfd", 8, "{fd=<int 0>, revents=<poll 6 2>}"),
    {"readfds", descriptor_set, first_argument, 128, "", "ready_readfds"},
    {"writefds", descriptor_set, first_argument, 128, "", "ready_writefds"},
    {"exceptfds", descriptor_set, first_argument, 128, "", "ready_exceptfds"},
    {"ready_readfds", descriptor_set, first_argument, 128, "in "},
    {"ready_writefds", descriptor_set, first_argument, 128, "out "},
    {"ready_exceptfds", descriptor_set, first_argument, 128, "except "},
    single("epoll_event", 12, "{events=<epoll_events 0>, data={u32=<unsigned 4>, u64=<size 4>}}"),
    {"epoll_ready", items, result, 12, "<epoll_event 0>"},
    single("arm64_epoll_event", 16,
           "{events=<epoll_events 0>, data={u32=<unsigned 8>, u64=<size 8>}}"),
    {"arm64_epoll_ready", items, result, 16, "<arm64_epoll_event 0>"},

    // Sockets
    {"peer", socket_address, behind_next_argument, 112},
    {"optval", option, next_argument, 32},
    {"got_optval", option, behind_next_argument, 32},
    {"msghdr", messages, one, 56, message_layout},
    {"mmsghdrs", messages, result, 64, "{msg_hdr=<msghdr 0>, msg_len=<unsigned 56>}"},

    // Processes
    {"wstatus", items, one_if_result, 4, "[{<wait_status 0>}]"},
    single("child_info", 28, "{si_signo=<sig 0>, si_code=<child_code 8>, si_pid=<int 16>, "
                             "si_uid=<id 20>, si_status=<int 24>}"),
    single("clone_args", 56, "{flags=<clone 0>, exit_signal=<sig 32>, stack=<pointer 40>, "
                             "stack_size=<bits 48>}"),
    single("rlimit", 16, "{rlim_cur=<limit 0>, rlim_max=<limit 8>}"),
    single("usage", 32, "{ru_utime=<timeval 0>, ru_stime=<timeval 16>, ...}"),
    {"child_usage", items, one_if_result, 32, "<usage 0>"},
    single("utsname", 130, "{sysname=<letters 0>, nodename=<letters 65>, ...}"),
    single("sysinfo", 48, "{uptime=<long 0>, loads=[<size 8>, <size 16>, <size 24>], "
                          "totalram=<size 32>, freeram=<size 40>, ...}"),

    // Signals
    single("sigset", 8, "<signals 0>"),
    single("sigaction", 32, "{sa_handler=<handler 0>, sa_mask=<signals 24>, "
                            "sa_flags=<sa_flags 8><restorer 8>}"),
    single("stack_t", 24, "{ss_sp=<pointer 0>, ss_flags=<ss_flags 8>, ss_size=<size 16>}"),

    // Time
    single("timespec", 16, "{tv_sec=<long 0>, tv_nsec=<long 8>}"),
    single("timeval", 16, "{tv_sec=<long 0>, tv_usec=<long 8>}"),
    single("timespecs", 32, "[<file_time 0>, <file_time 16>]"),
    single("itimerspec", 32, "{it_interval=<timespec 0>, it_value=<timespec 16>}"),
    single("itimerval", 32, "{it_interval=<timeval 0>, it_value=<timeval 16>}"),
});
// clang-format on

}  // namespace

const Pointee* find_pointee(std::string_view name) {
  return find_named<pointees>(name);
}

}  // namespace dtq
