# Finds all that the build needs. If anything is missing, one message lists it all, with the Debian
# package that has each.
set(missing "")

macro(dtq_require condition what package)
  if(NOT ${condition})
    string(APPEND missing "\n  ${what} (${package})")
  endif()
endmacro()

macro(dtq_find_package name version package)
  find_package(${name} ${version} QUIET ${ARGN})
  string(STRIP "${name} ${version}" what)
  dtq_require(${name}_FOUND "${what}" ${package})
endmacro()

# Gives the target PkgConfig::NAME.
macro(dtq_find_module name module package)
  pkg_check_modules(${name} QUIET IMPORTED_TARGET ${module})
  dtq_require(${name}_FOUND "${module}" ${package})
endmacro()

macro(dtq_find_library variable name package)
  find_library(${variable} ${name})
  dtq_require(${variable} "the library ${name}" ${package})
endmacro()

macro(dtq_find_header header package)
  string(MAKE_C_IDENTIFIER "DTQ_${header}" variable)
  find_path(${variable} ${header})
  dtq_require(${variable} "<${header}>" ${package})
  if(${variable})
    include_directories(SYSTEM ${${variable}})
  endif()
endmacro()

if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux OR NOT CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|aarch64)$")
  message(FATAL_ERROR "dtq runs only on Linux, on x86-64 or arm64.")
endif()

# No other compiler makes the BPF programs and has #embed.
foreach(language C CXX)
  set(is_clang FALSE)
  if(CMAKE_${language}_COMPILER_ID STREQUAL Clang AND CMAKE_${language}_COMPILER_VERSION VERSION_GREATER_EQUAL 19)
    set(is_clang TRUE)
  endif()
  dtq_require(is_clang "Clang 19 or later, in place of ${CMAKE_${language}_COMPILER}" clang-19)
endforeach()

# GNU ld 2.40 links conda-forge's LLVM into a program that crashes.
include(CheckLinkerFlag)
check_linker_flag(CXX -fuse-ld=lld has_lld)
dtq_require(has_lld "the linker lld" lld-19)
if(has_lld)
  foreach(kind EXE SHARED MODULE)
    string(APPEND CMAKE_${kind}_LINKER_FLAGS " -fuse-ld=lld")
  endforeach()
else()
  unset(has_lld CACHE)
endif()

# LLVM's package accepts no version but its own, so that is compared here.
file(GLOB llvm_folders ${CMAKE_SYSROOT}/usr/lib/llvm-19 ${CMAKE_SYSROOT}/usr/lib/llvm-2?)
find_package(LLVM QUIET CONFIG HINTS ${llvm_folders})
if(LLVM_VERSION_MAJOR LESS 19)
  set(LLVM_FOUND FALSE)
  unset(LLVM_DIR CACHE)
endif()
dtq_require(LLVM_FOUND "LLVM 19 or later" llvm-19-dev)
find_program(LLVM_STRIP NAMES llvm-strip-${LLVM_VERSION_MAJOR} llvm-strip)
dtq_require(LLVM_STRIP "the program llvm-strip" llvm-19)

find_program(ANTLR_TOOL antlr4)
dtq_require(ANTLR_TOOL "the program antlr4" antlr4)
dtq_find_library(antlr_shared antlr4-runtime libantlr4-runtime-dev)
find_path(antlr_headers antlr4-runtime.h PATH_SUFFIXES antlr4-runtime)

dtq_find_package(Boost 1.81 "libboost-dev, or on Debian 12 libboost1.81-dev" CONFIG)
dtq_find_package(fmt 9 libfmt-dev)
dtq_find_package(Threads "" libc6-dev)
dtq_find_package(ZLIB "" zlib1g-dev)
dtq_find_package(PkgConfig "" pkgconf)
if(PkgConfig_FOUND)
  dtq_find_module(bpf libbpf>=1.1 libbpf-dev)
  dtq_find_module(elf libelf libelf-dev)
  dtq_find_module(re2 re2 libre2-dev)
  dtq_find_module(seccomp libseccomp libseccomp-dev)
  dtq_find_module(simdjson simdjson>=3 libsimdjson-dev)
  dtq_find_module(traceevent libtraceevent libtraceevent-dev)
  dtq_find_module(zstd libzstd libzstd-dev)
  # These are loaded when they are first used, so the build takes only their headers.
  dtq_find_module(babeltrace babeltrace2 libbabeltrace2-dev)
  dtq_find_module(tracecmd libtracecmd "libtracecmd-dev and libtracefs-dev")
  # Without it there is no `mpi` provider, and no dtq-mpi.
  pkg_check_modules(open_mpi QUIET IMPORTED_TARGET ompi-c)
endif()

# It is part of the C library, but conda-forge's headers are those of a separate one.
find_library(iconv iconv)
dtq_find_library(cctz cctz libcctz-dev)
dtq_find_library(iberty iberty libiberty-dev)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  dtq_find_library(zydis Zydis libzydis-dev)
endif()

dtq_find_header(bzlib.h libbz2-dev)
dtq_find_header(elfutils/libdw.h libdw-dev)
dtq_find_header(fast_float/fast_float.h libfast-float-dev)
dtq_find_header(hwy/highway.h libhwy-dev)
dtq_find_header(lz4frame.h liblz4-dev)
dtq_find_header(lzma.h liblzma-dev)
dtq_find_header(protozero/pbf_reader.hpp libprotozero-dev)
dtq_find_header(rapidjson/writer.h rapidjson-dev)
dtq_find_header(xxhash.h libxxhash-dev)

find_file(DTQ_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js NO_CMAKE_FIND_ROOT_PATH
  DOC "Chart.js 3.9")
find_file(DTQ_CHART_JS_LICENCE NAMES copyright LICENSE.md PATHS /usr/share/doc/libjs-chart.js
  NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH DOC "The licence of Chart.js, which goes into each page")
dtq_require(DTQ_CHART_JS "chart.min.js of Chart.js 3.9, as DTQ_CHART_JS" libjs-chart.js)
dtq_require(DTQ_CHART_JS_LICENCE "its licence, as DTQ_CHART_JS_LICENCE" libjs-chart.js)

if(BUILD_TESTING)
  dtq_find_package(doctest "" doctest-dev)
  dtq_find_package(rapidcheck "" librapidcheck-dev)
endif()

if(missing)
  message(FATAL_ERROR "dtq cannot be built without these. Debian's packages are in brackets, and "
                      "`./dev build` installs them.${missing}")
endif()

# Programs take the static form of these, which costs them nothing when they start. Debian does not
# build that to be part of a shared library.
function(dtq_import target static)
  set(is_program "$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>")
  add_library(${target} INTERFACE)
  target_link_libraries(${target} INTERFACE "$<${is_program}:${static}>" ${ARGN})
endfunction()

find_library(antlr_static NAMES libantlr4-runtime.a antlr4-runtime)
find_library(re2_static NAMES libre2.a re2)
dtq_import(dtq_antlr ${antlr_static} ${antlr_shared})
dtq_import(dtq_re2 ${re2_static} ${re2_LINK_LIBRARIES})

if(NOT open_mpi_FOUND)
  message(STATUS "Open MPI was not found, so there will be no `mpi` provider and no dtq-mpi")
endif()
