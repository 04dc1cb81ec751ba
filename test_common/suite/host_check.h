/* A quick check that the host computes as the references assume. */
#ifndef PLUMBLINE_HOST_CHECK_H
#define PLUMBLINE_HOST_CHECK_H

#include "test_common/simd/simd.h"

/* Returns a description of the host's fault, or NULL if it has none. An emulator, a preloaded
 * library or a compiler flag can cause one. */
const char *find_host_fault(const Simd *simd);

#endif
