# Run with cmake -P in the directory of the built suites. Writes the test list LIST,
# with a row for each test of SUITES.
set(rows "# A short row for each function, for runners that start a process for each row.\n")
foreach(suite IN LISTS SUITES)
  execute_process(COMMAND ./${suite} --list OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "[A-Za-z0-9_]+" tests "${listing}")
  string(REGEX MATCH "^[^/]+" directory ${suite})
  foreach(test IN LISTS tests)
    if(NOT directory STREQUAL conversions)
      string(APPEND rows "${directory}_${test},${suite} -w --counted ${test}\n")
    elseif(test MATCHES "^([a-z]+)_([a-z]+)$")
      # One conversion is too short for a process, so a pair of types has one row for all its modes.
      string(APPEND rows
        "convert_${test},${suite} -w --counted ${test} ${CMAKE_MATCH_1}_*_${CMAKE_MATCH_2}\n")
    endif()
  endforeach()
endforeach()
file(WRITE ${LIST} "${rows}")
