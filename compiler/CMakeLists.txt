# One target for each set of dependencies: only `parse` can include ANTLR, only `emit` and `jit`
# can include LLVM, and none can include the engine or a reader of traces.
add_library(dtq_compiler_headers INTERFACE)
dtq_expose(dtq_compiler_headers compiler INTERFACE)
target_link_libraries(dtq_compiler_headers INTERFACE dtq_abi dtq_arch)

file(GLOB parse_files CONFIGURE_DEPENDS parse/*.cpp)
add_library(dtq_parse OBJECT ${parse_files})
target_link_libraries(dtq_parse PRIVATE dtq_compiler_headers dtq_grammar)

# Static LLVM starts in less than half the time of the shared library.
llvm_map_components_to_libnames(llvm_libraries orcjit native instcombine scalaropts)
# Debian's names the Z3 solver, which is not used, by a path that is wrong in a sysroot.
get_target_property(llvm_needs LLVMSupport INTERFACE_LINK_LIBRARIES)
list(FILTER llvm_needs EXCLUDE REGEX libz3)
set_target_properties(LLVMSupport PROPERTIES INTERFACE_LINK_LIBRARIES "${llvm_needs}")
file(GLOB backend_files CONFIGURE_DEPENDS emit/*.cpp jit/*.cpp)
add_library(dtq_backend OBJECT ${backend_files})
target_include_directories(dtq_backend SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(dtq_backend PRIVATE dtq_compiler_headers ${llvm_libraries})

file(GLOB compiler_files CONFIGURE_DEPENDS *.cpp source/*.cpp check/*.cpp plan/*.cpp)
add_library(dtq_compiler STATIC ${compiler_files})
target_link_libraries(dtq_compiler PUBLIC dtq_compiler_headers PRIVATE dtq_parse dtq_backend dtq_re2)
