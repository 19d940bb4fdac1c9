// Telling the two ends of a task's socket, as `socket_seen`.
#pragma once

#include "runtime/trace/live/bpf/kernel/processor.h"
#include "runtime/trace/live/bpf/kernel/tasks.h"
#include "runtime/trace/model/socket_calls.h"

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier)
#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)

struct inode {
  unsigned short i_mode;
};

struct file {
  struct inode* f_inode;
  void* private_data;
};

struct fdtable {
  unsigned max_fds;
  struct file** fd;
  unsigned long* close_on_exec;
};

struct files_struct {
  struct fdtable* fdt;
};

struct task_struct___files {
  struct files_struct* files;
};

struct in6_addr {
  __u8 bytes[16];
};

struct sock_common {
  __u32 skc_daddr;
  __u32 skc_rcv_saddr;
  __u16 skc_dport;
  unsigned short skc_family;
  unsigned char skc_state;
  struct in6_addr skc_v6_daddr;
  struct in6_addr skc_v6_rcv_saddr;
};

struct sock {
  struct sock_common __sk_common;
  __u16 sk_protocol;
};

struct socket {
  struct sock* sk;
};

struct inet_sock {
  __u32 inet_saddr;
  __u16 inet_sport;
};

// The name follows it.
struct unix_address {
  int len;
};

struct unix_sock {
  struct unix_address* addr;
  struct sock* peer;
};

#pragma clang attribute pop
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)

enum { family_unix = 1, family_inet = 2, family_inet6 = 10 };
enum { file_type_bits = 0170000, socket_file = 0140000 };

// sockaddr_in and sockaddr_in6 in one.
typedef struct InetAddress {
  __u16 family;
  __u16 port;
  __u32 host;
  __u8 host6[16];
} InetAddress;

static __always_inline void add_address(Scene* scene, __u16 kind, __u64 from, __u32 size) {
  const PieceOrder order = {from, 0, size, kind, copy_kernel_bytes, 0};
  add_piece(scene, &order);
}

static __always_inline void add_inet_ends(Scene* scene, struct sock* sock, __u16 family) {
  struct sock_common* common = (struct sock_common*)sock;
  struct inet_sock* inet = (struct inet_sock*)sock;
  InetAddress local = {.family = family, .port = BPF_CORE_READ(inet, inet_sport)};
  InetAddress peer = {.family = family, .port = BPF_CORE_READ(common, skc_dport)};
  if (family == family_inet) {
    local.host = BPF_CORE_READ(common, skc_rcv_saddr) ?: BPF_CORE_READ(inet, inet_saddr);
    peer.host = BPF_CORE_READ(common, skc_daddr);
  } else if (bpf_core_field_exists(common->skc_v6_daddr)) {
    bpf_core_read(local.host6, sizeof local.host6, &common->skc_v6_rcv_saddr);
    bpf_core_read(peer.host6, sizeof peer.host6, &common->skc_v6_daddr);
  }
  add_address(scene, local_address_part, address_of(&local), sizeof local);
  if (peer.port != 0) {
    add_address(scene, peer_address_part, address_of(&peer), sizeof peer);
  }
}

static __always_inline void add_unix_name(Scene* scene, __u16 kind, struct sock* sock) {
  const __u16 unnamed = family_unix;
  struct unix_address* name = BPF_CORE_READ((struct unix_sock*)sock, addr);
  add_address(scene, kind,
              name ? (__u64)name + bpf_core_type_size(struct unix_address) : address_of(&unnamed),
              name ? BPF_CORE_READ(name, len) : sizeof unnamed);
}

static __always_inline struct fdtable* descriptors_of(__u64 task) {
  return BPF_CORE_READ((struct task_struct___files*)task, files, fdt);
}

// Does nothing unless the descriptor is an Internet or a Unix socket.
__noinline int tell_of_socket(const Task* task, __u64 task_address, __u32 number) {
  struct fdtable* table = descriptors_of(task_address);
  if (!task || number >= BPF_CORE_READ(table, max_fds)) {
    return 0;
  }
  struct file* file = nullptr;
  bpf_probe_read_kernel(&file, sizeof(__u64), BPF_CORE_READ(table, fd) + number);
  if (!file || (BPF_CORE_READ(file, f_inode, i_mode) & file_type_bits) != socket_file) {
    return 0;
  }
  struct socket* socket = BPF_CORE_READ(file, private_data);
  struct sock* sock = BPF_CORE_READ(socket, sk);
  const __u16 family = BPF_CORE_READ(sock, __sk_common.skc_family);
  const int is_unix = family == family_unix && bpf_core_type_exists(struct unix_sock);
  if (!is_unix && family != family_inet && family != family_inet6) {
    return 0;
  }
  Scene scene = {};
  Record* record = begin_record(&scene, task, socket_seen, 4);
  if (!record) {
    return 0;
  }
  record->words[0] = number;
  record->words[1] = is_unix ? 0 : BPF_CORE_READ(sock, sk_protocol);
  record->words[2] = (__s64)sock;
  record->words[3] = BPF_CORE_READ(sock, __sk_common.skc_state);
  if (is_unix) {
    add_unix_name(&scene, local_address_part, sock);
    struct sock* peer = BPF_CORE_READ((struct unix_sock*)sock, peer);
    if (peer) {
      add_unix_name(&scene, peer_address_part, peer);
    }
  } else {
    add_inet_ends(&scene, sock, family);
  }
  end_record(&scene, record);
  return 0;
}

typedef struct Holder {
  Task task;
  __u64 address;
} Holder;

// Before its execve, a command still has dtq's own sockets.
static long tell_of_held_socket(__u32 number, Holder* holder) {
  __u64 closing = 0;
  if (holder->task.is_gated) {
    struct fdtable* table = descriptors_of(holder->address);
    bpf_probe_read_kernel(&closing, sizeof closing,
                          BPF_CORE_READ(table, close_on_exec) + (number / 64));
  }
  if (((closing >> (number % 64)) & 1) == 0) {
    tell_of_socket(&holder->task, holder->address, number);
  }
  return 0;
}

// dtq runs this over all tasks, after find_tasks.
SEC("iter/task")
int find_sockets(struct bpf_iter__task* context) {
  struct task_struct* task = context->task;
  const Task* state = task ? find_task(task) : nullptr;
  if (state && !state->is_own && state->pid == state->tid) {
    Holder holder = {{.pid = state->pid, .tid = state->tid, .is_gated = state->is_gated},
                     address_of(task)};
    struct fdtable* table = descriptors_of(holder.address);
    bpf_loop(BPF_CORE_READ(table, max_fds), tell_of_held_socket, &holder, 0);
  }
  return 0;
}

// Runs before on_call_return.
SEC("tp_btf/sys_exit")
int on_socket_call(__u64* arguments) {
  const struct pt_regs* registers = (struct pt_regs*)arguments[0];
  struct task_struct* current = bpf_get_current_task_btf();
  const int is_narrow = is_in_narrow_call(current);
  const enum SocketCall call = socket_call(number_in(registers) + (is_narrow ? narrow_calls : 0));
  const __s64 result = (__s64)arguments[1];
  const Task* task = call == no_socket_call ? nullptr : traced(current);
  if (task && !task->is_own && (call == changes_socket || result >= 0)) {
    const __u64 given =
        register_at(registers, is_narrow ? narrow_call_registers[0] : call_registers[0]);
    tell_of_socket(task, address_of(current), call == changes_socket ? given : result);
  }
  return 0;
}
