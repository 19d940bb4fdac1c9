#include "runtime/trace/live/ptrace/tracee.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/ptrace.h>
#include <sys/uio.h>

#include <algorithm>
#include <cerrno>
#include <csignal>

#include "runtime/base/file_descriptor.h"
#include "runtime/trace/live/ptrace/call_plan.h"
#include "runtime/trace/model/event_kinds.h"

namespace dtq::live {

Call make_call(std::uint32_t abi, std::uint64_t number,
               std::span<const std::uint64_t, 6> arguments) {
  const bool is_narrow = abi == narrow_abi;
  // The kernel looks only at the lower half.
  const std::uint32_t known = std::min<std::uint32_t>(number, unknown_call);
  Call call = {static_cast<std::uint16_t>(is_narrow ? narrow_calls + known : known)};
  std::ranges::transform(arguments, call.arguments.begin(), [&](std::uint64_t argument) {
    return static_cast<Word>(is_narrow ? static_cast<std::uint32_t>(argument) : argument);
  });
  return call;
}

CallStop Tracee::call_stop() const {
  using enum CallStop::Kind;
  __ptrace_syscall_info info = {};
  ptrace(PTRACE_GET_SYSCALL_INFO, id.tid, sizeof info, &info);
  switch (info.op) {
    case PTRACE_SYSCALL_INFO_ENTRY:
      return {entry, make_call(info.arch, info.entry.nr, info.entry.args)};
    case PTRACE_SYSCALL_INFO_SECCOMP:
      return {info.seccomp.ret_data == own_filter_mark ? own_filter : other_filter,
              make_call(info.arch, info.seccomp.nr, info.seccomp.args)};
    case PTRACE_SYSCALL_INFO_EXIT:
      return {exit, {}, info.exit.rval};
    default:
      return {};
  }
}

std::optional<std::int32_t> Tracee::message_of(int event) const {
  unsigned long message = 0;
  siginfo_t stop = {};
  // SIGKILL may have moved it on to its last stop, which has a message of its own.
  if (ptrace(PTRACE_GETEVENTMSG, id.tid, nullptr, &message) != 0 ||
      ptrace(PTRACE_GETSIGINFO, id.tid, nullptr, &stop) != 0 || stop.si_code >> 8 != event) {
    return std::nullopt;
  }
  return static_cast<std::int32_t>(message);
}

// Any request waits for that.
void Tracee::await_switch() const {
  unsigned long ignored = 0;
  ptrace(PTRACE_GETEVENTMSG, id.tid, nullptr, &ignored);
}

std::optional<std::size_t> Tracee::read(std::uint64_t address, std::span<char> into) const {
  const iovec local = {into.data(), into.size()};
  // NOLINTNEXTLINE(performance-no-int-to-ptr): an address of the other process
  const iovec remote = {reinterpret_cast<void*>(address), into.size()};
  ssize_t count = process_vm_readv(id.tid, &local, 1, &remote, 1, 0);
  if (count < 0 && errno != EFAULT && errno != ESRCH) {
    // Containers often forbid that call.
    const std::string path = fmt::format("/proc/{}/mem", id.tid);
    const FileDescriptor memory(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!memory) {
      return std::nullopt;
    }
    count = pread(memory.get(), into.data(), into.size(), static_cast<off_t>(address));
  }
  return std::max<ssize_t>(count, 0);
}

void Tracee::resume(bool stops_at_calls, int signal) const {
  ptrace(stops_at_calls ? PTRACE_SYSCALL : PTRACE_CONT, id.tid, nullptr, long{signal});
}

void Tracee::listen() const {
  ptrace(PTRACE_LISTEN, id.tid, nullptr, nullptr);
}

void Tracee::interrupt() {
  remember_call();
  is_interrupted = ptrace(PTRACE_INTERRUPT, id.tid, nullptr, nullptr) == 0;
}

}  // namespace dtq::live
