# The library behind <dtq/probe.h>. It goes into other people's programs, so it is C and needs
# nothing but the C library.
include(GNUInstallDirs)
set_directory_properties(PROPERTIES LINK_OPTIONS "")
set(CMAKE_C_VISIBILITY_PRESET hidden)
add_compile_definitions(_GNU_SOURCE)
add_compile_options(-O2 -fno-plt)

# The part that dtq itself uses too.
add_library(dtq_probe_area OBJECT area.c site_table.c)

add_library(dtq_probe SHARED probe.c process.c $<TARGET_OBJECTS:dtq_probe_area>)
target_compile_definitions(dtq_probe PRIVATE "DTQ_EXPORT=__attribute__((visibility(\"default\")))")
# Unloading it would leave its area attached, once for each time.
target_link_options(dtq_probe PRIVATE -Wl,-z,nodelete)
set_target_properties(dtq_probe PROPERTIES SOVERSION 1)
add_library(dtq_probe_static STATIC probe.c process.c $<TARGET_OBJECTS:dtq_probe_area>)

foreach(name probe probe_static)
  add_library(dtq::${name} ALIAS dtq_${name})
  set_target_properties(dtq_${name} PROPERTIES OUTPUT_NAME dtq-probe EXPORT_NAME ${name})
  target_include_directories(dtq_${name} PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endforeach()

cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
  OUTPUT_VARIABLE pc_to_prefix)
configure_file(dtq-probe.pc.in dtq-probe.pc @ONLY)
install(TARGETS dtq_probe dtq_probe_static EXPORT dtq-targets)
install(FILES include/dtq/probe.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/dtq)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/dtq-probe.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
