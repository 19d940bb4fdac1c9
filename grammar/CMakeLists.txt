# Generated code fits only some runtimes, and a mismatch can show as late as run time.
execute_process(COMMAND ${ANTLR_TOOL} OUTPUT_VARIABLE tool_banner COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "[0-9]+\\.[0-9]+" tool_version "${tool_banner}")
file(REAL_PATH ${antlr_shared} runtime_file)
string(REGEX REPLACE ".*\\.so\\.([0-9]+\\.[0-9]+).*" "\\1" runtime_version ${runtime_file})
# Debian 12 has that pair.
if(NOT tool_version STREQUAL runtime_version AND NOT "${tool_version}/${runtime_version}" STREQUAL 4.7/4.9)
  message(FATAL_ERROR "The ANTLR tool ${ANTLR_TOOL} has the version ${tool_version}, and does not "
                      "fit ${runtime_file}. Install equal versions.")
endif()

set(generated DLexer.cpp DLexer.h DParser.cpp DParser.h)
add_custom_command(
  OUTPUT ${generated}
  COMMAND ${ANTLR_TOOL} -Dlanguage=Cpp -no-listener -no-visitor -Werror -package dtq::grammar
          -Xexact-output-dir -o ${CMAKE_CURRENT_BINARY_DIR} DLexer.g4 DParser.g4
  DEPENDS DLexer.g4 DParser.g4
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  COMMENT "Generating the lexer and the parser")

add_library(dtq_grammar STATIC ${generated})
target_include_directories(dtq_grammar SYSTEM PUBLIC ${antlr_headers} ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(dtq_grammar PUBLIC dtq_antlr)
# The older tools write u8 literals where C++20 wants plain ones.
target_compile_options(dtq_grammar PUBLIC -fno-char8_t PRIVATE -w)
