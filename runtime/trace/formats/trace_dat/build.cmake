# Only the headers: the library is loaded when a trace.dat is read.
pkg_check_modules(tracecmd REQUIRED libtracecmd)
target_include_directories(dtq_formats SYSTEM PRIVATE ${tracecmd_INCLUDE_DIRS})
target_link_libraries(dtq_formats PRIVATE ${CMAKE_DL_LIBS})
