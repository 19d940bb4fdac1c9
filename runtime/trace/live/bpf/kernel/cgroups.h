// The control groups of the unified hierarchy that tasks are in.
#pragma once

#include "runtime/trace/live/bpf/kernel/tasks.h"

enum { deepest_cgroup = 32 };

static __always_inline struct cgroup* cgroup_of(struct task_struct* task) {
  return BPF_CORE_READ(task, cgroups, dfl_cgrp);
}

static __always_inline struct cgroup* parent_of(struct cgroup* cgroup) {
  return BPF_CORE_READ(cgroup, self.parent, cgroup);
}

// Whether the task at that address is in the target cgroup, or below it.
__noinline int is_in_target_cgroup(__u64 address) {
  struct cgroup* cgroup = cgroup_of((struct task_struct*)address);
  for (int i = 0; settings.cgroup != 0 && i < deepest_cgroup && cgroup; ++i) {
    if (BPF_CORE_READ(cgroup, kn, id) == settings.cgroup) {
      return 1;
    }
    cgroup = parent_of(cgroup);
  }
  return 0;
}

// Gives the task a record with the names of its cgroup and of those above it, as far as dtq's
// cgroup namespace goes. The cgroup may be gone by the time that dtq could look it up.
__noinline int tell_cgroup(const Task* state, __u64 address) {
  Scene scene = {};
  Record* record = settings.cgroups && state ? begin_record(&scene, state, task_moved, 0) : nullptr;
  if (!record) {
    return 0;
  }
  struct cgroup* cgroup = cgroup_of((struct task_struct*)address);
  for (int i = 0; i < deepest_cgroup; ++i) {
    struct cgroup* parent = parent_of(cgroup);
    if (!parent || (__u64)cgroup == shared.cgroup_root) {
      break;
    }
    add_text(&scene, BPF_CORE_READ(cgroup, kn, name), 256);
    cgroup = parent;
  }
  end_record(&scene, record);
  return 0;
}
