#include "runtime/trace/live/ptrace/call_plan.h"

#include <fcntl.h>
#include <linux/seccomp.h>
#include <seccomp.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>

#include "runtime/trace/model/socket_calls.h"

namespace dtq::live {
namespace {

const Capture* wished(const std::vector<Wish>& wishes, std::size_t number) {
  return number < wishes.size() && wishes[number] ? &*wishes[number] : nullptr;
}

// In each ABI that has a call of that name.
std::vector<int> numbers_of(const char* name) {
  std::vector<int> numbers;
  if (const int wide = seccomp_syscall_resolve_name_arch(SCMP_ARCH_NATIVE, name); wide >= 0) {
    numbers.push_back(wide);
  }
  if (const int narrow = seccomp_syscall_resolve_name_arch(narrow_abi, name); narrow >= 0) {
    numbers.push_back(narrow_calls + narrow);
  }
  return numbers;
}

// libseccomp takes a call of the 32-bit ABI only by a name that it knows, which leaves out every
// call newer than the library. So the filter is laid out here, as ranges of numbers. The kernel
// caches the verdict for each number that is always allowed, and does not run the filter for those.
using Filter = std::vector<sock_filter>;

constexpr sock_filter allow = {BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ALLOW};
constexpr sock_filter stop = {BPF_RET | BPF_K, 0, 0, SECCOMP_RET_TRACE | own_filter_mark};

sock_filter load(std::size_t offset) {
  return {BPF_LD | BPF_W | BPF_ABS, 0, 0, static_cast<__u32>(offset)};
}

sock_filter skip_if(int test, std::size_t operand, std::size_t count) {
  return {static_cast<__u16>(BPF_JMP | test | BPF_K), static_cast<__u8>(count), 0,
          static_cast<__u32>(operand)};
}

Filter verdict_for(const PlannedCall& call) {
  if (call.stops || !call.condition) {
    return {call.stops ? stop : allow};
  }
  return {load(offsetof(seccomp_data, args) + (call.condition->argument * sizeof(__u64))),
          skip_if(BPF_JSET, call.condition->bits, 1), allow, stop};
}

void append(Filter& filter, const Filter& more) {
  filter.insert(filter.end(), more.begin(), more.end());
}

Filter filter_for_abi(const CallPlan& plan, std::size_t first) {
  Filter filter = {load(offsetof(seccomp_data, nr))};
  for (std::size_t number = 0; number < unknown_call; ++number) {
    const PlannedCall& call = plan[first + number];
    const PlannedCall& next = plan[first + number + 1];
    if (call.stops != next.stops || call.condition != next.condition) {
      const Filter verdict = verdict_for(call);
      filter.push_back(skip_if(BPF_JGT, number, verdict.size()));
      append(filter, verdict);
    }
  }
  append(filter, verdict_for(plan[first + unknown_call]));
  return filter;
}

}  // namespace

CallPlan::CallPlan(const Request& request) : request_(&request) {
  for (std::size_t number = 0; number < calls_.size(); ++number) {
    PlannedCall& call = calls_[number];
    call.on_entry = wished(request.call_entries, number);
    call.on_return = wished(request.call_returns, number);
    call.stops = call.on_entry != nullptr || call.on_return != nullptr || captures_for_switches() ||
                 (request.sockets && host::socket_call(number) != host::no_socket_call);
    watches_calls_ = watches_calls_ || call.stops;
  }
  // Samples and switches come between stops, and only root's processes can change their real ids.
  const bool follows_ids = request.credentials && uses_perf_events() && geteuid() == 0;
  watches_calls_ = watches_calls_ || request.signals_sent || follows_ids ||
                   (request.mappings && !uses_perf_events());
  assign_roles();
}

bool CallPlan::captures_for_switches() const {
  const Wish& wish = request_->switches;
  return wish && (wish->user_stack || !wish->reads.empty());
}

void CallPlan::assign_roles() {
  const auto assign = [&](Role role, std::initializer_list<const char*> names, bool stops = true,
                          std::optional<PlannedCall::Condition> condition = {}) {
    for (const char* name : names) {
      for (const int number : numbers_of(name)) {
        calls_[number].role = role;
        calls_[number].condition = condition;
        calls_[number].stops = calls_[number].stops || (stops && !condition);
      }
    }
  };
  assign(Role::fork, {"fork", "vfork", "clone", "clone3"}, false);
  assign(Role::execve, {"execve"}, false);
  assign(Role::restart_syscall, {"restart_syscall"}, false);
  if (host::is_arm64) {
    // Even an ignored signal makes these fail. See CallWatcher::on_exit().
    assign(Role::none, {"epoll_pwait", "epoll_pwait2", "io_getevents", "rt_sigtimedwait", "semop",
                        "semtimedop"});
  }
  assign(Role::prctl, {"prctl"});
  assign(Role::seccomp, {"seccomp"});
  if (!uses_perf_events()) {
    assign(Role::open, {"open"}, true, {{1, O_WRONLY | O_RDWR}});
    assign(Role::openat, {"openat"}, true, {{2, O_WRONLY | O_RDWR}});
    assign(Role::write, {"write", "writev"}, false);
    assign(Role::close, {"close", "dup2", "dup3"}, false);
  }
  if (request_->mappings && !uses_perf_events()) {
    assign(Role::mmap, {"mmap", "mmap2"}, true, {{2, PROT_EXEC}});
    assign(Role::mprotect, {"mprotect", "pkey_mprotect"}, true, {{2, PROT_EXEC}});
  }
  if (request_->credentials) {
    assign(Role::set_ids,
           {"setuid", "setreuid", "setresuid", "setgid", "setregid", "setresgid", "setuid32",
            "setreuid32", "setresuid32", "setgid32", "setregid32", "setresgid32"});
  }
  if (request_->signals_sent) {
    assign(Role::kill, {"kill", "rt_sigqueueinfo"});
    assign(Role::tkill, {"tkill"});
    assign(Role::tgkill, {"tgkill", "rt_tgsigqueueinfo"});
    assign(Role::pidfd_send_signal, {"pidfd_send_signal"});
  }
}

bool can_install_filter() {
  // The kernel reads the filter only once it has accepted the rest.
  const long result =
      syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, nullptr);
  return result < 0 && errno == EFAULT;
}

std::vector<sock_filter> make_filter(const CallPlan& plan) {
  const Filter wide = filter_for_abi(plan, 0);
  Filter filter = {load(offsetof(seccomp_data, arch)),
                   skip_if(BPF_JEQ, seccomp_arch_native(), 1),
                   {BPF_JMP | BPF_JA, 0, 0, static_cast<__u32>(wide.size())}};
  append(filter, wide);
  append(filter, filter_for_abi(plan, narrow_calls));
  return filter;
}

}  // namespace dtq::live
