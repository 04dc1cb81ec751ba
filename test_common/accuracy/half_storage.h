/* The waiver logic shared by the suites that load half values from memory. */
#ifndef PLUMBLINE_HALF_STORAGE_H
#define PLUMBLINE_HALF_STORAGE_H

#include "test_common/accuracy/waiver.h"

/* A Waiver.widen: the embedded profile may flush a subnormal half as it is read. */
static inline bool allow_flushing_half_loads(AccuracySpec *accuracy) {
    accuracy->operand_may_flush[0] |= accuracy->capabilities->embedded;
    return accuracy->capabilities->embedded;
}

#endif
