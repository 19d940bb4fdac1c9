// The members of the kernel's structures that the programs read. libbpf finds where they really
// are from the running kernel's BTF.
#pragma once

#include <linux/bpf.h>
// These need the types above.
#include <bpf/bpf_core_read.h>
#include <bpf/bpf_helpers.h>

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier)
#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)

struct upid {
  int nr;
  struct pid_namespace* ns;
};

struct pid {
  unsigned level;
  struct upid numbers[];
};

typedef struct {
  unsigned val;
} kuid_t;

typedef struct {
  unsigned val;
} kgid_t;

struct cred {
  kuid_t uid;
  kgid_t gid;
};

struct xol_area {
  unsigned long vaddr;
};

struct uprobes_state {
  struct xol_area* xol_area;
};

struct mm_struct {
  unsigned long start_stack;
  struct uprobes_state uprobes_state;
};

struct list_head {
  struct list_head* next;
};

typedef struct {
  int counter;
} atomic_t;

struct kernfs_node {
  const char* name;
  __u64 id;
};

struct cgroup_subsys_state {
  struct cgroup* cgroup;
  struct cgroup_subsys_state* parent;
};

struct cgroup {
  struct cgroup_subsys_state self;
  struct kernfs_node* kn;
};

struct css_set {
  struct cgroup* dfl_cgrp;
};

struct cgroup_namespace {
  struct css_set* root_cset;
};

struct nsproxy {
  struct cgroup_namespace* cgroup_ns;
};

struct signal_struct {
  atomic_t live;
  struct list_head thread_head;
  int group_exit_code;
  unsigned flags;
};

struct return_instance {
  unsigned long stack;
  unsigned long orig_ret_vaddr;
  struct return_instance* next;
};

struct uprobe_task {
  struct return_instance* return_instances;
};

struct thread_info {
  unsigned long flags;
  __u32 status;
  __u32 cpu;
};

struct thread_struct {
  unsigned long fsbase;
};

struct seccomp {
  int mode;
};

struct task_struct {
  struct thread_info thread_info;
  unsigned flags;
  int prio;
  struct mm_struct* mm;
  int exit_code;
  unsigned in_execve : 1;
  int pid;
  int tgid;
  __u64 start_time;
  unsigned ptrace;
  struct task_struct* parent;
  struct task_struct* real_parent;
  struct list_head thread_node;
  struct css_set* cgroups;
  struct nsproxy* nsproxy;
  struct task_struct* group_leader;
  struct pid* thread_pid;
  struct cred* real_cred;
  char comm[16];
  struct seccomp seccomp;
  struct signal_struct* signal;
  struct robust_list_head* robust_list;
  struct uprobe_task* utask;
  struct thread_struct thread;
};

struct pt_regs {
  unsigned long orig_ax;
  __s32 syscallno;
};

struct bpf_iter__task {
  struct task_struct* task;
};

#pragma clang attribute pop
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)

enum {
  // task_struct.flags
  flag_exiting = 0x4,
  flag_kernel_thread = 0x200000,
  // signal_struct.flags
  flag_group_exit = 0x4,
  // The state in which a task leaves a CPU.
  state_dead = 0x80,
  signal_kill = 9,
};
