cmake_minimum_required(VERSION 4.4)
# The runner needs the version without a build, so its file holds the only copy.
file(STRINGS scripts/runner/version.py version_line REGEX "^PLUMBLINE_VERSION")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(Plumbline VERSION ${version} LANGUAGES C
  DESCRIPTION "Conformance suite for the numerics of OpenCL drivers")

option(PLUMBLINE_TESTS "Build the project's own tests" OFF)
option(PLUMBLINE_STATIC "Link every library but OpenCL statically, where it has an archive" OFF)
set(PLUMBLINE_SANITIZE "" CACHE STRING "Sanitizers, as the value of -fsanitize")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# Users can seldom choose a board's cross compiler, so its version is not checked.
if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_C_COMPILER_VERSION VERSION_LESS 16
    AND NOT CMAKE_CROSSCOMPILING)
  message(FATAL_ERROR "${CMAKE_C_COMPILER} is GCC ${CMAKE_C_COMPILER_VERSION}, but GCC 16 is required. "
    "Set CC to GCC 16, and configure again with --fresh.")
endif()
set(CMAKE_C_STANDARD 23)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(scripts/cmake/CompilerFlags.cmake)
include(scripts/cmake/Dependencies.cmake)
include_directories(${PROJECT_SOURCE_DIR})

# The install directory has the same layout as test_conformance in the build directory.
set(SUITES_DESTINATION lib/plumbline)

enable_testing()
add_subdirectory(harness)
add_subdirectory(test_common)
add_subdirectory(test_conformance)
include(scripts/cmake/Install.cmake)

if(PLUMBLINE_TESTS)
  include(scripts/cmake/Tests.cmake)
  add_subdirectory(harness/tests)
  add_subdirectory(test_common/tests)
  add_subdirectory(test_conformance/tests)
  add_subdirectory(scripts/tests)
endif()
