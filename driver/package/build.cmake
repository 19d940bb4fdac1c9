set(here ${CMAKE_CURRENT_LIST_DIR})

# The man page and the shells' completion are made from the program's own table of flags.
file(GLOB manual_files CONFIGURE_DEPENDS ${here}/*.cpp)
add_executable(dtq_manual ${manual_files})
dtq_expose(dtq_manual driver/package PRIVATE)
target_link_libraries(dtq_manual PRIVATE dtq_cli)
target_compile_definitions(dtq_manual PRIVATE DTQ_VERSION="${PROJECT_VERSION}")
set(manual ${CMAKE_CURRENT_BINARY_DIR}/manual)
add_custom_command(
  OUTPUT ${manual}/dtq.1 ${manual}/dtq ${manual}/_dtq
  COMMAND ${CMAKE_COMMAND} -E make_directory ${manual}
  COMMAND dtq_manual ${manual}
  DEPENDS dtq_manual)
add_custom_target(dtq_manual_files ALL DEPENDS ${manual}/dtq.1)

# All that is installed, without the tests.
add_custom_target(product)
add_dependencies(product dtq dtq_library dtq_manual_files dtq_probe dtq_probe_static dtq_python)
if(TARGET dtq-mpi)
  add_dependencies(product dtq-mpi)
endif()

install(TARGETS dtq EXPORT dtq-targets)
set_target_properties(dtq PROPERTIES EXPORT_NAME program)
install(FILES ${manual}/dtq.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${manual}/dtq DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ${manual}/_dtq DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md
  ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC)
install(FILES ${here}/copyright TYPE DOC)
install(FILES ${PROJECT_SOURCE_DIR}/action.yml DESTINATION ${CMAKE_INSTALL_DATADIR}/dtq)
# What is linked in or embedded brings its own terms.
foreach(package llvm-${LLVM_VERSION_MAJOR}-dev libantlr4-runtime-dev libiberty-dev libxxhash-dev
                libboost${Boost_VERSION_MAJOR}.${Boost_VERSION_MINOR}-dev libfast-float-dev
                libhwy-dev libjs-chart.js libprotozero-dev libre2-dev rapidjson-dev)
  if(EXISTS /usr/share/doc/${package}/copyright)
    file(REAL_PATH /usr/share/doc/${package}/copyright terms)
    install(FILES ${terms} DESTINATION ${CMAKE_INSTALL_DOCDIR}/licences RENAME ${package})
  endif()
endforeach()

include(CMakePackageConfigHelpers)
set(cmake_folder ${CMAKE_INSTALL_LIBDIR}/cmake/dtq)
write_basic_package_version_file(dtq-config-version.cmake COMPATIBILITY AnyNewerVersion)
foreach(export dtq-targets dtq-library)
  install(EXPORT ${export} NAMESPACE dtq:: DESTINATION ${cmake_folder})
endforeach()
install(FILES ${here}/dtq-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/dtq-config-version.cmake
  DESTINATION ${cmake_folder})
