// Following a Recipe: saving values, and copying memory and stacks.
#pragma once

#include "runtime/trace/live/bpf/kernel/python.h"
#include "runtime/trace/live/bpf/kernel/records.h"

enum {
  most_pages = 17,
  first_string_piece = 320,
  most_kernel_frames = 127,
  most_return_probes = 64,
  lowest_address = 1 << 16
};

// Only a program that may sleep can bring in a page.
enum Purpose { to_copy, to_touch };

// Follows the kernel's pointers from `address` on. Says whether each could be read.
__noinline int find_in_kernel(const Operand* operand, __u64* address) {
  for (__u32 i = 0; operand && address && i < most_kernel_loads && i < operand->kernel_load_count;
       ++i) {
    if (bpf_probe_read_kernel(address, sizeof *address, (const void*)*address) != 0) {
      return 0;
    }
    *address += operand->kernel_loads[i];
  }
  return 1;
}

// Says whether every pointer on the way could be read.
static __always_inline int evaluate(Scene* scene, const Task* task, const Operand* operand,
                                    const enum Purpose purpose, __u64* result) {
  __u64 value = 0;
  if (operand->base == event_base) {
    __u64 place = scene->source + operand->place;
    if ((settings.has_functions && !find_in_kernel(operand, &place)) ||
        bpf_probe_read_kernel(&value, ((operand->size - 1) & 7) + 1, (const void*)place) != 0) {
      return 0;
    }
    if (operand->scale != 0) {
      __u64 index = 0;
      bpf_probe_read_kernel(&index, sizeof index,
                            (const void*)(scene->source + operand->index_place));
      value += index * operand->scale;
    }
  } else if (operand->base == saved_base) {
    value = task->saved[operand->place & (saved_slots - 1)];
  }
  value += operand->offset;
  for (__u32 i = 0; i < most_loads && i < operand->load_count; ++i) {
    const PieceOrder order = {value, value, sizeof value, memory_part, copy_user_bytes, 0};
    const void* from = (const void*)value;
    if (purpose == to_touch ? bpf_copy_from_user(&value, sizeof value, from)
                            : bpf_probe_read_user(&value, sizeof value, from)) {
      scene->has_unread_memory |= order.from >= lowest_address;
      return 0;
    }
    if (purpose == to_copy) {
      add_piece(scene, &order);
    }
    value += operand->loads[i];
  }
  *result = value;
  return 1;
}

// Carries out a save, or works out what a read is of. Says whether there is anything to read.
static __always_inline int begin_step(Scene* scene, Task* task, const Step* step,
                                      const enum Purpose purpose, __u64* address, __u64* size) {
  if (step->kind != save_step &&
      (!evaluate(scene, task, &step->size, purpose, size) || (__s64)*size <= 0)) {
    return 0;
  }
  *size *= step->unit;
  const int is_known = evaluate(scene, task, &step->address, purpose, address);
  if (step->kind == save_step) {
    task->saved[step->slot & (saved_slots - 1)] = *address;
    return 0;
  }
  return is_known && *address != 0;
}

// How much of `size` bytes a read may take.
static __always_inline __u64 allowance(const Step* step, __s64 size) {
  const int is_constant = step->size.base == zero_base && step->size.load_count == 0;
  if (size <= 0) {
    return 0;
  }
  size = step->most != 0 && size > step->most ? step->most : size;
  return is_constant || size < settings.copy_size ? size : settings.copy_size;
}

static __always_inline __u64 rest_of_page(__u64 address) {
  return page_size - (address & (page_size - 1));
}

// Adds the next piece of a range, and moves `order` past it. Returns as add_piece() does.
__noinline int add_next_page(Scene* scene, PieceOrder* order, __u64 end, int is_cut_at_end) {
  if (!scene || !order || order->from >= end) {
    return 0;
  }
  // A string ends by itself, but of other bytes only some pages may be there. Most strings are
  // short, and a piece takes up all the room that was reserved for it.
  const __u64 string_room = order->kind == continued_piece ? page_size : first_string_piece;
  const __u64 most = order->copy == copy_user_string ? string_room : rest_of_page(order->from);
  const __u64 left = end - order->from;
  order->size = left < most ? left : most;
  order->address = order->from;
  order->is_cut = left > most || is_cut_at_end;
  const int status = add_piece(scene, order);
  order->from += order->size;
  order->kind = continued_piece;
  return status;
}

__noinline int take_step(Scene* scene, Task* task, __u32 index) {
  const Step* step = &shared.steps[index & (most_steps - 1)];
  __u64 address = 0;
  __u64 size = 0;
  if (!scene || !task || !begin_step(scene, task, step, to_copy, &address, &size)) {
    return 0;
  }
  if (settings.has_functions && step->kind >= kernel_step) {
    const PieceOrder order = {address,
                              0,
                              size,
                              first_field_part + step->slot,
                              step->kind == kernel_step ? copy_kernel_bytes : copy_kernel_string,
                              0};
    add_piece(scene, &order);
    return 0;
  }
  const __u64 allowed = allowance(step, (__s64)size);
  PieceOrder order = {.from = address,
                      .kind = memory_part,
                      .copy = step->kind == read_string_step ? copy_user_string : copy_user_bytes};
  int status = 1;
  for (int i = 0; i < most_pages && status > 0; ++i) {
    status = add_next_page(scene, &order, address + allowed, allowed < size);
  }
  scene->has_unread_memory |= status < 0 && address >= lowest_address;
  return 0;
}

