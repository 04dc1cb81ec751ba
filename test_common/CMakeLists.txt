file(GLOB sources CONFIGURE_DEPENDS */*.c)
list(FILTER sources EXCLUDE REGEX "/(simd|tests)/[^/]+$")
add_library(test_common STATIC ${sources} simd/dispatch.c)
target_link_libraries(test_common PUBLIC harness PkgConfig::MPFR PkgConfig::SLEEF)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS diagnose/reproducer_main.c.in)
file(READ diagnose/reproducer_main.c.in bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1,\n" bytes ${bytes})
file(CONFIGURE OUTPUT reproducer_main.inc CONTENT ${bytes})
target_include_directories(test_common PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

foreach(level IN LISTS SIMD_LEVELS)
  add_library(simd_${level} OBJECT
    simd/arrays.c simd/approximate_math.c simd/checks.c simd/common_references.c simd/random_fill.c
    simd/correctly_rounded_math.c simd/format_references.c simd/integer_references.c simd/planes.c
    simd/vector_references.c)
  target_compile_definitions(simd_${level} PRIVATE LEVEL=${level} SIMD_BITS=${SIMD_BITS_${level}})
  target_compile_options(simd_${level} PRIVATE ${STRICT_FLAGS} ${SIMD_FLAGS_${level}})
  target_link_libraries(simd_${level} PRIVATE OpenCL::OpenCL PkgConfig::SLEEF)
  target_sources(test_common PRIVATE $<TARGET_OBJECTS:simd_${level}>)
endforeach()

# Compilers do not vectorize sqrt or fma with -frounding-math. These files run only in round-to-nearest
# or round-toward-zero, where the transformations that -fno-rounding-math allows change no result.
if(NOT MSVC)
  set_source_files_properties(simd/approximate_math.c simd/checks.c simd/common_references.c
    simd/correctly_rounded_math.c simd/integer_references.c simd/vector_references.c
    PROPERTIES COMPILE_OPTIONS -fno-rounding-math)
endif()
