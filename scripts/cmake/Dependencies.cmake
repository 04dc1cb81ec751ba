function(report_missing_dependency name debian_package)
  message(FATAL_ERROR
    "${name} was not found. On Debian or Ubuntu, install the package ${debian_package}.")
endfunction()

# Defines the target PkgConfig::<name>.
function(require_library name module debian_package)
  pkg_check_modules(${name} QUIET IMPORTED_TARGET GLOBAL ${module})
  if(NOT ${name}_FOUND)
    report_missing_dependency(${module} ${debian_package})
  endif()
endfunction()

find_package(PkgConfig QUIET)
if(NOT PKG_CONFIG_FOUND)
  report_missing_dependency(pkg-config pkg-config)
endif()

find_package(OpenCL QUIET)
if(NOT OpenCL_FOUND)
  report_missing_dependency("The OpenCL loader" ocl-icd-opencl-dev)
endif()

if(PLUMBLINE_STATIC)
  list(PREPEND CMAKE_FIND_LIBRARY_SUFFIXES ${CMAKE_STATIC_LIBRARY_SUFFIX})
  list(APPEND PKG_CONFIG_ARGN --static)
endif()
require_library(MPFR "mpfr>=4.2" libmpfr-dev)
require_library(SLEEF "sleef>=3.5" libsleef-dev)
require_library(JANSSON "jansson>=2.13" libjansson-dev)
require_library(UV "libuv>=1.44" libuv1-dev)
require_library(ZLIB zlib zlib1g-dev)

if(PLUMBLINE_X86 OR PLUMBLINE_POWER)
  find_package(CpuFeatures QUIET)
  if(NOT CpuFeatures_FOUND)
    report_missing_dependency(cpu_features libcpu-features-dev)
  endif()
endif()
