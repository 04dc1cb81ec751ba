add_library(rounding_mode STATIC rounding_mode.c)
target_include_directories(rounding_mode PUBLIC
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR};${CMAKE_CURRENT_SOURCE_DIR}>"
  "$<INSTALL_INTERFACE:include/plumbline;include/plumbline/harness>")
set_target_properties(rounding_mode PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(rounding_mode PUBLIC ${MATH_LIBRARY})

# Position-independent, because the tests' OpenCL layer uses it too.
file(GLOB text_sources CONFIGURE_DEPENDS base/base.c base/string_*.c)
add_library(harness_text STATIC ${text_sources})
set_target_properties(harness_text PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(harness_text PUBLIC PkgConfig::JANSSON PkgConfig::UV)

file(GLOB sources CONFIGURE_DEPENDS base/*.c cli/*.c opencl/*.c report/*.c)
list(REMOVE_ITEM sources ${text_sources})
add_library(harness STATIC ${sources})
target_compile_definitions(harness PRIVATE PLUMBLINE_VERSION="${PROJECT_VERSION}")
target_link_libraries(harness PUBLIC harness_text rounding_mode OpenCL::OpenCL PkgConfig::ZLIB)
if(PLUMBLINE_X86 OR PLUMBLINE_POWER)
  target_link_libraries(harness PRIVATE CpuFeatures::cpu_features)
endif()
