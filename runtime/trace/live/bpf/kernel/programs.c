// The programs that dtq attaches to the kernel. They decide nothing that a script does: they copy
// what the Settings and the Recipes name into the rings. event.h gives each event's words.
#include "runtime/trace/live/bpf/kernel/calls.h"
#include "runtime/trace/live/bpf/kernel/captures.h"
#include "runtime/trace/live/bpf/kernel/cgroups.h"
#include "runtime/trace/live/bpf/kernel/functions.h"
#include "runtime/trace/live/bpf/kernel/sockets.h"
#include "runtime/trace/live/bpf/kernel/stops.h"
#include "runtime/trace/live/bpf/kernel/tallies.h"
#include "runtime/trace/live/bpf/kernel/tasks.h"

// The kernel offers its tracing helpers only to programs that may be used under the GPL.
char terms[] SEC("license") = "Dual MIT/GPL";

// Tasks.

// Begins to trace a task that is running already. Says whether it does.
__noinline int admit(__u64 address) {
  struct task_struct* task = (struct task_struct*)address;
  Task state = {.pid = pid_of(task),
                .tid = tid_at(address),
                .is_living = 1,
                .is_gated = settings.is_command,
                .is_own = BPF_CORE_READ(task, tgid) == shared.own_process};
  if (state.tid == 0) {
    return 0;
  }
  Scene scene = {};
  Record* record = begin_record(&scene, &state, task_found, 1);
  if (record) {
    record->words[0] = pid_of(BPF_CORE_READ(task, real_parent));
    add_name(&scene, task->comm);
    end_record(&scene, record);
  }
  if (settings.credentials) {
    tell_credentials(&state, BPF_CORE_READ(task, real_cred, uid.val),
                     BPF_CORE_READ(task, real_cred, gid.val));
  }
  if (settings.cgroups) {
    tell_cgroup(&state, address);
  }
  Task* added = add_task(task, &state);
  if (added && (BPF_CORE_READ(task, flags) & flag_exiting)) {
    end_life(added);
  }
  return 1;
}

// dtq runs this over all tasks, once the programs below are attached.
SEC("iter/task")
int find_tasks(struct bpf_iter__task* context) {
  struct task_struct* task = context->task;
  if (shared.namespace_address == 0) {
    struct task_struct* own = bpf_get_current_task_btf();
    struct pid* pid = BPF_CORE_READ(own, thread_pid);
    const __u64 level = BPF_CORE_READ(pid, level);
    struct upid* number =
        (struct upid*)((__u64)&pid->numbers[0] + level * bpf_core_type_size(struct upid));
    shared.own_process = own->tgid;
    shared.cgroup_root = (__u64)BPF_CORE_READ(own, nsproxy, cgroup_ns, root_cset, dfl_cgrp);
    shared.namespace_level = level;
    shared.namespace_address = (__u64)BPF_CORE_READ(number, ns);
  }
  if (!task || (task->flags & flag_exiting) || find_task(task)) {
    return 0;
  }
  if (settings.has_roots ? task->tgid != shared.own_process && descends_from_root(task)
                         : settings.cgroup == 0 || is_in_target_cgroup(address_of(task))) {
    admit(address_of(task));
  }
  return 0;
}

// For a task that may be in another cgroup than before.
__noinline int settle(__u64 address) {
  struct task_struct* task = (struct task_struct*)address;
  Task* state = find_task(task);
  if (settings.cgroup != 0 && !is_in_target_cgroup(address)) {
    if (state) {
      if (state->pid == state->tid) {
        tell_unless_held(state, task, has_ended);
      }
      end_life(state);
      forget_task(task);
    }
  } else if (state) {
    if (settings.cgroups) {
      tell_cgroup(state, address);
    }
  } else if (settings.cgroup != 0 && admit(address)) {
    state = find_task(task);
    if (state && state->pid == state->tid) {
      tell_unless_held(state, task, has_run_on);
    }
  }
  return 0;
}

