# The program links the same objects statically, since it starts sooner that way.
add_library(dtq_library SHARED $<FILTER:$<TARGET_OBJECTS:dtq_driver>,INCLUDE,/library/>)
target_link_libraries(dtq_library PRIVATE dtq_driver)
target_include_directories(dtq_library INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(dtq_library INTERFACE cxx_std_20)
set_target_properties(dtq_library PROPERTIES
  OUTPUT_NAME dtq EXPORT_NAME dtq VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  LINKER_LANGUAGE CXX
  LINK_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/exports.map
  LINK_OPTIONS "-Wl,--gc-sections,--as-needed,--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map")

install(TARGETS dtq_library EXPORT dtq-library)
install(DIRECTORY ${CMAKE_CURRENT_LIST_DIR}/public/ ${PROJECT_SOURCE_DIR}/runtime/abi/public/
  ${PROJECT_SOURCE_DIR}/runtime/base/public/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
