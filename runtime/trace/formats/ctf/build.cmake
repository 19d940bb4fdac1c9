# Only the headers: the library is loaded when a CTF trace is read.
pkg_check_modules(babeltrace REQUIRED babeltrace2)
target_include_directories(dtq_formats SYSTEM PRIVATE ${babeltrace_INCLUDE_DIRS})
