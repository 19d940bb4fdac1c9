// elfutils' reader of DWARF, which is loaded when it is first needed.
#pragma once

#include <dwarf.h>
#include <elfutils/libdw.h>

#include "runtime/base/shared_library.h"

namespace dtq::symbols {

struct Libdw {
  SharedLibrary library{"libdw.so.1", "libdw1"};
  DTQ_FUNCTION_FROM(library, dwarf_begin_elf);
  DTQ_FUNCTION_FROM(library, dwarf_end);
  DTQ_FUNCTION_FROM(library, dwarf_getcfi);
  DTQ_FUNCTION_FROM(library, dwarf_getcfi_elf);
  DTQ_FUNCTION_FROM(library, dwarf_cfi_end);
  DTQ_FUNCTION_FROM(library, dwarf_cfi_addrframe);
  DTQ_FUNCTION_FROM(library, dwarf_frame_info);
  DTQ_FUNCTION_FROM(library, dwarf_frame_cfa);
  DTQ_FUNCTION_FROM(library, dwarf_frame_register);
  DTQ_FUNCTION_FROM(library, dwarf_setalt);
  DTQ_FUNCTION_FROM(library, dwarf_get_units);
  DTQ_FUNCTION_FROM(library, dwarf_cu_info);
  DTQ_FUNCTION_FROM(library, dwarf_child);
  DTQ_FUNCTION_FROM(library, dwarf_siblingof);
  DTQ_FUNCTION_FROM(library, dwarf_tag);
  DTQ_FUNCTION_FROM(library, dwarf_ranges);
  DTQ_FUNCTION_FROM(library, dwarf_haspc);
  DTQ_FUNCTION_FROM(library, dwarf_attr);
  DTQ_FUNCTION_FROM(library, dwarf_attr_integrate);
  DTQ_FUNCTION_FROM(library, dwarf_formstring);
  DTQ_FUNCTION_FROM(library, dwarf_formudata);
  DTQ_FUNCTION_FROM(library, dwarf_getsrc_die);
  DTQ_FUNCTION_FROM(library, dwarf_linesrc);
  DTQ_FUNCTION_FROM(library, dwarf_lineno);
  DTQ_FUNCTION_FROM(library, dwarf_getsrcfiles);
  DTQ_FUNCTION_FROM(library, dwarf_filesrc);
};

// Throws Error if it is not installed.
inline const Libdw& libdw() {
  static const Libdw library;
  return library;
}

}  // namespace dtq::symbols
