// The one form in which every back end tells what happened. The BPF programs include this too, so
// it is both C and C++.
//
// An event is a header, some 64-bit words, and some parts. Ids are those of dtq's pid namespace,
// and times are CLOCK_MONOTONIC's.
#pragma once

#include <linux/types.h>

#ifdef __cplusplus
namespace dtq::live {
#endif

// NOLINTBEGIN(performance-enum-size, modernize-use-using)

// The comments list the words, and the text part if there is one.
enum EventKind {
  // A thread that was there before the run: its parent's pid; its name.
  task_found,
  // The six arguments, or as many as were asked for. `number` is the call's; see below.
  call_entry,
  // The result as the kernel has it: -errno on failure.
  call_return,
  // In the parent: the child's pid and tid.
  task_forked,
  // The pid and tid of the thread that is renamed, and perhaps whether an exec does it; its new
  // name.
  task_renamed,
  // Before the return of execve: the tid that the thread had before; its new name.
  task_executed,
  // The status, as wait() would give it.
  task_exited,
  // The real uid and gid, before the first event for which they differ from the last ones told. A
  // child has its parent's.
  task_credentials,
  // The receiver's pid and tid, and the signal; the receiver's name, if it is not traced.
  signal_sent,
  // The signal.
  signal_handled,
  // A Departure, and perhaps: the priority, and the next thread's pid, tid and priority; its name.
  switched_out,
  // Perhaps the priority.
  switched_in,
  // In the waker: the sleeper's pid, tid and priority; its name.
  task_woken,
  // The pid, tid and priority of a thread that can run again, and its CPU; its name.
  task_enqueued,
  // The program counter, whether it is the kernel's, and the address of a page fault. `number` is
  // the place of the sampler in the Request.
  counter_sampled,
  // Code was mapped: its start, size and offset in the file, and the file's device and inode; its
  // path.
  code_mapped,
  // No words, and a payload part. `number` is the place of the tracepoint in the Request.
  tracepoint_hit,
  // The site's id, and the registers as `user_regs_struct` begins.
  user_probe_hit,
  // A probe of <dtq/probe.h>; see app/site_list.h.
  app_probe_hit,
};

enum Departure { departure_preempted, departure_asleep, departure_dead };

// A call's `number` is the kernel's, plus `narrow_calls` if it is made through the 32-bit ABI.
enum { narrow_calls = 1024, call_numbers = 2048, unknown_call = narrow_calls - 1 };
enum { unknown_cpu = 0xffff };

typedef struct EventHeader {
  __u64 time;
  __s32 pid;
  __s32 tid;
  __u16 number;
  __u16 cpu;
  __u8 kind;
  __u8 words;
  __u16 parts;
} EventHeader;

enum PartKind {
  // Without a NUL.
  text_part,
  // The process's bytes from `address` on, as in Batch::add_memory.
  memory_part,
  // Return addresses, innermost first.
  kernel_stack_part,
  // The thread's `user_regs_struct`.
  registers_part,
  // Its stack from `address`, the stack pointer, up.
  user_stack_part,
  // A tracepoint's fields, laid out as its format says.
  payload_part,
};

// `size` bytes follow, padded to a multiple of 8.
typedef struct PartHeader {
  __u64 address;
  __u32 size;
  __u16 kind;
  __u16 is_cut;
} PartHeader;

// NOLINTEND(performance-enum-size, modernize-use-using)

#ifdef __cplusplus
}  // namespace dtq::live
#endif
