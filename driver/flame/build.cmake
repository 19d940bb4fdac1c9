# The script of a flame graph is compiled into the program.
set(flame_script_path "${CMAKE_CURRENT_LIST_DIR}/flame_graph.js")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${flame_script_path}")
file(READ "${flame_script_path}" flame_script)
configure_file("${CMAKE_CURRENT_LIST_DIR}/flame_script.cpp.in" flame_script.cpp @ONLY)
target_sources(dtq_driver PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/flame_script.cpp")
