// libseccomp takes a call of the 32-bit ABI only by a name that it knows, which leaves out every
// call newer than the library. So the filter is laid out here, as ranges of numbers. The kernel
// caches the verdict for each number that is always allowed, and does not run the filter for those.
#include "runtime/trace/live/ptrace/seccomp_filter.h"

#include <linux/audit.h>
#include <linux/seccomp.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>

namespace dtq::live {
namespace {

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

bool can_install_filter() {
  // The kernel reads the filter only once it has accepted the rest.
  const long result =
      syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, nullptr);
  return result < 0 && errno == EFAULT;
}

std::vector<sock_filter> make_filter(const CallPlan& plan) {
  const Filter wide = filter_for_abi(plan, 0);
  Filter filter = {load(offsetof(seccomp_data, arch)),
                   skip_if(BPF_JEQ, AUDIT_ARCH_X86_64, 1),
                   {BPF_JMP | BPF_JA, 0, 0, static_cast<__u32>(wide.size())}};
  append(filter, wide);
  append(filter, filter_for_abi(plan, narrow_calls));
  return filter;
}

}  // namespace dtq::live
