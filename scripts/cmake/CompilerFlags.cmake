# The compiler must not fold, fuse or move arithmetic across a change of rounding mode.
if(MSVC)
  add_compile_options(/W3)
  add_compile_definitions(_CRT_SECURE_NO_WARNINGS _CRT_NONSTDC_NO_WARNINGS)
  # Only for files that change the mode: /fp:strict forbids arithmetic in static initializers.
  set(STRICT_FLAGS /fp:strict)
else()
  add_compile_options(
    -Wall -Wextra -Wpedantic -Wshadow -Wvla -Wmissing-prototypes -Wstrict-prototypes
    -frounding-math -fno-trapping-math -fno-math-errno -ffp-contract=off)
  set(SIMD_FLAGS_portable -fno-tree-vectorize)
  set(MATH_LIBRARY m)
endif()
if(PLUMBLINE_SANITIZE)
  add_compile_options(-g -fsanitize=${PLUMBLINE_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${PLUMBLINE_SANITIZE})
endif()

# harness/base/cpu.h lists the levels, so the compiler's own target decides them.
include(CheckSymbolExists)
foreach(family X86 NEON POWER)
  check_symbol_exists(PLUMBLINE_${family} ${PROJECT_SOURCE_DIR}/harness/base/cpu.h PLUMBLINE_${family})
endforeach()

set(SIMD_LEVELS portable)
if(PLUMBLINE_X86)
  list(APPEND SIMD_LEVELS sse2 avx2 avx512)
  if(MSVC)
    # sleef.h declares its SSE2 functions under a macro that MSVC does not define.
    set(SIMD_FLAGS_sse2 /D__SSE2__)
    set(SIMD_FLAGS_avx2 /arch:AVX2)
    set(SIMD_FLAGS_avx512 /arch:AVX512)
  else()
    # The x87 unit rounds a double twice.
    add_compile_options(-msse2 -mfpmath=sse)
    set(SIMD_FLAGS_avx2 -mavx2 -mfma -mf16c)
    set(SIMD_FLAGS_avx512 ${SIMD_FLAGS_avx2}
      -mavx512f -mavx512dq -mavx512bw -mavx512vl -mprefer-vector-width=512)
  endif()
elseif(PLUMBLINE_NEON)
  list(APPEND SIMD_LEVELS neon)
elseif(PLUMBLINE_POWER)
  list(APPEND SIMD_LEVELS vsx vsx3)
  set(SIMD_FLAGS_vsx3 -mcpu=power9)
endif()

set(SIMD_BITS_portable 0)
set(SIMD_BITS_avx2 256)
set(SIMD_BITS_avx512 512)
foreach(level sse2 neon vsx vsx3)
  set(SIMD_BITS_${level} 128)
endforeach()
