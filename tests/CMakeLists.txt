if(DTQ_FUZZ)
  add_executable(fuzz_compiler fuzz/compiler_fuzzer.cpp)
  target_link_libraries(fuzz_compiler PRIVATE dtq_driver)
  target_link_options(fuzz_compiler PRIVATE -fsanitize=fuzzer)
  add_executable(fuzz_source fuzz/source_fuzzer.cpp)
  target_link_libraries(fuzz_source PRIVATE dtq_pipeline)
  target_link_options(fuzz_source PRIVATE -fsanitize=fuzzer)
  return()
endif()

# Compiled with the rest, so that they are linted and cannot rot.
add_library(dtq_fuzzer_check OBJECT fuzz/compiler_fuzzer.cpp fuzz/source_fuzzer.cpp)
target_link_libraries(dtq_fuzzer_check PRIVATE dtq_driver)
add_executable(io_threads bench/io_threads.c)
target_link_libraries(io_threads PRIVATE pthread)
add_executable(scrub_perf traces/scrub_perf.cpp)
add_executable(hand_loop bench/hand_loop.cpp)
target_link_libraries(hand_loop PRIVATE fmt::fmt)
add_executable(bare_parse EXCLUDE_FROM_ALL bench/bare_parse.cpp)
target_link_libraries(bare_parse PRIVATE simdjson)
add_executable(make_trace EXCLUDE_FROM_ALL bench/matrix/make_trace.cpp)
target_link_libraries(make_trace PRIVATE fmt::fmt)
add_executable(library_client EXCLUDE_FROM_ALL bench/matrix/library_client.cpp)
target_link_libraries(library_client PRIVATE dtq_library)
target_include_directories(library_client PRIVATE
  ../driver/library/public ../runtime/abi/public ../runtime/base/public)
add_custom_target(bench_programs DEPENDS bare_parse hand_loop io_threads library_client make_trace)

# Small programs for the tests to trace, built as a distribution would: optimised, and without frame
# pointers or sanitizers. One named lib*.c is a shared library.
add_subdirectory(programs)

# Tests are compiled far more often than they are run.
add_compile_options(-O0)

file(GLOB support_files CONFIGURE_DEPENDS support/*.cpp)
add_library(dtq_test_support STATIC ${support_files})
dtq_expose(dtq_test_support tests/support)
dtq_precompile(dtq_test_support)
target_link_libraries(dtq_test_support
  PUBLIC dtq_cli dtq_driver doctest::doctest rapidcheck ZLIB::ZLIB PkgConfig::zstd)
# So that what skips a subcase can be thrown from within a CHECK.
target_compile_definitions(dtq_test_support PUBLIC DOCTEST_CONFIG_NO_TRY_CATCH_IN_ASSERTS)
# Only one file knows where the checkout is, so ccache serves the rest to every checkout.
set_source_files_properties(support/files.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
  COMPILE_DEFINITIONS "DTQ_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";DTQ_BINARY_DIR=\"${PROJECT_BINARY_DIR}\"")

# `unit` calls the libraries, and `end_to_end` runs the program. `threads` is apart, so that little
# need be built for ThreadSanitizer.
foreach(suite unit end_to_end threads)
  file(GLOB_RECURSE suite_files CONFIGURE_DEPENDS ${suite}/*.cpp)
  add_executable(${suite}_tests ${suite_files})
  target_link_libraries(${suite}_tests PRIVATE dtq_test_support)
  dtq_precompile(${suite}_tests doctest/doctest.h random regex)
  add_test(NAME ${suite} COMMAND ${suite}_tests)
endforeach()
target_sources(threads_tests PRIVATE unit/perf_data/recording.cpp)
add_dependencies(end_to_end_tests dtq io_threads test_programs)
add_dependencies(unit_tests test_programs)
if(TARGET dtq-mpi)
  add_dependencies(end_to_end_tests dtq-mpi)
endif()

# An emulator of user mode cannot trace, so of the end-to-end tests it runs only the script cases.
# They find this in place of the program.
if(CMAKE_CROSSCOMPILING)
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR "' '" emulator)
  file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/emulated/dtq
    CONTENT "#!/bin/sh\nexec '${emulator}' '$<TARGET_FILE:dtq>' \"$@\"\n"
    FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
  set_tests_properties(end_to_end PROPERTIES DISABLED ON)
  add_test(NAME script_cases COMMAND end_to_end_tests "-tc=script cases")
  return()
endif()

# A program that loads a sanitized library would have to be sanitized too.
if(NOT CMAKE_CXX_FLAGS MATCHES sanitize)
  add_test(NAME installed COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/installed/installed_test.sh"
    "${PROJECT_BINARY_DIR}" "${CMAKE_C_COMPILER}" "${CMAKE_CXX_COMPILER}")
  set_tests_properties(installed PROPERTIES SKIP_RETURN_CODE 77)
  # The tests with Polars and its kin are skipped here. `./dev test packages` runs them on the wheel.
  add_test(NAME python COMMAND /usr/bin/python3 -B -m pytest -q -rs -p no:cacheprovider
    ${CMAKE_CURRENT_SOURCE_DIR}/python_module)
  set_tests_properties(python PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
endif()

# The pages of `dtq view` and the flame graphs of `--format svg`, in each headless browser.
file(GLOB browser_tests CONFIGURE_DEPENDS browser/*_test.mjs)
foreach(path IN LISTS browser_tests)
  cmake_path(GET path STEM name)
  foreach(browser chromium firefox)
    add_test(NAME ${browser}_${name} COMMAND node "${path}")
    set_tests_properties(${browser}_${name} PROPERTIES
      ENVIRONMENT "DTQ=$<TARGET_FILE:dtq>;BROWSERS=${browser}" TIMEOUT 900
      SKIP_REGULAR_EXPRESSION "# (SKIP )?there is no ")
  endforeach()
endforeach()
