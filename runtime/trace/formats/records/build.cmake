target_link_libraries(dtq_formats PRIVATE PkgConfig::simdjson)

# simdjson asserts at every token, which only the builds with sanitizers can afford.
if(NOT CMAKE_CXX_FLAGS MATCHES sanitize)
  set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/json_parser.cpp
    PROPERTIES COMPILE_DEFINITIONS NDEBUG)
endif()
