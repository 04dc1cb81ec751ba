/* A fast reference computes the expected results of a block of inputs in host arithmetic. Only the
 * results that it cannot accept go to the MPFR oracle. */
#ifndef PLUMBLINE_FAST_REFERENCE_H
#define PLUMBLINE_FAST_REFERENCE_H

#include "harness/base/cpu.h"
#include "test_common/accuracy/accuracy_spec.h"

/* Results are checked BLOCK_LANES at a time, so that a block's planes stay in the L1 cache. */
enum { BLOCK_LANES = 512 };

/* One block. Every array has BLOCK_LANES elements. */
typedef struct ReferenceArgs {
    const AccuracySpec *accuracy;
    const void *operands[MAX_OPERANDS];
    const void *actual[MAX_RESULTS];
    const double *x, *y, *z; /* the operands as doubles; a missing operand repeats x */
    const double *actual_values[MAX_RESULTS]; /* `actual` as doubles; only with READS_RESULTS */
    double *values_f64[MAX_RESULTS];          /* output, without WRITES_BITS */
    double *bounds;              /* output, for Tolerance.computed: at most the true error bounds */
    void *expected[MAX_RESULTS]; /* output, with WRITES_BITS: planes of the result types */
} ReferenceArgs;

/* The output for a lane where margin_ulps does not hold: a NaN that matches no result, so that the
 * lane goes to the oracle. */
#define UNKNOWN_BITS UINT64_C(0x7ffdeadbeef00001)

/* The error in ulps that every reference is allowed in a half or float result. */
#define NARROW_MARGIN 0x1p-12

typedef enum ReferenceFlag {
    WRITES_BITS = 1,   /* writes `expected` instead of `values_f64`, and does not get x, y and z */
    READS_RESULTS = 2, /* reads the device's results, to choose among several allowed values */
    IS_SINGLE_OPERATION =
        4, /* one IEEE operation, so the host's flush-to-zero mode models a device's */
} ReferenceFlag;

typedef void ReferenceFunction(const ReferenceArgs *args);

struct FastReference {
    ReferenceFunction *compute; /* for every instruction set; NULL returns the first operand */
    unsigned flags;             /* a set of ReferenceFlag */
    double margin_ulps;         /* the largest error in a double result */
    ReferenceFunction *compute_by_isa[ISA_COUNT]; /* optional; overrides `compute` */
};

static inline ReferenceFunction *get_reference_function(const FastReference *reference, Isa isa) {
    return reference->compute_by_isa[isa] ? reference->compute_by_isa[isa] : reference->compute;
}

#endif
