# Makes the target dtq_NAME of a folder. It can include only itself and the layers that it USES.
function(dtq_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;LINKS")
  cmake_path(GET folder FILENAME name)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*.cpp)
  # A file that is named after a processor is only for that one.
  set(processors x86_64 aarch64)
  list(REMOVE_ITEM processors ${CMAKE_SYSTEM_PROCESSOR})
  list(FILTER files EXCLUDE REGEX "_${processors}\\.cpp$")
  add_library(dtq_${name} STATIC ${files})
  dtq_expose(dtq_${name} runtime/${folder})
  list(TRANSFORM layer_USES PREPEND dtq_)
  target_link_libraries(dtq_${name} PUBLIC ${layer_USES} PRIVATE ${layer_LINKS})
  dtq_watch_threads(dtq_${name})
  # CMake cannot share precompiled headers with a target that also has C.
  if(name MATCHES "^(base|live)$")
    dtq_precompile(dtq_${name})
  else()
    target_precompile_headers(dtq_${name} REUSE_FROM dtq_base)
  endif()
endfunction()

dtq_layer(base LINKS ZLIB::ZLIB PkgConfig::zstd ${simdjson_LINK_LIBRARIES} ${CMAKE_DL_LIBS} dtq_re2
  $<$<BOOL:${iconv}>:${iconv}>)
target_link_libraries(dtq_base PUBLIC fmt::fmt Boost::headers Threads::Threads)
target_include_directories(dtq_base PUBLIC base/public)
dtq_layer(abi USES base)
target_include_directories(dtq_abi PUBLIC abi/public)
dtq_layer(engine USES abi)

dtq_layer(trace/arch USES base LINKS PkgConfig::seccomp dtq_re2)
dtq_layer(trace/model USES abi arch LINKS ${cctz} PkgConfig::traceevent)
dtq_layer(trace/order USES model)
dtq_layer(trace/symbols USES model LINKS ZLIB::ZLIB PkgConfig::elf ${iberty})
dtq_layer(trace/providers USES symbols)
dtq_layer(trace/formats USES symbols LINKS ZLIB::ZLIB PkgConfig::zstd PkgConfig::traceevent ${cctz})
target_include_directories(dtq_formats SYSTEM PRIVATE
  ${babeltrace_INCLUDE_DIRS} ${tracecmd_INCLUDE_DIRS})
dtq_layer(trace/live USES order providers formats LINKS PkgConfig::seccomp dtq_re2 ${zydis})
dtq_expose(dtq_live runtime/inprocess)
dtq_layer(trace/pipeline USES formats live)

# A folder that needs a build step of its own says so in its `build.cmake`.
file(GLOB_RECURSE build_steps CONFIGURE_DEPENDS build.cmake)
foreach(step IN LISTS build_steps)
  include(${step})
endforeach()
