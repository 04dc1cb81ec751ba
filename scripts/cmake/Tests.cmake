require_library(CMOCKA cmocka libcmocka-dev)
find_program(PYTEST NAMES pytest-3 pytest)
if(NOT PYTEST)
  report_missing_dependency(pytest python3-pytest)
endif()

# Builds <name>.c against cmocka and the libraries that follow.
function(add_test_program name)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE ${ARGN} PkgConfig::CMOCKA)
endfunction()

function(add_unit_test name)
  add_test_program(${name} ${ARGN})
  add_test(NAME ${name} COMMAND ${name})
endfunction()

function(find_file_stems variable pattern)
  file(GLOB stems CONFIGURE_DEPENDS ${pattern})
  list(TRANSFORM stems REPLACE ".*/([^/.]+)\\.[^/]*$" "\\1")
  set(${variable} ${stems} PARENT_SCOPE)
endfunction()

# One test for each test_*.py in the current directory.
function(add_python_tests)
  find_file_stems(names test_*.py)
  foreach(name IN LISTS names)
    add_test(NAME ${name}
      COMMAND ${PYTEST} -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/${name}.py)
    set_tests_properties(${name} PROPERTIES
      ENVIRONMENT "PLUMBLINE_BUILD=${PROJECT_BINARY_DIR};PYTHONDONTWRITEBYTECODE=1")
  endforeach()
endfunction()
