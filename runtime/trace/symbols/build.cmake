# libdw is loaded when it is first used, so only its headers are needed here.
pkg_check_modules(elf REQUIRED IMPORTED_TARGET libelf)
pkg_check_modules(dw REQUIRED libdw)
find_library(iberty iberty REQUIRED)
target_link_libraries(dtq_symbols PRIVATE PkgConfig::elf ${iberty} ${CMAKE_DL_LIBS})
