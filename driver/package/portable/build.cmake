# `portable` makes the tarballs and the wheel, in packages/; see make_packages.py.
set(here ${CMAKE_CURRENT_LIST_DIR})

# The names of errors are those that the kernel's headers define by a number.
find_path(DTQ_KERNEL_HEADERS asm-generic/errno.h)
set(names "")
foreach(header errno-base.h errno.h)
  file(STRINGS ${DTQ_KERNEL_HEADERS}/asm-generic/${header} lines REGEX "^#define[ \t]+E[A-Z0-9]+[ \t]+[0-9]")
  list(TRANSFORM lines REPLACE "^#define[ \t]+([A-Z0-9]+).*" "[\\1] = \"\\1\",")
  string(APPEND names ${lines})
endforeach()
file(CONFIGURE OUTPUT error_names.inc CONTENT "${names}\n")

add_library(dtq_old_libc MODULE ${here}/old_libc.c)
target_compile_options(dtq_old_libc PRIVATE -std=gnu23 -fvisibility=default)
target_compile_definitions(dtq_old_libc PRIVATE _GNU_SOURCE)
target_include_directories(dtq_old_libc PRIVATE ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
set_target_properties(dtq_old_libc PROPERTIES OUTPUT_NAME dtq-old-libc LINK_OPTIONS -Wl,--as-needed)

add_custom_target(portable
  COMMAND /usr/bin/python3 -B ${here}/make_packages.py --build ${PROJECT_BINARY_DIR}
          --version ${PROJECT_VERSION} --machine ${CMAKE_SYSTEM_PROCESSOR} --root ${CMAKE_SYSROOT}/
          --old-libc $<TARGET_FILE:dtq_old_libc>
  USES_TERMINAL)
add_dependencies(portable product dtq_old_libc)
