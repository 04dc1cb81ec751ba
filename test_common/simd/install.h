/* The functions that install one instruction set's routines in a Simd table. */
#ifndef PLUMBLINE_INSTALL_H
#define PLUMBLINE_INSTALL_H

#include "test_common/simd/simd.h"

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)

#define EACH_MODULE(DO, level)                                                                     \
    DO(planes, level) DO(checks, level) DO(random_fill, level) DO(arrays, level)

#define DECLARE_MODULE(module, level) void JOIN(install_##module##_, level)(Simd * simd);

#endif
