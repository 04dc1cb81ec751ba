# Builds <folder>/<executable> from the folder's main.c, and the rest as the library <folder>_suite.
function(add_suite folder executable)
  list(TRANSFORM ARGN PREPEND ${folder}/)
  add_library(${folder}_suite STATIC ${ARGN})
  target_link_libraries(${folder}_suite PUBLIC test_common)
  set_property(GLOBAL APPEND PROPERTY SUITE_FOLDERS ${folder})
  add_executable(${executable} ${folder}/main.c)
  target_link_libraries(${executable} PRIVATE ${folder}_suite)
  # The generator expression keeps Visual Studio from adding a folder for the configuration.
  set_target_properties(${executable} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY $<1:${CMAKE_CURRENT_BINARY_DIR}/${folder}>)
  add_test(NAME ${folder} COMMAND ${executable} -w)
  set_tests_properties(${folder} PROPERTIES LABELS conformance RUN_SERIAL ON TIMEOUT 7200)
endfunction()

add_suite(conversions test_conversions conversions.c)
add_suite(half test_half half.c)
add_suite(contractions test_contractions contractions.c)
add_suite(math_brute_force test_bruteforce
  aims.c exact_math.c expand.c formulas.c functions.c math.c math_hard_places.c prescribed.c)
add_suite(integer_ops test_integer_ops exact_integers.c integer_ops.c integer_rows.c)
add_suite(commonfns test_commonfns commonfns.c exact_common.c)
add_suite(geometrics test_geometrics exact_geometry.c geometrics.c)
add_suite(select test_select select.c)
add_suite(relationals test_relationals relationals.c shuffles.c)
target_link_libraries(commonfns_suite PUBLIC math_brute_force_suite)
target_link_libraries(relationals_suite PUBLIC integer_ops_suite math_brute_force_suite select_suite)

foreach(list short quick full conversions math per_function)
  configure_file(opencl_conformance_tests_${list}.csv . COPYONLY)
endforeach()
