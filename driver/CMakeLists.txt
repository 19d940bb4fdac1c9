file(GLOB_RECURSE cli_files CONFIGURE_DEPENDS cli/*.cpp)
file(GLOB_RECURSE driver_files CONFIGURE_DEPENDS *.cpp)
list(FILTER driver_files EXCLUDE REGEX "/driver/(cli|mpi|package|python)/[^/]*$")
list(FILTER cli_files EXCLUDE REGEX "/main\\.cpp$")

add_library(dtq_driver STATIC ${driver_files})
dtq_expose(dtq_driver driver)
target_include_directories(dtq_driver PUBLIC library/public)
target_link_libraries(dtq_driver PUBLIC dtq_compiler dtq_stdlib dtq_pipeline)

add_library(dtq_cli STATIC ${cli_files})
# Of the driver it can include only <dtq/dtq.h>, like any other client.
dtq_expose(dtq_cli driver/cli)
target_include_directories(dtq_cli PUBLIC library/public)
target_link_libraries(dtq_cli PUBLIC $<LINK_ONLY:dtq_driver> dtq_compiler dtq_stdlib dtq_live)
target_compile_definitions(dtq_cli PRIVATE DTQ_VERSION="${PROJECT_VERSION}")

add_executable(dtq cli/main.cpp)
target_link_libraries(dtq PRIVATE dtq_cli)
set_target_properties(dtq PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# A folder that needs a build step of its own says so in its `build.cmake`.
file(GLOB_RECURSE build_steps CONFIGURE_DEPENDS build.cmake)
foreach(step IN LISTS build_steps)
  include(${step})
endforeach()
