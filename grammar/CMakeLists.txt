# Generated code fits only some runtimes, and a mismatch can show as late as run time.
execute_process(COMMAND ${ANTLR_TOOL} OUTPUT_VARIABLE tool_banner)
string(REGEX MATCH "[0-9]+\\.[0-9]+(\\.[0-9]+)?" tool_version "${tool_banner}")
set(known_pairs 4.7.2/4.9 4.9.2/4.9)
if(NOT "${tool_version}/${ANTLR_VERSION}" IN_LIST known_pairs
   AND NOT tool_version VERSION_EQUAL ANTLR_VERSION)
  message(FATAL_ERROR "The ANTLR tool ${tool_version} is not known to fit the runtime "
                      "${ANTLR_VERSION}. Use equal versions, or one of: ${known_pairs}.")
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
target_include_directories(dtq_grammar SYSTEM PUBLIC ${ANTLR4_INCLUDE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(dtq_grammar PUBLIC antlr4_static)
# The older tools write u8 literals where C++20 wants plain ones.
target_compile_options(dtq_grammar PUBLIC -fno-char8_t PRIVATE -w)
