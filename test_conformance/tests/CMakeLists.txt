add_library(test_devices STATIC devices.c)
target_link_libraries(test_devices PUBLIC
  conversions_suite half_suite contractions_suite math_brute_force_suite)

add_test_program(test_references test_devices)
foreach(shard RANGE 3)
  add_test(NAME test_references_${shard} COMMAND test_references ${shard} 4)
endforeach()
add_unit_test(test_verdicts test_devices)

add_library(fault_layer MODULE fault_layer.c)
target_link_libraries(fault_layer PRIVATE harness_text)
target_include_directories(fault_layer PRIVATE ${OpenCL_INCLUDE_DIRS})
add_python_test(test_faults)
add_python_test(test_command_line)
