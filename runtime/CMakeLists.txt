# What the compiler, the sources and the engine agree on. It depends on nothing else of ours.
file(GLOB abi_files CONFIGURE_DEPENDS abi/*.cpp)
add_library(dtq_abi STATIC ${abi_files})
dtq_expose(dtq_abi runtime/abi)
target_include_directories(dtq_abi PUBLIC abi/public)
target_link_libraries(dtq_abi PUBLIC fmt::fmt)

find_package(ZLIB REQUIRED GLOBAL)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET GLOBAL libzstd)
pkg_check_modules(seccomp REQUIRED IMPORTED_TARGET libseccomp)
pkg_check_modules(traceevent REQUIRED IMPORTED_TARGET libtraceevent)

file(GLOB_RECURSE runtime_files CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM runtime_files ${abi_files})
add_library(dtq_runtime STATIC ${runtime_files})
dtq_expose(dtq_runtime runtime)
target_link_libraries(dtq_runtime
  PUBLIC dtq_abi Boost::headers
  PRIVATE ZLIB::ZLIB PkgConfig::zstd PkgConfig::seccomp PkgConfig::traceevent)

# A folder that needs a library or a build step of its own says so in its `build.cmake`.
file(GLOB_RECURSE build_steps CONFIGURE_DEPENDS build.cmake)
foreach(step IN LISTS build_steps)
  include(${step})
endforeach()
