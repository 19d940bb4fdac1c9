find_package(doctest REQUIRED)
find_package(rapidcheck REQUIRED)

# Tests are compiled far more often than they are run.
add_compile_options(-O0)

file(GLOB support_files CONFIGURE_DEPENDS support/*.cpp)
add_library(dtq_test_support STATIC ${support_files})
dtq_expose(dtq_test_support tests/support)
target_link_libraries(dtq_test_support
  PUBLIC dtq_runtime doctest::doctest rapidcheck ZLIB::ZLIB PkgConfig::zstd)
target_compile_definitions(dtq_test_support PUBLIC DTQ_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

file(GLOB_RECURSE unit_files CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit_tests ${unit_files})
target_link_libraries(unit_tests PRIVATE dtq_test_support)
add_test(NAME unit COMMAND unit_tests)
