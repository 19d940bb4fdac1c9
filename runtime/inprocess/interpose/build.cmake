# The libraries that `-c` preloads. They go inside dtq, so there is nothing to install or to find.
set(libraries locks memory files)
if(open_mpi_FOUND)
  list(APPEND libraries mpi)
endif()

set(images "")
set(definitions "")
foreach(name IN LISTS libraries)
  set(target dtq_preload_${name})
  add_library(${target} MODULE ${CMAKE_CURRENT_LIST_DIR}/${name}.c ${CMAKE_CURRENT_LIST_DIR}/wrapper.c
    ${CMAKE_CURRENT_LIST_DIR}/find_object.c)
  set_target_properties(${target} PROPERTIES
    C_VISIBILITY_PRESET hidden
    # Binding a symbol at its first call would not be safe inside malloc() or a signal handler.
    LINK_OPTIONS "-nodefaultlibs;-Wl,--gc-sections,--exclude-libs,ALL,-z,now,--wrap=_dl_find_object")
  target_compile_options(${target} PRIVATE -std=gnu23 -O2 -fno-plt)
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  target_include_directories(${target} SYSTEM PRIVATE ${open_mpi_INCLUDE_DIRS})
  # The program may have an older C library than this machine. Linked without one, these ask for
  # no version of it. Before glibc 2.34, some of its functions were in the last two libraries.
  target_link_libraries(${target} PRIVATE dtq::probe_static gcc_eh gcc c_nonshared
    -l:libdl.so.2 -l:libpthread.so.0)

  set(image "${CMAKE_CURRENT_BINARY_DIR}/${name}.preload")
  add_custom_command(
    OUTPUT ${image}
    COMMAND ${LLVM_STRIP} -g $<TARGET_FILE:${target}> -o ${image}
    DEPENDS ${target})
  list(APPEND images ${image})
  string(APPEND definitions "const unsigned char dtq_${name}_image[] = {\n#embed \"${name}.preload\"\n};\n"
    "const unsigned long dtq_${name}_image_size = sizeof dtq_${name}_image;\n")
endforeach()
if(NOT open_mpi_FOUND)
  string(APPEND definitions
    "const unsigned char dtq_mpi_image[1];\nconst unsigned long dtq_mpi_image_size = 0;\n")
endif()

set(wrapper "${CMAKE_CURRENT_BINARY_DIR}/preload_images.c")
file(CONFIGURE OUTPUT ${wrapper} CONTENT "${definitions}")
set_source_files_properties(${wrapper} PROPERTIES OBJECT_DEPENDS "${images}" COMPILE_OPTIONS -std=gnu23)
target_sources(dtq_live PRIVATE ${wrapper})
