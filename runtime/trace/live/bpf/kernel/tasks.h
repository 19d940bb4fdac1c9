// Which tasks are traced, and what they are called in dtq's pid namespace.
#pragma once

#include "runtime/trace/live/bpf/kernel/records.h"

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(map_flags, BPF_F_NO_PREALLOC);
  __uint(max_entries, most_tasks);
  __type(key, __u64);
  __type(value, Task);
} tasks SEC(".maps");

// The processes whose descendants are traced.
struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(map_flags, BPF_F_NO_PREALLOC);
  __uint(max_entries, most_roots);
  __type(key, __s32);
  __type(value, __u8);
} roots SEC(".maps");

enum { unknown_id = -1, most_ancestors = 128 };

// 0 if the task lies outside the namespace.
__noinline int tid_at(__u64 address) {
  struct task_struct* task = (struct task_struct*)address;
  struct pid* pid = BPF_CORE_READ(task, thread_pid);
  const __u64 level = shared.namespace_level;
  if (!pid || BPF_CORE_READ(pid, level) < level) {
    return 0;
  }
  struct upid* number =
      (struct upid*)((__u64)&pid->numbers[0] + level * bpf_core_type_size(struct upid));
  return (__u64)BPF_CORE_READ(number, ns) == shared.namespace_address ? BPF_CORE_READ(number, nr)
                                                                      : 0;
}

// The verifier takes an address for a number only once it has been through memory.
static __always_inline __u64 address_of(const void* pointer) {
  __u64 address = 0;
  bpf_probe_read_kernel(&address, sizeof address, &pointer);
  return address;
}

static __always_inline int tid_of(struct task_struct* task) {
  return tid_at(address_of(task));
}

static __always_inline int pid_of(struct task_struct* task) {
  return tid_at((__u64)BPF_CORE_READ(task, group_leader));
}

static __always_inline Task* find_task(struct task_struct* task) {
  return bpf_map_lookup_elem(&tasks, &task);
}

// The key must be a copy: to Linux 6.1's verifier, a pointer that a helper has read is a number.
static __always_inline void forget_task(struct task_struct* task) {
  bpf_map_delete_elem(&tasks, &task);
}

static __always_inline Task* add_task(struct task_struct* task, const Task* state) {
  const long status = bpf_map_update_elem(&tasks, &task, state, BPF_NOEXIST);
  if (status == 0 && state->is_living) {
    __sync_fetch_and_add(&shared.living_tasks, 1);
  }
  Task* added = find_task(task);
  if (!added) {
    __sync_fetch_and_add(&shared.untracked_tasks, 1);
  }
  return added;
}

static __always_inline void end_life(Task* task) {
  if (__sync_lock_test_and_set(&task->is_living, 0) &&
      __sync_fetch_and_add(&shared.living_tasks, -1) == 1) {
    ring_doorbell();
  }
}

__noinline int tell_credentials(Task* task, __u32 uid, __u32 gid) {
  Scene scene = {};
  Record* record = task ? begin_record(&scene, task, task_credentials, 2) : nullptr;
  if (record) {
    record->words[0] = task->uid = uid;
    record->words[1] = task->gid = gid;
    end_record(&scene, record);
  }
  return 0;
}

// Null unless its events are wanted.
static __always_inline Task* traced(struct task_struct* task) {
  Task* state = find_task(task);
  if (!state && !settings.has_roots && settings.cgroup == 0 && task->pid == 0) {
    const Task idle = {};
    return add_task(task, &idle);
  }
  if (!state || state->is_gated) {
    return nullptr;
  }
  if (settings.credentials) {
    const __u32 uid = task->real_cred->uid.val;
    const __u32 gid = task->real_cred->gid.val;
    if (uid != state->uid || gid != state->gid) {
      tell_credentials(state, uid, gid);
    }
  }
  return state;
}

// The task that last made a call on each CPU, for entries and for returns. No program runs twice
// at once on a CPU, so neither needs a lock.
typedef struct Caller {
  __u64 start_time;
  int global_tid;
  Task task;
} Caller;

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 2);
  __type(key, __u32);
  __type(value, Caller);
} callers SEC(".maps");

// As traced(), and not dtq. Where only the ids are needed, a copy saves a tenth of a call's cost.
static __always_inline Task* traced_caller(struct task_struct* current, const __u32 is_return) {
  const __u32 key = is_return;
  Caller* last = settings.has_steps || settings.credentials || settings.cgroup != 0
                     ? nullptr
                     : bpf_map_lookup_elem(&callers, &key);
  if (last && last->global_tid == current->pid && last->start_time == current->start_time) {
    return &last->task;
  }
  Task* task = traced(current);
  if (!task || task->is_own) {
    return nullptr;
  }
  if (last) {
    *last = (Caller){current->start_time, current->pid, {.pid = task->pid, .tid = task->tid}};
  }
  return task;
}

// Puts another task's pid, tid and priority in three words, and adds its name if dtq lacks that.
static __always_inline void describe(Scene* scene, __s64* words, struct task_struct* task) {
  const Task* state = find_task(task);
  words[0] = state ? state->pid : pid_of(task);
  words[1] = state ? state->tid : tid_of(task);
  words[2] = task->prio;
  if (words[1] == 0 && task->pid != 0) {
    words[0] = words[1] = unknown_id;
  } else if (!state && task->pid != 0) {
    add_name(scene, task->comm);
  }
}

static __always_inline int descends_from_root(struct task_struct* task) {
  for (int i = 0; i < most_ancestors && task; ++i) {
    const int pid = pid_of(task);
    if (pid == 0 || bpf_map_lookup_elem(&roots, &pid)) {
      return pid != 0;
    }
    task = BPF_CORE_READ(task, real_parent);
  }
  return 0;
}

#define TASK_ARGUMENT(index) ((struct task_struct*)arguments[index])

// The command is on a CPU already when it comes into view.
static __always_inline void open_gate(Task* task, struct task_struct* current) {
  if (!task || !task->is_gated) {
    return;
  }
  task->is_gated = 0;
  Scene scene = {};
  Record* record =
      settings.switches == no_recipe ? nullptr : begin_record(&scene, task, switched_in, 1);
  if (record) {
    record->words[0] = current->prio;
    end_record(&scene, record);
  }
}
