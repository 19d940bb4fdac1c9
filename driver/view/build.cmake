# The page's own files and the system's Chart.js are compiled into the program.
set(page_files "")
function(dtq_add_page_file name path)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
  file(READ "${path}" text)
  set(page_files "${page_files}\n{\"${name}\", R\"page_file(${text})page_file\"sv}," PARENT_SCOPE)
endfunction()

set(page "${CMAKE_CURRENT_LIST_DIR}/page")
file(GLOB names CONFIGURE_DEPENDS RELATIVE "${page}" "${page}/*.js" "${page}/*.css" "${page}/*.html")
foreach(name IN LISTS names)
  dtq_add_page_file(${name} "${page}/${name}")
endforeach()
dtq_add_page_file(chart.min.js "${DTQ_CHART_JS}")
dtq_add_page_file(chart.copyright "${DTQ_CHART_JS_LICENCE}")

configure_file("${CMAKE_CURRENT_LIST_DIR}/page_files.cpp.in" page_files.cpp @ONLY)
target_sources(dtq_driver PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/page_files.cpp")
target_link_libraries(dtq_driver PRIVATE ZLIB::ZLIB)
