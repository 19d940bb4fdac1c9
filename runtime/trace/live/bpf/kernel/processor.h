// What the kernel keeps in other places on x86-64 than on arm64.
#pragma once

#include "runtime/trace/arch/host.h"
#include "runtime/trace/live/bpf/kernel/types.h"

// The call that `registers` are in, or a negative number if the kernel has forgotten it.
static __always_inline __u64 number_in(const struct pt_regs* registers) {
  return DTQ_ON_ARM64 ? (__u64)registers->syscallno : registers->orig_ax;
}

// Whether the thread's system call is one of the 32-bit ABI.
static __always_inline int is_in_narrow_call(const struct task_struct* current) {
  enum { arm64_flag = 1 << 22, x86_status = 0x2 };
  return (DTQ_ON_ARM64 ? current->thread_info.flags & arm64_flag
                       : current->thread_info.status & x86_status) != 0;
}

static __always_inline __u64 register_at(const void* registers, int place) {
  __u64 value = 0;
  bpf_probe_read_kernel(&value, sizeof value, (const __u64*)registers + place);
  return value;
}

// Where glibc's `struct pthread` is, which lies at the top of any stack but the first. On arm64 it
// ends at the thread pointer, and has another size in each version.
static __always_inline __u64 thread_descriptor(struct task_struct* current) {
  return DTQ_ON_ARM64 ? (__u64)BPF_CORE_READ(current, robust_list) - robust_list_offset
                      : current->thread.fsbase;
}
