# find_package(dtq) gives the targets dtq::dtq (<dtq/dtq.h>), dtq::probe (<dtq/probe.h>) and
# dtq::program, and this function:
#
#   dtq_add_check(NAME name SCRIPT script... COMMAND program [argument...]
#                 [PARAMETERS name=value...] [BASELINE file] [OPTIONS flag...]
#                 [WORKING_DIRECTORY folder])
#
# It adds a test that runs `dtq check`. A script is a file or a bundled script's name, the program
# may be a target, and paths begin at the current source folder.
include("${CMAKE_CURRENT_LIST_DIR}/dtq-targets.cmake")
# The C++ library has a tarball of its own.
include("${CMAKE_CURRENT_LIST_DIR}/dtq-library.cmake" OPTIONAL)

function(dtq_add_check)
  cmake_parse_arguments(PARSE_ARGV 0 check ""
    "NAME;BASELINE;WORKING_DIRECTORY" "SCRIPT;COMMAND;PARAMETERS;OPTIONS")
  if(check_UNPARSED_ARGUMENTS OR NOT DEFINED check_NAME OR NOT DEFINED check_SCRIPT
     OR NOT DEFINED check_COMMAND)
    message(FATAL_ERROR "dtq_add_check() needs NAME, SCRIPT and COMMAND, and nothing before them")
  endif()

  set(flags ${check_OPTIONS})
  foreach(script IN LISTS check_SCRIPT)
    get_filename_component(path "${script}" ABSOLUTE)
    if(EXISTS "${path}" AND NOT IS_DIRECTORY "${path}")
      set(script "${path}")
    endif()
    list(APPEND flags -s "${script}")
  endforeach()
  if(DEFINED check_BASELINE)
    get_filename_component(path "${check_BASELINE}" ABSOLUTE)
    list(APPEND flags --baseline "${path}")
  endif()

  # -c splits its command as a shell would.
  set(command "")
  foreach(word IN LISTS check_COMMAND)
    if(command STREQUAL "" AND TARGET "${word}")
      set(word "$<TARGET_FILE:${word}>")
    endif()
    string(REPLACE "'" "'\\''" word "${word}")
    string(APPEND command "'${word}' ")
  endforeach()

  if(NOT DEFINED check_WORKING_DIRECTORY)
    set(check_WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  endif()
  add_test(NAME "${check_NAME}"
    COMMAND dtq::program check ${flags} -c "${command}" -- ${check_PARAMETERS}
    WORKING_DIRECTORY "${check_WORKING_DIRECTORY}")
endfunction()
