cmake_minimum_required(VERSION 3.25)
project(report LANGUAGES C CXX)

find_package(dtq REQUIRED)
enable_testing()

option(UNBUFFERED "Bring in the regression that the checks are to catch" OFF)
add_executable(report report.c)
target_compile_definitions(report PRIVATE UNBUFFERED=$<BOOL:${UNBUFFERED}>)

dtq_add_check(NAME few_writes SCRIPT few_writes.d COMMAND report "a report.txt" PARAMETERS most=10)
dtq_add_check(NAME tidy SCRIPT no_network no_fd_leaks COMMAND report tidy.txt)

# The same question, asked through the library.
add_executable(write_sizes write_sizes.cpp)
target_link_libraries(write_sizes PRIVATE dtq::dtq)
add_test(NAME write_sizes COMMAND write_sizes $<TARGET_FILE:report> sizes.txt)
