# Debian's packages. `dtq` holds everything but dtq-mpi, which would bring Open MPI with it.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_CONTACT "The dtq project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY ${PROJECT_DESCRIPTION})
set(CPACK_STRIP_FILES ON)

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE zstd)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_MAIN_PACKAGE_NAME dtq)
set(CPACK_DEBIAN_MAIN_DESCRIPTION
  "One script gives the same answer live, on a recording, and in a CI job without root.")
# These are loaded only when they are needed, so nothing else would find them.
set(CPACK_DEBIAN_MAIN_PACKAGE_DEPENDS
  "libbz2-1.0, liblz4-1, liblzma5, libdw1, libtracecmd1, libbabeltrace2-0")
set(CPACK_DEBIAN_MAIN_PACKAGE_RECOMMENDS "cpp, tzdata")
set(CPACK_DEBIAN_MPI_PACKAGE_NAME dtq-mpi)
set(CPACK_DEBIAN_MPI_DESCRIPTION "Deals many traces out to the ranks of an MPI job.")
set(CPACK_DEBIAN_MPI_PACKAGE_DEPENDS "dtq (= ${PROJECT_VERSION}), openmpi-bin")
include(CPack)
