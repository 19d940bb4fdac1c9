// Which system calls a traced thread must stop at, and why.
#pragma once

#include <linux/audit.h>
#include <linux/filter.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/trace/arch/host.h"
#include "runtime/trace/live/request.h"
#include "runtime/trace/model/event_kinds.h"

namespace dtq::live {

// As seccomp and ptrace tell the 32-bit one.
inline constexpr std::uint32_t narrow_abi = host::is_arm64 ? AUDIT_ARCH_ARM : AUDIT_ARCH_I386;

// What the tracer learns from a call, whether or not a probe names it.
enum class Role : std::uint8_t {
  none,
  // It may rename the thread, or give it a seccomp filter.
  prctl,
  seccomp,
  // A thread is also renamed by a write to its `comm` in /proc.
  open,
  openat,
  write,
  close,
  set_ids,
  mmap,
  mprotect,
  // The arguments begin with: a pid and the signal; a tid and the signal; a pid, a tid and the
  // signal; a pidfd and the signal.
  kill,
  tkill,
  tgkill,
  pidfd_send_signal,
  fork,
  execve,
  restart_syscall,
};

struct PlannedCall {
  // Holds if the argument has one of the bits set.
  struct Condition {
    std::uint8_t argument;
    std::uint32_t bits;

    bool operator==(const Condition&) const = default;
  };

  const Capture* on_entry = nullptr;
  const Capture* on_return = nullptr;
  Role role = Role::none;
  bool stops = false;
  // If there is one, the call has its role, and stops for the sake of it, only where this holds.
  std::optional<Condition> condition = {};
};

class CallPlan {
 public:
  explicit CallPlan(const Request& request);

  const Request& request() const { return *request_; }
  const PlannedCall& operator[](std::size_t number) const { return calls_[number]; }

  // If they are open for the sake of samples or switches, they also tell of names and mappings.
  bool uses_perf_events() const { return !request_->samplers.empty() || request_->switches; }
  // Whether a switch needs what only a stop at the entry of its call can capture.
  bool captures_for_switches() const;
  // If not, a thread's name and credentials are looked up whenever it stops.
  bool watches_calls() const { return watches_calls_; }

 private:
  void assign_roles();

  const Request* request_;
  std::vector<PlannedCall> calls_{call_numbers};
  bool watches_calls_ = false;
};

// The seccomp filter that lets a command make the calls that are not traced without stopping.
std::vector<sock_filter> make_filter(const CallPlan& plan);
bool can_install_filter();

// Tells a stop that this filter asked for from one that the program's own did.
inline constexpr std::uint32_t own_filter_mark = 0xd7d7;

}  // namespace dtq::live
