file(GLOB driver_files CONFIGURE_DEPENDS *.cpp)
add_library(dtq_driver STATIC ${driver_files})
dtq_expose(dtq_driver driver)
target_link_libraries(dtq_driver PUBLIC dtq_compiler dtq_stdlib)

add_executable(dtq cli/command_line.cpp cli/main.cpp)
target_link_libraries(dtq PRIVATE dtq_driver)
target_compile_definitions(dtq PRIVATE DTQ_VERSION="${PROJECT_VERSION}")
set_target_properties(dtq PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
