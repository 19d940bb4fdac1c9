cmake_minimum_required(VERSION 3.25)

if(NOT DEFINED ENV{CC} AND NOT DEFINED ENV{CXX})
  find_program(CMAKE_C_COMPILER NAMES clang-19 clang cc)
  find_program(CMAKE_CXX_COMPILER NAMES clang++-19 clang++ c++)
endif()
set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build")

project(dtq VERSION 0.2.0 LANGUAGES C CXX
  DESCRIPTION "DTrace's D language over recorded traces and running processes")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# The same objects make the program and the shared library, which exports only <dtq/dtq.h>.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
add_compile_options(-Wall -Wextra -Wshadow -ffunction-sections -fdata-sections)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  # So that scripts give the same results as on x86-64.
  add_compile_options(-fsigned-char -ffp-contract=off)
endif()
# With no relocations to apply and no unused libraries, it starts several milliseconds sooner.
add_link_options(-Wl,--gc-sections -Wl,--as-needed -no-pie)

option(DTQ_FUZZ "Build the libFuzzer targets" OFF)
option(DTQ_WATCH_THREADS "Build what decoding threads can reach with ThreadSanitizer" OFF)
option(BUILD_TESTING "Build the tests" OFF)
include(GNUInstallDirs)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME main)

include(cmake/dependencies.cmake)

# Lets `target` and those who link it include "folder/...", and nothing else of the tree. An
# include that crosses a layer the wrong way therefore fails to compile.
function(dtq_expose target folder)
  set(scope PUBLIC)
  if(ARGN)
    set(scope ${ARGN})
  endif()
  set(root "${PROJECT_BINARY_DIR}/include/${target}")
  cmake_path(GET folder PARENT_PATH parent)
  file(MAKE_DIRECTORY "${root}/${parent}")
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${folder}" "${root}/${folder}" SYMBOLIC)
  target_include_directories(${target} ${scope} "${root}")
endfunction()

# Parsing other people's headers would otherwise be half of the build. The linter goes without this,
# and so shows an include that is missing.
function(dtq_precompile target)
  set(headers algorithm array charconv chrono cstring deque filesystem fstream functional map memory
    optional ranges set span sstream string thread unordered_map variant vector fmt/format.h
    boost/unordered/unordered_flat_map.hpp ${ARGN})
  list(TRANSFORM headers REPLACE "(.+)" "$<$<COMPILE_LANGUAGE:CXX>:<\\1$<ANGLE-R>>")
  target_precompile_headers(${target} PRIVATE ${headers})
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANG_AND_ID:CXX,Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endfunction()

function(dtq_watch_threads target)
  if(DTQ_WATCH_THREADS)
    target_compile_options(${target} PRIVATE
      "$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=thread;-O1;-gline-tables-only>")
    target_link_options(${target} INTERFACE -fsanitize=thread)
  endif()
endfunction()

add_subdirectory(runtime)
add_subdirectory(grammar)
add_subdirectory(compiler)
add_subdirectory(stdlib)
add_subdirectory(driver)
include(driver/package/cpack.cmake)

dtq_watch_threads(dtq_stdlib)
foreach(target dtq_compiler dtq_stdlib dtq_driver dtq_cli)
  dtq_precompile(${target})
endforeach()
dtq_precompile(dtq_backend llvm/IR/IRBuilder.h)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
