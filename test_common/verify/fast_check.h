/* The fast check: compares a block of BLOCK_LANES results with a SIMD reference. Each lane is
 * either accepted or inconclusive. Only the oracle can reject a result. */
#ifndef PLUMBLINE_FAST_CHECK_H
#define PLUMBLINE_FAST_CHECK_H

#include "test_common/simd/simd.h"

/* The fast reference's output for one block, with one rounding mode and one choice of flushed
 * operands. */
typedef struct ReferenceBlock {
    _Alignas(64) double widened[MAX_OPERANDS][BLOCK_LANES];
    double values_f64[MAX_RESULTS][BLOCK_LANES];
    double bounds[BLOCK_LANES];
    double error_scales[MAX_RESULTS][BLOCK_LANES];
    uint64_t planes[MAX_RESULTS][BLOCK_LANES];
    ReferenceArgs lanes;
    bool has_error_scales[MAX_RESULTS];
} ReferenceBlock;

typedef struct FastCheck {
    ReferenceBlock unflushed; /* the original operands, with the first rounding mode */
    ReferenceBlock alternate; /* flushed operands, or the second rounding mode */
    double actual_values[MAX_RESULTS][BLOCK_LANES];
    double errors[MAX_RESULTS][BLOCK_LANES]; /* valid for lanes that `unflushed` accepted */
    double alternate_errors[BLOCK_LANES];
    uint64_t flushed[MAX_OPERANDS][BLOCK_LANES];
    uint8_t inconclusive_mask[BLOCK_LANES];

    const Simd *simd;
    const AccuracySpec *accuracy;
    const FastReference *reference;
    const void *operands[MAX_OPERANDS];
    const void *actual[MAX_RESULTS];
    double *cached_reference; /* precomputed reference values, or NULL; set after start_block */
    bool caches_reference;    /* mark_overflowing_lanes saves its reference values for reuse */
    bool has_unflushed;
    bool uses_host_rounding; /* the reference depends on the host's rounding mode */
    bool holds_rounding;
    double largest_error; /* the maximum of `errors` */
} FastCheck;

void set_up_fast_check(FastCheck *fast_check, const Simd *simd, const AccuracySpec *accuracy);

/* The maximum difference between an entry of FastCheck.errors and the true error. */
double get_fast_check_margin(const FastCheck *fast_check);

void start_block(FastCheck *fast_check, const void *const operands[MAX_OPERANDS]);

/* Changing the host's rounding mode costs more than a simple reference does, so hold_rounding
 * keeps the mode set across blocks. run_fast_check releases it unless all results match bit for
 * bit. */
void hold_rounding(FastCheck *fast_check);
void release_rounding(FastCheck *fast_check);

/* Returns the number of inconclusive lanes and, if that is not 0, marks them in
 * inconclusive_mask. Lanes set in `skip_mask` are ignored. Call once for each distinct set of
 * results of the block. */
unsigned run_fast_check(FastCheck *fast_check, const void *const actual[MAX_RESULTS],
                        const uint8_t *skip_mask);

/* One step of run_fast_check. Sets `inconclusive_mask` to the lanes outside `resolved_mask` in
 * which `reference_block` does not accept every result, and returns their count. */
unsigned check_variant(FastCheck *fast_check, ReferenceBlock *reference_block,
                       const uint8_t *resolved_mask, uint8_t *inconclusive_mask);

/* Sets `mask` for the lanes of the block that AccuracySpec.undefined reports as undefined. */
void mark_undefined_by_reference(FastCheck *fast_check, uint8_t *mask);

/* Sets `mask` for the lanes of the block whose results may not be finite. If caches_reference is
 * set, also copies the reference values to `cached_reference`. */
void mark_overflowing_lanes(FastCheck *fast_check, uint8_t *mask, double *cached_reference);

#endif
