target_link_libraries(dtq_formats PRIVATE PkgConfig::simdjson)

# simdjson asserts at every token, which only the builds with sanitizers can afford.
if(NOT CMAKE_CXX_FLAGS MATCHES sanitize)
  set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/json_parser.cpp
    PROPERTIES COMPILE_DEFINITIONS NDEBUG)
endif()

# Only Highway's headers are used: see byte_bits.h. Its vectors of no fixed size cannot give 64 bits
# for 64 bytes. The compiler's own vectors for counting bits are several times slower than a loop.
set(unused_targets "HWY_SSSE3|HWY_SSE4|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128")
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/json_extent.cpp
  ${CMAKE_CURRENT_LIST_DIR}/../csv/regular_cells.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
  COMPILE_OPTIONS -fno-tree-slp-vectorize COMPILE_DEFINITIONS "HWY_DISABLED_TARGETS=(${unused_targets})")