__noinline int touch_step(Scene* scene, Task* task, __u32 index) {
  const Step* step = &shared.steps[index & (most_steps - 1)];
  __u64 address = 0;
  __u64 size = 0;
  if (!scene || !task || !begin_step(scene, task, step, to_touch, &address, &size)) {
    return 0;
  }
  const __u64 end = address + allowance(step, (__s64)size);
  char byte = 0;
  for (int i = 0; i < most_pages && address < end; ++i) {
    if (bpf_copy_from_user(&byte, 1, (const void*)address) != 0) {
      break;
    }
    address += rest_of_page(address);
  }
  return 0;
}

static __always_inline const Recipe* recipe_at(__u32 index) {
  return &shared.recipes[index & (most_recipes - 1)];
}

__noinline int take_steps(Scene* scene, Task* task, __u32 index) {
  const Recipe* recipe = recipe_at(index);
  for (__u32 i = 0; i < most_steps_in_recipe && i < recipe->steps; ++i) {
    take_step(scene, task, recipe->first_step + i);
  }
  return 0;
}

// Brings in the pages that the steps are about to read.
__noinline int touch_pages(const Task* task, __u64 source, __u32 index) {
  if (!task) {
    return 0;
  }
  Scene scene = {.source = source};
  // Later steps may need what is saved, but the thread's own slots are not ours to set.
  Task copy = *task;
  const Recipe* recipe = recipe_at(index);
  for (__u32 i = 0; i < most_steps_in_recipe && i < recipe->steps; ++i) {
    touch_step(&scene, &copy, recipe->first_step + i);
  }
  return 0;
}

// The first thread's stack ends near start_stack, and the C library puts any other's just below its
// descriptor. 0 if neither is in reach.
static __always_inline __u64 top_of_stack(struct task_struct* current, __u64 pointer) {
  const __u64 start = current->mm->start_stack + sizeof start;
  if (start - pointer <= settings.user_stack_size) {
    return start;
  }
  const __u64 descriptor = thread_descriptor(current);
  return descriptor - pointer <= settings.user_stack_size ? descriptor : 0;
}

__noinline int add_return_address(Scene* scene, __u64 address) {
  struct return_instance* instance = (struct return_instance*)address;
  const PieceOrder order = {(__u64)&instance->orig_ret_vaddr,
                            BPF_CORE_READ(instance, stack),
                            sizeof address,
                            return_address_piece,
                            copy_kernel_bytes,
                            0};
  return add_piece(scene, &order);
}

__noinline int add_user_stack(Scene* scene) {
  struct task_struct* current = bpf_get_current_task_btf();
  if (!scene || !current->mm || (current->flags & flag_kernel_thread) ||
      (DTQ_ON_ARM64 && is_in_narrow_call(current))) {
    return 0;
  }
  const __u64 registers = (__u64)bpf_task_pt_regs(current);
  PieceOrder order = {registers,         0, register_count * sizeof(__u64), registers_part,
                      copy_kernel_bytes, 0};
  add_piece(scene, &order);

  const __u64 pointer = register_at((const void*)registers, register_sp);
  const __u64 top = top_of_stack(current, pointer);
  const __u64 end = top ? top : pointer + settings.user_stack_size;
  order = (PieceOrder){.from = pointer, .copy = copy_user_bytes};
  for (int i = 0; i < most_pages && order.from < end; ++i) {
    // Each page stands alone, since one that lies within a large array may never have been touched.
    order.kind = user_stack_part;
    add_next_page(scene, &order, end, !top);
  }

  struct return_instance* instance = BPF_CORE_READ(current, utask, return_instances);
  if (DTQ_ON_ARM64 && instance) {
    struct xol_area* area = BPF_CORE_READ(current, mm, uprobes_state.xol_area);
    order =
        (PieceOrder){(__u64)&area->vaddr, 0, sizeof(__u64), trampoline_piece, copy_kernel_bytes, 0};
    add_piece(scene, &order);
  }
  for (int i = 0; i < most_return_probes && instance; ++i) {
    add_return_address(scene, (__u64)instance);
    instance = BPF_CORE_READ(instance, next);
  }
  return 0;
}

static __always_inline void add_kernel_stack(void* context, Scene* scene) {
  const __u32 room = most_kernel_frames * sizeof(__u64);
  Piece* piece = begin_piece(scene, room);
  if (piece) {
    const long size = bpf_get_stack(context, piece->bytes, room, 0);
    end_piece(scene, piece, (PartHeader){.size = size > 0 ? size : 0, .kind = kernel_stack_part});
  }
}

static long wait_for_room([[maybe_unused]] __u32 turn, const __u64* deadline) {
  void* ring = own_ring();
  return !ring || bpf_ktime_get_ns() > *deadline ||
         bpf_ringbuf_query(ring, BPF_RB_AVAIL_DATA) < bpf_ringbuf_query(ring, BPF_RB_RING_SIZE) / 2;
}

// Stacks can be written ten times as fast as dtq reads them. So a command that would otherwise
// lose events is slowed down. Each wait is short, since dtq may need this very CPU.
static __always_inline void keep_pace(__u32 index) {
  if (settings.is_command && settings.has_stacks && recipe_at(index)->user_stack) {
    const __u64 deadline = bpf_ktime_get_ns() + 500000;
    bpf_loop(1 << 16, wait_for_room, (void*)&deadline, 0);
  }
}

// In the current thread.
static __always_inline void capture(void* context, Scene* scene, Task* task, __u32 index) {
  if (index <= plain_recipe) {
    return;
  }
  if (settings.has_steps) {
    take_steps(scene, task, index);
  }
  if (settings.has_stacks && recipe_at(index)->kernel_stack) {
    add_kernel_stack(context, scene);
  }
  if (settings.has_stacks && recipe_at(index)->user_stack) {
    add_user_stack(scene);
    add_python_frames(scene);
  }
}
