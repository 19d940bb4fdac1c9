# Only the headers: the library is loaded when a trace.dat is read.
pkg_check_modules(tracecmd REQUIRED libtracecmd)
add_library(dtq_tracecmd_shim STATIC ${CMAKE_CURRENT_LIST_DIR}/tracecmd_shim.c)
target_include_directories(dtq_tracecmd_shim SYSTEM PRIVATE ${tracecmd_INCLUDE_DIRS})
target_compile_definitions(dtq_tracecmd_shim PRIVATE _GNU_SOURCE)
target_link_libraries(dtq_formats PRIVATE dtq_tracecmd_shim ${CMAKE_DL_LIBS})