typedef struct ThreadList {
  struct list_head* head;
  struct list_head* node;
} ThreadList;

static long settle_next([[maybe_unused]] __u32 turn, ThreadList* list) {
  struct list_head* node = list->node;
  node = list->node = BPF_CORE_READ(node, next);
  if (!node || node == list->head) {
    return 1;
  }
  settle((__u64)node - bpf_core_field_offset(struct task_struct, thread_node));
  return 0;
}

// The kernel tells once of a process that moves, however many threads it has.
SEC("tp_btf/cgroup_attach_task")
int on_move(__u64* arguments) {
  struct task_struct* task = TASK_ARGUMENT(2);
  if (shared.namespace_address == 0) {
    return 0;
  }
  struct signal_struct* process = BPF_CORE_READ(task, signal);
  ThreadList list = {&process->thread_head, &process->thread_head};
  bpf_loop(most_tasks, settle_next, &list, 0);
  return 0;
}

SEC("tp_btf/task_newtask")
int on_fork(__u64* arguments) {
  struct task_struct* child = TASK_ARGUMENT(0);
  // If on_free missed a task that had this address, a stranger would be traced in its place.
  forget_task(child);
  Task* parent = traced(bpf_get_current_task_btf());
  if (!parent && (settings.has_roots || shared.namespace_address == 0)) {
    return 0;
  }
  // clone3 can start a process in another cgroup than its parent's.
  if (settings.cgroup != 0 && (!parent || !is_in_target_cgroup(address_of(child)))) {
    return settle(address_of(child));
  }
  const Task state = {.pid = pid_of(child),
                      .tid = tid_of(child),
                      .uid = parent ? parent->uid : -1,
                      .gid = parent ? parent->gid : -1,
                      .is_living = 1,
                      .is_own = child->tgid == shared.own_process};
  if (state.tid == 0) {
    return 0;
  }
  Scene scene = {};
  // A task may enter the namespace from outside.
  Record* record =
      begin_record(&scene, parent ? parent : &state, parent ? task_forked : task_found, 2);
  if (record) {
    record->words[0] = parent ? state.pid : 0;
    record->words[1] = state.tid;
    if (parent) {
      capture(arguments, &scene, parent, settings.forks);
    } else {
      add_name(&scene, child->comm);
    }
    end_record(&scene, record);
  }
  add_task(child, &state);
  if (settings.cgroups && (!parent || cgroup_of(child) != cgroup_of(bpf_get_current_task_btf()))) {
    tell_cgroup(&state, address_of(child));
  }
  if (state.pid == state.tid) {
    tell_unless_held(&state, child, has_run_on);
  }
  return 0;
}

SEC("tp_btf/task_rename")
int on_rename(__u64* arguments) {
  struct task_struct* task = TASK_ARGUMENT(0);
  const Task* state = find_task(task);
  Scene scene = {};
  Record* record = state ? begin_record(&scene, state, task_renamed, 3) : nullptr;
  if (record) {
    record->words[0] = state->pid;
    record->words[1] = state->tid;
    record->words[2] = BPF_CORE_READ_BITFIELD_PROBED(task, in_execve);
    add_name(&scene, (const char*)arguments[1]);
    end_record(&scene, record);
    end_tallies();
  }
  return 0;
}

SEC("tp_btf/sched_process_exec")
int on_exec(__u64* arguments) {
  struct task_struct* task = TASK_ARGUMENT(0);
  Task* state = find_task(task);
  if (!state) {
    return 0;
  }
  const __s32 former_tid = state->tid;
  state->tid = state->pid;
  // Probes are attached to a process's first thread. The command has its first stops already.
  if (former_tid != state->pid) {
    tell_unless_held(state, task, has_ended);
  }
  if (!settings.is_command || __sync_lock_test_and_set(&shared.has_command_run, 1)) {
    tell_unless_held(state, task, has_run_on);
  }
  open_gate(state, task);
  end_tallies();
  state->retry_recipe = no_recipe;
  Scene scene = {};
  Record* record = begin_record(&scene, state, task_executed, 1);
  if (record) {
    record->words[0] = former_tid;
    add_name(&scene, task->comm);
    capture(arguments, &scene, state, settings.execs);
    end_record(&scene, record);
  }
  return 0;
}

