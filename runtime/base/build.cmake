# The target for all who use RE2. Programs take its static library, which costs them nothing when
# they start. That is not built to be part of a shared library. Later versions also need Abseil.
find_library(re2_static NAMES libre2.a re2)
add_library(dtq_re2 INTERFACE)
target_link_libraries(dtq_re2 INTERFACE
  "$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:${re2_static}>" ${re2_LINK_LIBRARIES})
target_link_libraries(dtq_base PRIVATE dtq_re2)
