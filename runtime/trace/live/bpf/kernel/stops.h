// Holding a thread until dtq has put probes in new code; see escorts.h.
#pragma once

#include "runtime/trace/live/bpf/kernel/tasks.h"

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, summons_ring_size);
} summonses SEC(".maps");

static __always_inline void summon(const Task* task, __u32 kind, __u32 ticket) {
  Summons summons = {bpf_ktime_get_ns(), task->pid, task->tid, kind, ticket};
  if (bpf_ringbuf_output(&summonses, &summons, sizeof summons, BPF_RB_FORCE_WAKEUP) != 0) {
    __sync_fetch_and_add(&shared.stop_timeouts, 1);
  }
}

// Tells dtq of a process that it does not hold, if it follows every one.
static __always_inline void tell_unless_held(const Task* state, struct task_struct* task,
                                             __u32 kind) {
  if (settings.follows_children && !state->is_own &&
      (BPF_CORE_READ(task, ptrace) == 0 ||
       BPF_CORE_READ(task, parent, tgid) != shared.own_process)) {
    summon(state, kind, 0);
  }
}

// Null unless the site is of this process. A child of vfork runs in its parent's memory, probes and
// all, and a child of fork inherits the return probes that are pending.
static __always_inline Task* owner_of_site(__u64 cookie) {
  Task* task = traced(bpf_get_current_task_btf());
  return task && task->pid == ((cookie >> cookie_pid_shift) & cookie_pid_mask) ? task : nullptr;
}

typedef struct Wait {
  __u64 deadline;
  __u32 ticket;
  __u32 progress;
  __u64 next_read;
} Wait;

enum { most_turns = 1 << 23 };

static __always_inline int is_done(const Wait* wait) {
  return *(volatile __u32*)&shared.released[wait->ticket & (ticket_slots - 1)] == wait->ticket ||
         *(volatile __u32*)&shared.is_closing;
}

static long wait_briefly([[maybe_unused]] __u32 turn, Wait* wait) {
  const __u64 now = bpf_ktime_get_ns();
  // Attaching a probe waits until each CPU has been through the scheduler. Where the kernel is not
  // preemptible, this read takes ours there. It is rare, since it holds a lock that attaching
  // needs.
  if (now > wait->next_read) {
    struct task_struct* current = bpf_get_current_task_btf();
    char byte = 0;
    bpf_copy_from_user_task(&byte, 1, (const void*)current->mm->start_stack, current, 0);
    wait->next_read = bpf_ktime_get_ns() + 500000;
  }
  if (wait->progress != shared.attach_progress) {
    wait->progress = shared.attach_progress;
    wait->deadline = now + patience;
  }
  return is_done(wait) || now > wait->deadline;
}

// One bpf_loop() ends too soon. A plain loop around it is more than Linux 6.18's verifier can
// follow.
static long wait_longer([[maybe_unused]] __u32 turn, Wait* outer) {
  Wait wait = *outer;
  const long turns = bpf_loop(most_turns, wait_briefly, &wait, 0);
  *outer = wait;
  return turns < most_turns;
}

// It spins, since a signal would show to the process's parent, and would leave it stopped if dtq
// were killed. The cookie's low half is a SummonsKind.
SEC("uprobe")
int on_stop(void* registers) {
  const __u64 cookie = bpf_get_attach_cookie(registers);
  const Task* task = owner_of_site(cookie);
  if (!task || shared.is_closing) {
    return 0;
  }
  // If dtq has done nothing since it last let a thread wait in vain, it may be suspended.
  if (shared.stalled_progress == shared.attach_progress + 1) {
    summon(task, has_run_on, 0);
    return 0;
  }
  Wait wait = {bpf_ktime_get_ns() + patience, __sync_fetch_and_add(&shared.tickets, 1) + 1,
               shared.attach_progress, 0};
  summon(task, (__u32)cookie, wait.ticket);
  bpf_loop(most_turns, wait_longer, &wait, 0);
  if (!is_done(&wait)) {
    shared.stalled_progress = wait.progress + 1;
    __sync_fetch_and_add(&shared.stop_timeouts, 1);
  }
  return 0;
}
