# -g gives the BTF by which libbpf fits the programs to the running kernel.
add_library(dtq_bpf_programs OBJECT ${CMAKE_CURRENT_LIST_DIR}/kernel/programs.c)
target_include_directories(dtq_bpf_programs PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(dtq_bpf_programs PRIVATE
  --target=bpf -mcpu=v3 -std=gnu23 -O2 -g -fno-function-sections -fno-data-sections
  -idirafter${CMAKE_SYSROOT}/usr/include/${CMAKE_LIBRARY_ARCHITECTURE}
  -idirafter${CMAKE_SYSROOT}/usr/include -ffile-prefix-map=${PROJECT_SOURCE_DIR}/=)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  target_compile_definitions(dtq_bpf_programs PRIVATE __TARGET_ARCH_arm64)
endif()

# The DWARF that comes with it is of no use.
set(object "${CMAKE_CURRENT_BINARY_DIR}/programs.bpf")
add_custom_command(
  OUTPUT ${object}
  COMMAND ${LLVM_STRIP} -g $<TARGET_OBJECTS:dtq_bpf_programs> -o ${object}
  DEPENDS dtq_bpf_programs $<TARGET_OBJECTS:dtq_bpf_programs>)

set(wrapper "${CMAKE_CURRENT_BINARY_DIR}/programs_object.c")
file(CONFIGURE OUTPUT ${wrapper} CONTENT [[
const unsigned char dtq_bpf_object[] __attribute__((aligned(8))) = {
#embed "programs.bpf"
};
const unsigned long dtq_bpf_object_size = sizeof dtq_bpf_object;
]])
set_source_files_properties(${wrapper} PROPERTIES OBJECT_DEPENDS ${object} COMPILE_OPTIONS -std=gnu23)
target_sources(dtq_live PRIVATE ${wrapper})
target_link_libraries(dtq_live PRIVATE PkgConfig::bpf)
