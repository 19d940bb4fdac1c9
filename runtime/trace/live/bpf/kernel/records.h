// Putting records and pieces into the rings; see layout.h.
#pragma once

#include "runtime/trace/live/bpf/kernel/types.h"
#include "runtime/trace/live/bpf/layout.h"

const volatile Settings settings SEC(".rodata.settings") = {};
Shared shared = {};

struct Ring {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, doorbell_size);
};

// By CPU. dtq sets its size and fills it.
struct {
  __uint(type, BPF_MAP_TYPE_ARRAY_OF_MAPS);
  __uint(max_entries, 1);
  __type(key, __u32);
  __array(values, struct Ring);
} rings SEC(".maps");

// The only ring that wakes dtq.
struct Ring doorbell SEC(".maps");

typedef struct Record {
  RecordHeader header;
  __s64 words[];
} Record;

typedef struct Piece {
  RecordHeader event;
  PartHeader part;
  char bytes[];
} Piece;

// An event that is being captured.
typedef struct Scene {
  __u64 time;
  // The kernel's address of the registers or the payload.
  __u64 source;
  __s32 tid;
  __u32 pieces;
  __u32 is_lost;
  __u32 has_unread_memory;
} Scene;

enum Copy { copy_kernel_bytes, copy_kernel_string, copy_user_bytes, copy_user_string };
enum { page_size = 4096 };

typedef struct PieceOrder {
  __u64 from;
  // What the piece says that it is of.
  __u64 address;
  __u32 size;
  __u16 kind;
  __u8 copy;
  __u8 is_cut;
} PieceOrder;

static __always_inline void* own_ring(void) {
  const __u32 cpu = bpf_get_smp_processor_id();
  return bpf_map_lookup_elem(&rings, &cpu);
}

static __always_inline void ring_doorbell(void) {
  __u32 nothing = 0;
  bpf_ringbuf_output(&doorbell, &nothing, sizeof nothing, BPF_RB_FORCE_WAKEUP);
}

// The time is taken once the record has its place. So whatever dtq does not find in a ring,
// finished or not, is later than the moment at which it looked.
//
// Test the result at once, and once only. Linux 6.1's verifier does not remember that it is not
// null.
static __always_inline Record* begin_record(Scene* scene, const Task* task, __u8 kind,
                                            __u32 words) {
  const __u32 cpu = bpf_get_smp_processor_id();
  void* ring = bpf_map_lookup_elem(&rings, &cpu);
  Record* record =
      ring ? bpf_ringbuf_reserve(ring, sizeof(Record) + words * sizeof(__s64), 0) : nullptr;
  if (!record) {
    __sync_fetch_and_add(&shared.lost_events, 1);
    return nullptr;
  }
  scene->time = bpf_ktime_get_ns();
  scene->tid = task->tid;
  record->header = (RecordHeader){scene->time, task->pid, task->tid, 0, (__s16)cpu, kind, words, 0};
  // The clock picks one record in eight to look how full the ring is.
  if ((scene->time & 0x700) == 0 && !shared.has_rung &&
      bpf_ringbuf_query(ring, BPF_RB_AVAIL_DATA) > settings.doorbell_bytes) {
    shared.has_rung = 1;
    ring_doorbell();
  }
  return record;
}

// An event that lacks a piece is lost as a whole.
static __always_inline void end_record(const Scene* scene, Record* record) {
  if (scene->is_lost) {
    __sync_fetch_and_add(&shared.lost_events, 1);
    bpf_ringbuf_discard(record, BPF_RB_NO_WAKEUP);
    return;
  }
  record->header.parts = scene->pieces;
  bpf_ringbuf_submit(record, BPF_RB_NO_WAKEUP);
}

static __always_inline Piece* begin_piece(Scene* scene, __u32 room) {
  void* ring = own_ring();
  Piece* piece = ring ? bpf_ringbuf_reserve(ring, sizeof(Piece) + room, 0) : nullptr;
  if (!piece) {
    scene->is_lost = 1;
    return nullptr;
  }
  piece->event = (RecordHeader){.time = scene->time, .tid = scene->tid, .kind = piece_record};
  return piece;
}

static __always_inline void end_piece(Scene* scene, Piece* piece, PartHeader part) {
  piece->part = part;
  ++scene->pieces;
  bpf_ringbuf_submit(piece, BPF_RB_NO_WAKEUP);
}

static __always_inline int add_piece_in(Scene* scene, const PieceOrder* order, const __u32 room) {
  Piece* piece = begin_piece(scene, room + 8);
  if (!piece) {
    return -1;
  }
  __u64 size = order->size;
  barrier_var(size);
  size = size > room ? room : size;
  PartHeader part = {order->address, size, order->kind, order->is_cut};
  const void* from = (const void*)order->from;
  long status = 0;
  if (order->copy == copy_user_string) {
    // The helper ends what it cuts with a NUL of its own.
    status = bpf_probe_read_user_str(piece->bytes, size + 1, from);
    part.is_cut = status > (long)size;
    part.size = part.is_cut ? size : status;
  } else if (settings.has_functions && order->copy == copy_kernel_string) {
    status = bpf_probe_read_kernel_str(piece->bytes, size + 1, from);
    part.size = status > (long)size ? size : status;
  } else if (order->copy == copy_user_bytes) {
    status = bpf_probe_read_user(piece->bytes, size, from);
  } else {
    status = bpf_probe_read_kernel(piece->bytes, size, from);
  }
  if (status < 0) {
    bpf_ringbuf_discard(piece, BPF_RB_NO_WAKEUP);
    return -1;
  }
  end_piece(scene, piece, part);
  return part.is_cut;
}

// At most a page. Returns whether the piece is cut, or -1 if there is none.
//
// This and the other functions that are not static are verified once, not at each call.
__noinline int add_piece(Scene* scene, const PieceOrder* order) {
  if (!scene || !order) {
    return -1;
  }
  // The size of a reservation must be a constant.
  if (order->size <= 64) {
    return add_piece_in(scene, order, 64);
  }
  if (order->size <= 320) {
    return add_piece_in(scene, order, 320);
  }
  return order->size <= 1536 ? add_piece_in(scene, order, 1536)
                             : add_piece_in(scene, order, page_size);
}

static __always_inline void add_text(Scene* scene, const char* text, const __u32 room) {
  Piece* piece = begin_piece(scene, room);
  if (piece) {
    const long size = bpf_probe_read_kernel_str(piece->bytes, room, text);
    end_piece(scene, piece, (PartHeader){.size = size > 0 ? size - 1 : 0, .kind = text_part});
  }
}

static __always_inline void add_name(Scene* scene, const char* name) {
  add_text(scene, name, 16);
}
