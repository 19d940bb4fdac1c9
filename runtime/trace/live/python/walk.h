// Follows a thread's Python frames through its process's memory, while the thread stands still. The
// BPF programs and dtq itself both run this code, so it is C, and C++. Whoever includes it defines
// read_python(), repeat() and VERIFIED_ONCE.
//
// It needs nothing but the thread's descriptor, so it works from a process's first instruction on.
// CPython keeps each thread's state under a key of pthread_setspecific(), and that state names its
// thread. Names are copied with each frame, since code can be freed before dtq sees the event.
#pragma once

#include "runtime/trace/arch/host.h"
#include "runtime/trace/live/python/layouts.h"
#include "runtime/trace/symbols/python_frame.h"

#ifdef __cplusplus
namespace dtq::live::python {
using host::robust_list_offset;
using namespace symbols;  // NOLINT(google-build-using-namespace)
#endif

// NOLINTBEGIN(performance-enum-size, modernize-use-using, modernize-use-auto)

// In glibc's `struct pthread`, the thread's descriptor.
enum {
  first_key_value = robust_list_offset + 0x38,
  key_size = 16,
  key_count = 32,
  has_keys = robust_list_offset + 0x330,
};

enum {
  // The stack size that allows one frame. That gives Python's usual limit of 1000 by default.
  bytes_for_python_frame = 32,
  most_python_steps = 1 << 13,
  most_line_table_bytes = 1 << 16,
};

// The state of a search through a code object's table of locations.
typedef struct LineSearch {
  __u64 next;
  __u64 bytes;
  // Code units from the end of the entries so far to the instruction.
  __s32 distance;
  __s32 line;
  __u32 number;
  __u8 shift;
  __u8 is_in_number;
  __u8 has_line;
} LineSearch;

typedef struct PythonWalk {
  // For read_python().
  void* memory;
  // The next one, or 0.
  __u64 frame;
  __u64 c_frame;
  __u64 code_type;
  LineSearch search;
  __u16 frames_left;
  __u8 layout;
  __u8 wants_lines;
} PythonWalk;

// Says whether it could.
static int read_python(const PythonWalk* walk, void* into, __u32 size, __u64 address);
// Up to `count` times, until `step` gives 1.
static void repeat(__u32 count, long (*step)(__u32, PythonWalk**), PythonWalk* walk);

#define WALK_INLINE static inline __attribute__((always_inline))

// 0 if it cannot be read.
WALK_INLINE __u64 number_at(const PythonWalk* walk, __u64 address, __u32 size) {
  __u64 value = 0;
  return read_python(walk, &value, size, address) ? value : 0;
}

WALK_INLINE __u64 word_at(const PythonWalk* walk, __u64 address) {
  return number_at(walk, address, sizeof address);
}

WALK_INLINE const PythonLayout* layout_of(const PythonWalk* walk) {
  return &python_layouts[walk->layout & (python_layout_count - 1)];
}

WALK_INLINE __u64 owner_of(const PythonWalk* walk, __u64 frame) {
  return number_at(walk, frame + layout_of(walk)->frame_owner, 1);
}

WALK_INLINE __u64 code_of(const PythonWalk* walk, __u64 frame) {
  return word_at(walk, frame + layout_of(walk)->frame_code) & ~(__u64)reference_flags;
}

// Whether `state` is that of this thread, in the walk's layout, and has frames.
VERIFIED_ONCE int begin_at_state(PythonWalk* walk, __u64 state, __u64 thread) {
  if (!walk) {
    return 0;
  }
  const PythonLayout* layout = layout_of(walk);
  if (word_at(walk, state + layout->state_thread) != thread) {
    return 0;
  }
  walk->c_frame = walk->frame = word_at(walk, state + layout->state_frame);
  if (layout->has_c_frames) {
    walk->frame = word_at(walk, walk->c_frame + layout->c_frame_frame);
  }
  __u64 frame = walk->frame;
  for (int i = 0; i < 4 && owner_of(walk, frame) >= owned_by_interpreter; ++i) {
    frame = word_at(walk, frame + layout->frame_previous);
  }
  const __u64 type = frame ? word_at(walk, code_of(walk, frame) + object_type) : 0;
  walk->code_type = type;
  return type && word_at(walk, type + type_basic_size) == layout->code_instructions &&
         word_at(walk, type + type_item_size) == code_unit_size;
}

VERIFIED_ONCE int begin_at_key(PythonWalk* walk, __u64 key, __u64 thread) {
  const __u64 state = walk ? word_at(walk, key) : 0;
  for (int layout = 0; state && layout < python_layout_count; ++layout) {
    walk->layout = layout;
    if (begin_at_state(walk, state, thread)) {
      return 1;
    }
  }
  return 0;
}

// Says whether the thread has Python frames. For most other threads that takes one read.
WALK_INLINE int begin_python_walk(PythonWalk* walk, __u64 thread) {
  if (number_at(walk, thread + has_keys, 1) != 1) {
    return 0;
  }
  for (__u64 key = 0; key < key_count; ++key) {
    if (begin_at_key(walk, thread + first_key_value + (key * key_size), thread)) {
      return 1;
    }
  }
  return 0;
}

// An entry begins with a byte that has the top bit, a form in the next four, and how many code
// units it covers, less one. Forms 10 to 12 add up to two lines, 13 and 14 go on with a signed
// number of lines in groups of six bits, and 15 has no line.
static long take_location_byte(__u32 index, PythonWalk** walk) {
  LineSearch* search = &(*walk)->search;
  if (index % sizeof search->bytes == 0 &&
      !read_python(*walk, &search->bytes, sizeof search->bytes, search->next + index)) {
    search->has_line = 0;
    return 1;
  }
  const __u32 byte = search->bytes & 0xff;
  search->bytes >>= 8;
  if (byte & 0x80) {
    const __s32 form = (__s32)(byte >> 3) & 15;
    search->distance -= (__s32)(byte & 7) + 1;
    search->line += form == 11 || form == 12 ? form - 10 : 0;
    search->has_line = form != 15;
    search->is_in_number = form == 13 || form == 14;
    search->number = search->shift = 0;
  } else if (search->is_in_number) {
    search->number |= (byte & 63) << (search->shift & 31);
    search->shift += 6;
    search->is_in_number = (byte & 64) != 0;
    const __s32 lines = search->is_in_number ? 0 : (__s32)(search->number >> 1);
    search->line += search->number & 1 ? -lines : lines;
  }
  return search->distance < 0 && !search->is_in_number;
}

// Of the instruction that is `unit` code units in, or 0.
VERIFIED_ONCE int find_line(PythonWalk* walk, __u64 code, __s32 unit) {
  if (!walk) {
    return 0;
  }
  const __u64 table = word_at(walk, code + code_line_table);
  const __u64 size = word_at(walk, table + bytes_size);
  LineSearch* search = &walk->search;
  search->next = table + bytes_data;
  search->distance = unit < 0 ? 0 : unit;
  search->line = (__s32)number_at(walk, code + layout_of(walk)->code_first_line, sizeof(__s32));
  search->is_in_number = 0;
  repeat(size < most_line_table_bytes ? size : most_line_table_bytes, take_location_byte, walk);
  return search->distance < 0 && search->has_line && search->line > 0 ? search->line : 0;
}

// Of a string that does not fit, it takes the start or else the end.
WALK_INLINE void copy_text(const PythonWalk* walk, __u64 string, PythonText* text, char* into,
                           const __u64 room, const int takes_end) {
  enum { is_compact = 32, is_ascii = 64 };
  const __u64 state = number_at(walk, string + string_state, 1);
  const __u64 width = (state >> 2) & 7;
  const __u64 whole = word_at(walk, string + string_length) * width;
  __u64 size = whole;
  // The verifier must see the comparison made on the value that is used.
  __asm__ volatile("" : "+r"(size));
  size = size < room ? size : room;
  const __u64 start =
      string + (state & is_ascii ? layout_of(walk)->ascii_data : layout_of(walk)->wide_data);
  const int is_read = read_python(walk, into, size, start + (takes_end ? whole - size : 0));
  text->size = size;
  text->width = is_read && (state & is_compact) ? width : 0;
  text->is_cut = whole > room;
}

// Moves on to the caller. Gives the anchor, if the frame that it leaves is the last of its group.
VERIFIED_ONCE int leave_frame(PythonWalk* walk, __u64* anchor) {
  if (!walk || !anchor) {
    return 0;
  }
  const PythonLayout* layout = layout_of(walk);
  const __u64 frame = walk->frame;
  walk->frame = word_at(walk, frame + layout->frame_previous);
  *anchor = 0;
  if (layout->version > 11) {
    *anchor = owner_of(walk, frame) >= owned_by_interpreter ? frame : 0;
    return 0;
  }
  const __u64 outer = word_at(walk, walk->c_frame + layout->c_frame_previous);
  if (outer && word_at(walk, outer + layout->c_frame_frame) == walk->frame) {
    *anchor = walk->c_frame;
    walk->c_frame = outer;
  }
  return 0;
}

static long skip_frame([[maybe_unused]] __u32 index, PythonWalk** walk) {
  leave_frame(*walk, &(*walk)->search.next);
  return (*walk)->search.next != 0 || (*walk)->frame == 0;
}

// Fills in the next frame, of whose `file` it uses `file_room` bytes. Gives its size, or 0 if what
// is there is no frame.
WALK_INLINE __u32 take_python_frame(PythonWalk* walk, PythonFrame* frame, const __u32 file_room) {
  const PythonLayout* layout = layout_of(walk);
  const __u64 owner = owner_of(walk, walk->frame);
  __builtin_memset(frame, 0, __builtin_offsetof(PythonFrame, name));
  frame->interpreter = walk->code_type;
  frame->version = layout->version;
  if (owner < owned_by_interpreter) {
    const __u64 code = code_of(walk, walk->frame);
    if (word_at(walk, code + object_type) != walk->code_type) {
      return 0;
    }
    const __u64 first = code + layout->code_instructions;
    const __s32 unit = (__s32)(word_at(walk, walk->frame + frame_instruction) - first) >> 1;
    frame->is_shown = owner == owned_by_generator ||
                      unit >= (__s32)number_at(walk, first - code_first_traceable, sizeof unit);
    copy_text(walk, word_at(walk, code + code_name), &frame->name_text, frame->name,
              python_name_room, 0);
    copy_text(walk, word_at(walk, code + code_file), &frame->file_text, frame->file, file_room, 1);
    frame->line = walk->wants_lines ? find_line(walk, code, unit) : 0;
  }
  __u64* anchor = &walk->search.next;
  leave_frame(walk, anchor);
  if (--walk->frames_left == 0 && walk->frame != 0) {
    repeat(*anchor ? 0 : most_python_steps, skip_frame, walk);
    frame->is_last_to_fit = 1;
    walk->frame = 0;
  }
  frame->anchor = *anchor;
  return __builtin_offsetof(PythonFrame, file) + frame->file_text.size;
}

// NOLINTEND(performance-enum-size, modernize-use-using, modernize-use-auto)

#ifdef __cplusplus
}  // namespace dtq::live::python
#endif
