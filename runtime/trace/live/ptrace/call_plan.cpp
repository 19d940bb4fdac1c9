#include "runtime/trace/live/ptrace/call_plan.h"

#include <fcntl.h>
#include <seccomp.h>
#include <sys/mman.h>
#include <unistd.h>

namespace dtq::live {
namespace {

const Capture* wished(const std::vector<Wish>& wishes, std::size_t number) {
  return number < wishes.size() && wishes[number] ? &*wishes[number] : nullptr;
}

// In each ABI that has a call of that name.
std::vector<int> numbers_of(const char* name) {
  std::vector<int> numbers;
  if (const int wide = seccomp_syscall_resolve_name_arch(SCMP_ARCH_X86_64, name); wide >= 0) {
    numbers.push_back(wide);
  }
  if (const int narrow = seccomp_syscall_resolve_name_arch(SCMP_ARCH_X86, name); narrow >= 0) {
    numbers.push_back(narrow_calls + narrow);
  }
  return numbers;
}

}  // namespace

CallPlan::CallPlan(const Request& request) : request_(&request) {
  for (std::size_t number = 0; number < calls_.size(); ++number) {
    PlannedCall& call = calls_[number];
    call.on_entry = wished(request.call_entries, number);
    call.on_return = wished(request.call_returns, number);
    call.stops = call.on_entry != nullptr || call.on_return != nullptr || captures_for_switches();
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

}  // namespace dtq::live
