// The kinds of event, and of the parts that events have; see event.h. The BPF programs include this
// too, so it is both C and C++.
#pragma once

#include <linux/types.h>

#ifdef __cplusplus
namespace dtq {
#endif

// NOLINTBEGIN(performance-enum-size, modernize-use-using)

// The comments list the words, and then the text part if there is one. A trace gives as many of
// them as it knows.
enum EventKind {
  // A thread that was there before the trace: its parent's pid; its name.
  task_found,
  // The six arguments, or as many as were asked for. `number` is the call's; see below.
  call_entry,
  // The result as the kernel has it, which is -errno on failure. Or the result, and then errno.
  call_return,
  // In the parent: the child's pid, or `own_process`; its tid; whether it is the parent's sibling;
  // and whether it has had events already.
  task_forked,
  // The pid and tid of the thread that is renamed, and whether an exec does it; its new name.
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
  // A Departure, the priority, and the next thread's pid, tid and priority; its name.
  switched_out,
  // The priority.
  switched_in,
  // In the waker: the sleeper's pid, tid and priority; its name.
  task_woken,
  // The pid, tid and priority of a thread that can run again, and its CPU; its name.
  task_enqueued,
  // For these two, `number` is that of an EventType, and the words are its Measures.
  counter_sampled,
  tracepoint_hit,
  // Its start, size and offset in the file, and the file's device and inode; its path. In kernel
  // mode it is the kernel or a module.
  code_mapped,
  // The site's id, and the registers as `user_regs_struct` begins.
  user_probe_hit,
  // A probe of <dtq/probe.h>; see live/app/site_list.h.
  app_probe_hit,
  // The kernel has made a function as it ran: its start and size; its name.
  kernel_code_made,
  // A new thread's first sign of life, in a tracer's log.
  task_started,
  // In a process's first thread: the tid of the one that has called execve, and so takes its place.
  task_superseded,
  // It only tells which process a thread is in, and fires nothing.
  task_mentioned,
  // The thread runs again after a tracer's stop: the time at which that began, which `vtimestamp`
  // leaves out, and the CPU time that the kernel had counted by then.
  stop_ended,
  // A socket that the thread holds, at the start or just before a call that changes it returns: the
  // descriptor, the protocol, and the kernel's address of it and its state; its two addresses.
  socket_seen,
  // For these two, `number` is that of an EventType, and the parts have its fields. A span's words
  // are in span_step.h.
  record_logged,
  span_stepped,
  // The thread is in another cgroup than the last one told. A child has its parent's. The text
  // parts are the names on its path, the innermost first.
  task_moved,
  // `number` is a place among the Request's functions. The words are the arguments, and then any
  // result.
  function_hit,
  // In no thread. The call with a tally_part has been made again: the tally's place and its serial,
  // and how often.
  tally_closed,
};

enum Departure { departure_preempted, departure_asleep, departure_dead };

enum { own_process = -3 };

// A call's `number` is the kernel's, plus `narrow_calls` if it is made through the 32-bit ABI. See
// also Calls, in contents.h.
enum { narrow_calls = 1024, call_numbers = 2048, unknown_call = narrow_calls - 1 };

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
  // As kernel_stack_part, for user mode.
  user_chain_part,
  // Registers as perf samples them: `address` is their mask, and `is_cut` means 32 bits.
  sampled_registers_part,
  // Stacks that the trace names itself, and the frame of a sample's `ip`, as in stack_text.h.
  kernel_frames_part,
  user_frames_part,
  sampled_frame_part,
  // What the trace calls the event's own thread.
  name_part,
  // Of a mapped file, in hexadecimal.
  build_id_part,
  // An AttachedFlow; see span_step.h.
  flow_part,
  // A socket's ends, each as a `struct sockaddr`. One that it lacks is empty or left out.
  local_address_part,
  peer_address_part,
  // A PythonFrame; see symbols/python_frame.h.
  python_frame_part,
  // Later calls that are like this one are only counted. `address` has the place of that tally in
  // its high half, and in its low a serial from 1, which tells it from others in that place.
  tally_part,
  // From here on, the planned columns of a record; see EventBlock::add_field().
  first_field_part = 256,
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
}  // namespace dtq
#endif
