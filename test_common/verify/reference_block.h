/* Runs the fast reference on one block of operands. Internal to verify/. */
#ifndef PLUMBLINE_REFERENCE_BLOCK_H
#define PLUMBLINE_REFERENCE_BLOCK_H

#include "test_common/verify/fast_check.h"

static inline const double *widen_plane(const FastCheck *fast_check, Type type, const void *plane,
                                        double *buffer) {
    if (type == kdouble) {
        return plane;
    }
    fast_check->simd->widen(type, plane, buffer);
    return buffer;
}

static inline bool needs_host_rounding(const FastCheck *fast_check, RoundingMode mode) {
    return mode != kRoundToNearestEven && fast_check->uses_host_rounding;
}

/* Changes the host's rounding and flush modes only for correctly rounded references. */
void compute_reference_block(FastCheck *fast_check, ReferenceBlock *reference_block,
                             const void *const operands[MAX_OPERANDS], RoundingMode mode,
                             bool uses_host_flush);

#endif
