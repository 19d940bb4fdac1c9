// Prints where layouts.h differs from the headers of the Python that it is compiled with.
#define Py_BUILD_CORE 1
#include <Python.h>
#include <internal/pycore_frame.h>
#if PY_MINOR_VERSION >= 14
#include <internal/pycore_interpframe_structs.h>
#endif
#include <stddef.h>

#include "runtime/trace/live/python/layouts.h"

static void compare(const char* name, size_t ours, size_t theirs) {
  if (ours != theirs) {
    printf("%s is %zu, not %zu\n", name, theirs, ours);
  }
}

#define SAME(ours, theirs) compare(#ours, ours, theirs)

int main(void) {
  const PythonLayout* layout = &python_layouts[(PY_MINOR_VERSION - 11) % python_layout_count];
  SAME(layout->version, PY_MINOR_VERSION);
  SAME(object_type, offsetof(PyObject, ob_type));
  SAME(type_basic_size, offsetof(PyTypeObject, tp_basicsize));
  SAME(type_item_size, offsetof(PyTypeObject, tp_itemsize));
  SAME(bytes_size, offsetof(PyVarObject, ob_size));
  SAME(bytes_data, offsetof(PyBytesObject, ob_sval));
  SAME(string_length, offsetof(PyASCIIObject, length));
  SAME(string_state, offsetof(PyASCIIObject, state));
  SAME(layout->ascii_data, sizeof(PyASCIIObject));
  SAME(layout->wide_data, sizeof(PyCompactUnicodeObject));
  SAME(code_unit_size, sizeof(_Py_CODEUNIT));
  SAME(code_file, offsetof(PyCodeObject, co_filename));
  SAME(code_name, offsetof(PyCodeObject, co_qualname));
  SAME(code_line_table, offsetof(PyCodeObject, co_linetable));
  SAME(layout->code_first_line, offsetof(PyCodeObject, co_firstlineno));
  SAME(layout->code_instructions, offsetof(PyCodeObject, co_code_adaptive));
  SAME(layout->code_instructions - code_first_traceable,
       offsetof(PyCodeObject, _co_firsttraceable));
  SAME(layout->state_thread, offsetof(PyThreadState, thread_id));
  SAME(layout->frame_previous, offsetof(_PyInterpreterFrame, previous));
  SAME(layout->frame_owner, offsetof(_PyInterpreterFrame, owner));
  SAME(owned_by_generator, FRAME_OWNED_BY_GENERATOR);
#if PY_MINOR_VERSION < 13
  SAME(layout->state_frame, offsetof(PyThreadState, cframe));
  SAME(layout->c_frame_frame, offsetof(_PyCFrame, current_frame));
  SAME(layout->c_frame_previous, offsetof(_PyCFrame, previous));
  SAME(layout->frame_code, offsetof(_PyInterpreterFrame, f_code));
  SAME(frame_instruction, offsetof(_PyInterpreterFrame, prev_instr));
#else
  SAME(layout->state_frame, offsetof(PyThreadState, current_frame));
  SAME(layout->frame_code, offsetof(_PyInterpreterFrame, f_executable));
  SAME(frame_instruction, offsetof(_PyInterpreterFrame, instr_ptr));
#endif
#if PY_MINOR_VERSION >= 14
  SAME(owned_by_interpreter, FRAME_OWNED_BY_INTERPRETER);
#elif PY_MINOR_VERSION >= 12
  SAME(owned_by_interpreter, FRAME_OWNED_BY_CSTACK);
#endif
  puts("compared");
}
