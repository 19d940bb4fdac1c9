# The recorder compresses and writes on a thread of its own.
find_package(Threads REQUIRED GLOBAL)
target_link_libraries(dtq_runtime PRIVATE Threads::Threads)

if(DTQ_FUZZ)
  set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/block.cpp
    PROPERTIES COMPILE_DEFINITIONS FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)
endif()
