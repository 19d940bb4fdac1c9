add_subdirectory(${CMAKE_CURRENT_LIST_DIR})
target_sources(dtq_live PRIVATE $<TARGET_OBJECTS:dtq_probe_area>)
