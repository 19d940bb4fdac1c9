// The programs at the entry and the return of system calls.
#pragma once

#include <asm/unistd.h>

#include "runtime/trace/live/bpf/kernel/captures.h"
#include "runtime/trace/live/bpf/kernel/sockets.h"
#include "runtime/trace/live/bpf/kernel/tallies.h"

// A sigreturn replaces the register that holds its number with -1, and an exec that succeeds puts
// there that of the new program's execve.
static __always_inline int may_be_renumbered(__u32 number) {
  const __u32 narrow = number - narrow_calls;
  return number == __NR_rt_sigreturn || number == __NR_execve || number == __NR_execveat ||
         narrow == narrow_execve || narrow == narrow_sigreturn || narrow == narrow_rt_sigreturn ||
         narrow == narrow_execveat || number % narrow_calls == unknown_call;
}

static __always_inline int has_seccomp(struct task_struct* task) {
  return bpf_core_field_exists(task->seccomp.mode) && task->seccomp.mode != 0;
}

static __always_inline __u32 call_number(struct task_struct* current, __u64 number) {
  number = number < narrow_calls ? number : unknown_call;
  number += is_in_narrow_call(current) ? narrow_calls : 0;
  barrier_var(number);
  return number & (call_numbers - 1);
}

static __always_inline void set_arguments(Record* record, const void* from, int is_narrow) {
  // On arm64 the first lies far from the others.
  __u64 registers[DTQ_ON_ARM64 ? 6 : 15];
  bpf_probe_read_kernel(registers, sizeof registers, from);
#pragma unroll
  for (__u32 i = 0; i < 6; ++i) {
    if (i < settings.call_arguments) {
      const __u64 value = DTQ_ON_ARM64 && i == 0 ? register_at(from, call_registers[0])
                          : is_narrow            ? registers[narrow_call_registers[i]]
                                                 : registers[call_registers[i]];
      record->words[i] = (__s64)(is_narrow ? (__u32)value : value);
    }
  }
}

// Runs before on_call_entry, where the kernel lets such a program sleep. It is a program of its own
// because, while it sleeps, the kernel skips it for the CPU's other threads.
SEC("tp_btf/sys_enter")
int touch_call_memory(__u64* arguments) {
  struct task_struct* current = bpf_get_current_task_btf();
  const __u32 recipe = settings.call_entries[call_number(current, arguments[1])];
  if (recipe > plain_recipe && recipe_at(recipe)->steps > 0) {
    touch_pages(find_task(current), address_of((void*)arguments[0]), recipe);
  }
  return 0;
}

static __always_inline int may_tally(__u32 number, __u32 recipe) {
  return settings.tallies_calls && recipe == plain_recipe && !may_be_renumbered(number);
}

static __always_inline int tell_of_entry(__u64* arguments, struct task_struct* current,
                                         __u32 number, const int is_refused) {
  const __u32 recipe = settings.call_entries[number];
  Task* task = recipe == no_recipe ? nullptr : traced_caller(current, 0);
  if (task && !is_refused && settings.call_arguments == 0 && may_tally(number, recipe)) {
    tally_call(task, number, 0, 0);
    return 0;
  }
  if (task) {
    keep_pace(recipe);
  }
  Scene scene = {.source = arguments[0]};
  Record* record = task ? begin_record(&scene, task, call_entry, settings.call_arguments) : nullptr;
  if (!record) {
    return 0;
  }
  record->header.number = number;
  if (settings.call_arguments > 0) {
    set_arguments(record, (const void*)arguments[0], number >= narrow_calls);
  }
  capture(arguments, &scene, task, recipe);
  Piece* mark =
      settings.has_entry_reads && scene.has_unread_memory ? begin_piece(&scene, 0) : nullptr;
  if (mark) {
    end_piece(&scene, mark, (PartHeader){.kind = retry_piece});
    task->retry_recipe = recipe;
    task->retry_time = scene.time;
  }
  end_record(&scene, record);
  return 0;
}

SEC("tp_btf/sys_enter")
int on_call_entry(__u64* arguments) {
  struct task_struct* current = bpf_get_current_task_btf();
  const __u32 number = call_number(current, arguments[1]);
  const int is_filtered = settings.call_entries[number] != no_recipe && has_seccomp(current);
  Task* task = is_filtered || may_be_renumbered(number) ? find_task(current) : nullptr;
  if (task) {
    task->renumbered_call = number + 1;
    task->is_between_calls = 0;
    if (settings.is_command && number == __NR_execve) {
      open_gate(task, current);
    }
  }
  return tell_of_entry(arguments, current, number, 0);
}

// By now the call itself has brought in the pages that it needed, and the arguments are still in
// their registers.
static __always_inline void retry_reads(struct task_struct* current) {
  Task* task = find_task(current);
  if (!task || task->retry_recipe == no_recipe) {
    return;
  }
  Scene scene = {.source = (__u64)bpf_task_pt_regs(current)};
  Record* record = begin_record(&scene, task, late_memory_record, 1);
  if (record) {
    record->words[0] = (__s64)task->retry_time;
    take_steps(&scene, task, task->retry_recipe);
    end_record(&scene, record);
  }
  task->retry_recipe = no_recipe;
}

// The last moment at which a process that calls execve has its memory.
SEC("tp_btf/sched_prepare_exec")
int on_prepare_exec(__u64* arguments) {
  retry_reads(TASK_ARGUMENT(0));
  return 0;
}

SEC("tp_btf/sys_exit")
int on_call_return(__u64* arguments) {
  struct task_struct* current = bpf_get_current_task_btf();
  if (settings.has_entry_reads) {
    retry_reads(current);
  }
  __u32 number = call_number(current, number_in((struct pt_regs*)arguments[0]));
  Task* state = has_seccomp(current) || may_be_renumbered(number) ? find_task(current) : nullptr;
  if (state) {
    // seccomp refuses a call before the kernel tells of its entry.
    const int is_refused = state->is_between_calls;
    state->is_between_calls = has_seccomp(current);
    if (is_refused) {
      tell_of_entry(arguments, current, number, 1);
    } else if (may_be_renumbered(number) && state->renumbered_call != 0) {
      number = state->renumbered_call - 1;
      barrier_var(number);
      number &= call_numbers - 1;
    }
  }
  const __u32 own_number = number % narrow_calls;
  const int needs_failure =
      number == own_number && settings.needs_failure[own_number] && !may_be_renumbered(number);
  if (needs_failure && (__s64)arguments[1] >= 0 && shared.has_returned[own_number]) {
    return 0;
  }
  const __u32 recipe = settings.call_returns[number];
  Task* task = recipe == no_recipe ? nullptr : traced_caller(current, 1);
  if (task && needs_failure) {
    shared.has_returned[own_number] = 1;
  }
  if (task && may_tally(number, recipe)) {
    tally_call(task, number, 1, (__s64)arguments[1]);
    return 0;
  }
  Scene scene = {.source = arguments[0]};
  Record* record = task ? begin_record(&scene, task, call_return, 1) : nullptr;
  if (record) {
    record->header.number = number;
    record->words[0] = (__s64)arguments[1];
    capture(arguments, &scene, task, recipe);
    end_record(&scene, record);
  }
  return 0;
}
