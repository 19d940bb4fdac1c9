// What a python_frame_part holds. The BPF programs include this too, so it is both C and C++.
#pragma once

#include <linux/types.h>

#ifdef __cplusplus
namespace dtq::symbols {
#endif

// NOLINTBEGIN(performance-enum-size, modernize-use-using, modernize-avoid-c-arrays)

enum { python_name_room = 128, python_short_file_room = 96, python_file_room = 512 };

// Of a string as CPython keeps it, with one, two or four bytes for each character.
typedef struct PythonText {
  __u16 size;
  // 0 if the string could not be read.
  __u8 width;
  __u8 is_cut;
} PythonText;

// An event's frames are innermost first. One native call of the interpreter runs a group of them.
typedef struct PythonFrame {
  // Set in the last of a group: an address within the native frame of that call.
  __u64 anchor;
  // An address in the interpreter's data.
  __u64 interpreter;
  // 0 if it is not known, or not wanted.
  __u32 line;
  // The 3.N whose layout was followed.
  __u8 version;
  // If not, it is one of the interpreter's own, which a traceback leaves out.
  __u8 is_shown;
  // There was no room for the frames between this and its anchor, or any beyond.
  __u8 is_last_to_fit;
  PythonText name_text;
  PythonText file_text;
  char name[python_name_room];
  // The end of the path. The part stops where this does.
  char file[python_file_room];
} PythonFrame;

// NOLINTEND(performance-enum-size, modernize-use-using, modernize-avoid-c-arrays)

#ifdef __cplusplus
}  // namespace dtq::symbols
#endif
