# The Python module, as build/python/dtq. It loads its native part with ctypes, so that one wheel
# serves every version of Python.
set(module ${PROJECT_BINARY_DIR}/python/dtq)
file(GLOB bridge_files CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.cpp)
add_library(dtq_python MODULE ${bridge_files})
dtq_expose(dtq_python driver/python PRIVATE)
target_include_directories(dtq_python PRIVATE library/public)
target_link_libraries(dtq_python PRIVATE dtq_library dtq_abi)
set_target_properties(dtq_python PROPERTIES
  OUTPUT_NAME bridge LIBRARY_OUTPUT_DIRECTORY ${module} LINK_OPTIONS "-Wl,--gc-sections,--as-needed")

file(GLOB names CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_LIST_DIR}/dtq
  ${CMAKE_CURRENT_LIST_DIR}/dtq/*.py ${CMAKE_CURRENT_LIST_DIR}/dtq/py.typed)
foreach(name IN LISTS names)
  configure_file(${CMAKE_CURRENT_LIST_DIR}/dtq/${name} ${module}/${name} COPYONLY)
endforeach()
