// The BPF programs' part in Python stacks.
#pragma once

#include "runtime/trace/live/bpf/kernel/processor.h"
#include "runtime/trace/live/bpf/kernel/tasks.h"

#define VERIFIED_ONCE __noinline
#include "runtime/trace/live/python/walk.h"

static __always_inline int read_python([[maybe_unused]] const PythonWalk* walk, void* into,
                                       __u32 size, __u64 address) {
  return bpf_probe_read_user(into, size, (const void*)address) == 0;
}

static __always_inline void repeat(__u32 count, long (*step)(__u32, PythonWalk**),
                                   PythonWalk* walk) {
  bpf_loop(count, step, &walk, 0);
}

static __always_inline int add_python_frame_in(Scene* scene, PythonWalk* walk, const __u32 room) {
  Piece* piece = begin_piece(scene, __builtin_offsetof(PythonFrame, file) + room);
  if (!piece) {
    return 0;
  }
  const __u32 size = take_python_frame(walk, (PythonFrame*)piece->bytes, room);
  if (size == 0) {
    bpf_ringbuf_discard(piece, BPF_RB_NO_WAKEUP);
    return 0;
  }
  end_piece(scene, piece, (PartHeader){.size = size, .kind = python_frame_part});
  return walk->frame != 0;
}

// Says whether another follows.
__noinline int add_python_frame(Scene* scene, PythonWalk* walk) {
  if (!settings.has_stacks || !scene || !walk) {
    return 0;
  }
  return settings.source_lines ? add_python_frame_in(scene, walk, python_file_room)
                               : add_python_frame_in(scene, walk, python_short_file_room);
}

typedef struct PythonScene {
  Scene* scene;
  PythonWalk* walk;
} PythonScene;

static long add_next_python_frame([[maybe_unused]] __u32 index, PythonScene* both) {
  // The verifier must see that the result is 0 or 1.
  long has_more = add_python_frame(both->scene, both->walk);
  barrier_var(has_more);
  return has_more ? 0 : 1;
}

__noinline int find_python_frames(PythonWalk* walk) {
  struct task_struct* current = bpf_get_current_task_btf();
  return walk && current->mm && !(current->flags & flag_kernel_thread) &&
         begin_python_walk(walk, thread_descriptor(current));
}

__noinline int add_python_frames(Scene* scene) {
  PythonWalk walk = {.frames_left = settings.user_stack_size / bytes_for_python_frame,
                     .wants_lines = settings.source_lines};
  if (scene && find_python_frames(&walk)) {
    PythonScene both = {scene, &walk};
    bpf_loop(most_python_steps, add_next_python_frame, &both, 0);
  }
  return 0;
}

// Runs just before perf writes a sample; see kernel_samples.h. It returns 1, or there would be
// none.
SEC("perf_event")
int on_sample(const __u64* registers) {
  PythonWalk walk = {};
  const Task* task = find_python_frames(&walk) ? find_task(bpf_get_current_task_btf()) : nullptr;
  Scene scene = {};
  Record* record = task ? begin_record(&scene, task, python_sample_record, 2) : nullptr;
  if (record) {
    add_python_frames(&scene);
    record->words[0] = (__s64)registers[register_pc];
    record->words[1] = (__s64)bpf_ktime_get_ns();
    end_record(&scene, record);
  }
  return 1;
}