SEC("tp_btf/sched_process_exit")
int on_exit(__u64* arguments) {
  struct task_struct* task = TASK_ARGUMENT(0);
  // If dtq is killed, the kernel takes a while to detach its stops.
  if (task->pid == shared.own_process) {
    shared.is_closing = 1;
  }
  Task* state = find_task(task);
  if (!state) {
    return 0;
  }
  Scene scene = {};
  end_tallies();
  Record* record = begin_record(&scene, state, task_exited, 1);
  if (record) {
    const int is_group_exit = (task->signal->flags & flag_group_exit) != 0;
    record->words[0] = is_group_exit ? task->signal->group_exit_code : task->exit_code;
    capture(arguments, &scene, state, settings.exits);
    end_record(&scene, record);
  }
  if (settings.follows_children && task->signal->live.counter == 0) {
    summon(state, has_ended, 0);
  }
  end_life(state);
  return 0;
}

// A task runs on after its exit, until it has left its CPU for the last time.
SEC("tp_btf/sched_process_free")
int on_free(__u64* arguments) {
  struct task_struct* task = TASK_ARGUMENT(0);
  Task* state = find_task(task);
  if (state) {
    end_life(state);
    forget_task(task);
  }
  return 0;
}

// Signals.

SEC("tp_btf/signal_generate")
int on_signal_sent(__u64* arguments) {
  Task* sender = traced(bpf_get_current_task_btf());
  Scene scene = {};
  Record* record = sender ? begin_record(&scene, sender, signal_sent, 3) : nullptr;
  if (record) {
    describe(&scene, record->words, TASK_ARGUMENT(2));
    record->words[2] = (int)arguments[0];
    capture(arguments, &scene, sender, settings.signals_sent);
    end_record(&scene, record);
  }
  return 0;
}

SEC("tp_btf/signal_deliver")
int on_signal_handled(__u64* arguments) {
  // That is also how exit_group ends the other threads.
  Task* task = (int)arguments[0] == signal_kill ? nullptr : traced(bpf_get_current_task_btf());
  Scene scene = {};
  Record* record = task ? begin_record(&scene, task, signal_handled, 1) : nullptr;
  if (record) {
    record->words[0] = (int)arguments[0];
    capture(arguments, &scene, task, settings.signals_handled);
    end_record(&scene, record);
  }
  return 0;
}

// The scheduler.

SEC("tp_btf/sched_switch")
int on_switch(__u64* arguments) {
  struct task_struct* previous = TASK_ARGUMENT(1);
  struct task_struct* next = TASK_ARGUMENT(2);
  Task* leaving = traced(previous);
  Scene scene = {};
  Record* record = leaving
                       ? begin_record(&scene, leaving, switched_out, settings.next_threads ? 5 : 2)
                       : nullptr;
  if (record) {
    const __u32 state = (__u8)arguments[0] ? 0 : arguments[3];
    record->words[0] =
        state == 0 ? departure_preempted : (state & state_dead ? departure_dead : departure_asleep);
    record->words[1] = previous->prio;
    if (settings.next_threads) {
      describe(&scene, record->words + 2, next);
    }
    capture(arguments, &scene, leaving, settings.switches);
    end_record(&scene, record);
  }

  const Task* arriving = traced(next);
  Scene next_scene = {};
  record = arriving ? begin_record(&next_scene, arriving, switched_in, 1) : nullptr;
  if (record) {
    record->words[0] = next->prio;
    end_record(&next_scene, record);
  }
  return 0;
}

