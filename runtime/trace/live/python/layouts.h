// Where CPython keeps what a stack is made of, on a 64-bit machine. It is C, and C++.
// tests/python/check_layout.c compares this with an interpreter's own headers.
#pragma once

#include <linux/types.h>

// NOLINTBEGIN(performance-enum-size, modernize-use-using, modernize-avoid-c-arrays)

// The same in every version that is known.
enum {
  object_type = 8,
  type_basic_size = 32,
  type_item_size = 40,
  bytes_size = 16,
  bytes_data = 32,
  string_length = 16,
  string_state = 32,
  code_unit_size = 2,
  code_file = 112,
  code_name = 128,
  code_line_table = 136,
  // Counted back from the instructions: the first of them that belongs to the function's body.
  code_first_traceable = 16,
  frame_instruction = 56,
  owned_by_generator = 1,
  // From 3.12, this and any higher owner mark the frame with which a native call of the interpreter
  // begins. It lies on the native stack.
  owned_by_interpreter = 3,
  // From 3.14, the low bits of a frame's reference to its code are flags.
  reference_flags = 3,
};

typedef struct PythonLayout {
  __u8 version;
  __u8 state_thread;
  // Before 3.13 this leads to a _PyCFrame on the native stack, which has the frame.
  __u8 state_frame;
  __u8 has_c_frames;
  __u8 c_frame_frame;
  __u8 c_frame_previous;
  __u8 frame_code;
  __u8 frame_previous;
  __u8 frame_owner;
  __u8 code_first_line;
  // No two versions have the same, and the type of code objects tells it.
  __u8 code_instructions;
  __u8 ascii_data;
  __u8 wide_data;
} PythonLayout;

enum { python_layout_count = 4 };

static const PythonLayout python_layouts[python_layout_count] = {
    {11, 152, 56, 1, 8, 16, 32, 48, 69, 72, 184, 48, 72},
    {12, 136, 56, 1, 0, 8, 0, 8, 70, 68, 192, 40, 56},
    {13, 152, 72, 0, 0, 0, 0, 8, 70, 68, 200, 40, 56},
    {14, 152, 72, 0, 0, 0, 0, 8, 74, 68, 208, 40, 56},
};

// NOLINTEND(performance-enum-size, modernize-use-using, modernize-avoid-c-arrays)
