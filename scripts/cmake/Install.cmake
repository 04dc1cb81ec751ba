# Copies the files of `directory` that match the remaining arguments next to the suites, in both
# the build tree and the install tree, so that neither needs the source tree.
function(install_beside_suites kind directory)
  list(TRANSFORM ARGN PREPEND ${directory}/)
  file(GLOB paths CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/${directory} ${ARGN})
  foreach(path IN LISTS paths)
    configure_file(${directory}/${path} test_conformance/${path} COPYONLY)
    cmake_path(GET path PARENT_PATH parent)
    install(${kind} ${directory}/${path} DESTINATION ${SUITES_DESTINATION}/${parent})
  endforeach()
endfunction()

install_beside_suites(FILES test_conformance *.csv baselines/*.csv)
install_beside_suites(FILES scripts runner/*.py runner/*.html offline/*.py)
install_beside_suites(PROGRAMS scripts run_conformance.py cl_offline_compiler)

if(UNIX)
  file(CREATE_LINK ../${SUITES_DESTINATION}/run_conformance.py ${PROJECT_BINARY_DIR}/plumbline
    SYMBOLIC)
  install(FILES ${PROJECT_BINARY_DIR}/plumbline DESTINATION bin)
endif()
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/plumbline)
install(DIRECTORY docs DESTINATION share/doc/plumbline)

set(package lib/cmake/Plumbline)
install(TARGETS rounding_mode EXPORT RoundingMode ARCHIVE DESTINATION ${SUITES_DESTINATION}/lib)
install(TARGETS harness_text harness test_common EXPORT Harness
  ARCHIVE DESTINATION ${SUITES_DESTINATION}/lib)
install(EXPORT RoundingMode NAMESPACE Plumbline:: DESTINATION ${package})
install(EXPORT Harness NAMESPACE Plumbline:: DESTINATION ${package})
install(DIRECTORY harness test_common DESTINATION include/plumbline
  FILES_MATCHING PATTERN *.h PATTERN tests EXCLUDE)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(PlumblineConfigVersion.cmake COMPATIBILITY SameMinorVersion)
configure_file(scripts/cmake/PlumblineConfig.cmake.in PlumblineConfig.cmake @ONLY)
install(FILES scripts/cmake/Dependencies.cmake ${PROJECT_BINARY_DIR}/PlumblineConfig.cmake
  ${PROJECT_BINARY_DIR}/PlumblineConfigVersion.cmake DESTINATION ${package})

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  set(CPACK_GENERATOR TGZ DEB)
else()
  set(CPACK_GENERATOR TGZ)
endif()
set(CPACK_PACKAGE_NAME plumbline)
set(CPACK_PACKAGE_CONTACT "The Plumbline project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DEPENDS python3)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