// A wakeup matters if either thread is traced.
static __always_inline int tell_of_wakeup(__u64* arguments, const __u8 kind) {
  struct task_struct* sleeper = TASK_ARGUMENT(0);
  Task* waker = traced(bpf_get_current_task_btf());
  if (!traced(sleeper) && (!waker || kind == task_enqueued)) {
    return 0;
  }
  const Task stranger = {.pid = unknown_id, .tid = unknown_id};
  Scene scene = {};
  Record* record = begin_record(&scene, waker ? waker : &stranger, kind, 4);
  if (record) {
    describe(&scene, record->words, sleeper);
    record->words[3] = sleeper->thread_info.cpu;
    if (waker) {
      capture(arguments, &scene, waker, settings.wakeups);
    }
    end_record(&scene, record);
  }
  return 0;
}

SEC("tp_btf/sched_waking")
int on_waking(__u64* arguments) {
  return tell_of_wakeup(arguments, task_woken);
}

SEC("tp_btf/sched_wakeup")
int on_wakeup(__u64* arguments) {
  return tell_of_wakeup(arguments, task_enqueued);
}

SEC("tp_btf/sched_wakeup_new")
int on_first_wakeup(__u64* arguments) {
  return tell_of_wakeup(arguments, task_enqueued);
}

// Any tracepoint. The cookie is its place in the Request.

__noinline int payload_size(__u64 payload, __u32 index) {
  const TracepointRecipe* tracepoint = &shared.tracepoints[index & (most_tracepoints - 1)];
  __u32 size = tracepoint->fixed_size;
  for (int i = 0; i < most_located_fields && tracepoint->located[i] != 0; ++i) {
    __u32 location = 0;
    bpf_probe_read_kernel(&location, sizeof location,
                          (const void*)(payload + tracepoint->located[i]));
    const __u32 end = tracepoint->located_from[i] + (location & 0xffff) + (location >> 16);
    size = end > size ? end : size;
  }
  return (int)size;
}

// It returns 1, or the tracepoint's other users would get nothing.
SEC("tracepoint")
int on_tracepoint(void* payload) {
  const __u32 index = bpf_get_attach_cookie(payload) & (most_tracepoints - 1);
  const TracepointRecipe* tracepoint = &shared.tracepoints[index];
  Task* task = traced(bpf_get_current_task_btf());
  task = task && task->is_own ? nullptr : task;
  if (!task && !tracepoint->in_any_task) {
    return 1;
  }
  const Task stranger = {.pid = unknown_id};
  Scene scene = {.source = address_of(payload)};
  Record* record = begin_record(&scene, task ? task : &stranger, tracepoint_hit, 0);
  if (record) {
    record->header.number = index;
    const PieceOrder order = {scene.source,      0, payload_size(scene.source, index), payload_part,
                              copy_kernel_bytes, 0};
    scene.is_lost |= add_piece(&scene, &order) < 0;
    if (task) {
      capture(payload, &scene, task, tracepoint->recipe);
    }
    end_record(&scene, record);
  }
  return 1;
}

// Instructions of a process.

SEC("uprobe")
int on_user_probe(void* registers) {
  const __u64 cookie = bpf_get_attach_cookie(registers);
  Task* task = owner_of_site(cookie);
  if (!task) {
    return 0;
  }
  const __u32 recipe = cookie >> cookie_recipe_shift;
  Scene scene = {.source = address_of(registers)};
  if (recipe > plain_recipe) {
    keep_pace(recipe);
    touch_pages(task, scene.source, recipe);
  }
  Record* record = begin_record(&scene, task, user_probe_hit, 1 + register_count);
  if (record) {
    record->words[0] = (__u32)cookie;
    bpf_probe_read_kernel(record->words + 1, register_count * sizeof(__u64), registers);
    capture(registers, &scene, task, recipe);
    end_record(&scene, record);
  }
  return 0;
}
