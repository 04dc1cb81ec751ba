/* The dispatch table of the host's SIMD routines. Each routine is written once and compiled for
 * every instruction set. A mask has one byte, 0 or 1, per lane. */
#ifndef PLUMBLINE_SIMD_H
#define PLUMBLINE_SIMD_H

#include "test_common/simd/fast_reference.h"

enum { FILL_LANES = 256 };

/* The arguments for measuring the errors of one result in one block. */
typedef struct Measurement {
    const AccuracySpec *accuracy;
    Type type;
    double margin_ulps;
    const double *x, *y;
    const double *reference;
    const double *actual;
    const double *bounds;
    /* Per lane, the factor that converts actual - reference into an error. NaN where only an exact
     * match is accepted. */
    double *error_scales;
    double *errors; /* output; 0 in inconclusive lanes */
} Measurement;

/* How to generate FILL_LANES random values, each as (bits & and_mask) | or_mask. A float's exponent
 * field is one of exponent_count values from first_exponent. An integer is first shifted right by
 * `shift`. */
typedef struct RandomFillParams {
    uint32_t keys[3];
    uint32_t first_exponent;
    uint32_t exponent_count;
    unsigned shift;
    Bits and_mask;
    Bits or_mask;
} RandomFillParams;

typedef struct Simd {
    Isa isa;

    /* Routines on BLOCK_LANES lanes. narrow uses the host's rounding mode, and saturates integers.
     */
    void (*widen)(Type type, const void *plane, double *values_f64);
    void (*narrow)(Type type, const double *values_f64, void *plane);
    bool (*planes_differ)(Type type, const void *left, const void *right);
    bool (*any_plane_differs)(size_t bytes, const void *const planes[WIDTH_COUNT]);
    /* Fills measurement->error_scales, which do not depend on the device's results. */
    void (*compute_error_scales)(const Measurement *measurement);
    /* Both fill inconclusive_mask, or return false if no lane is inconclusive. compare_planes marks
     * the lanes that differ, with all NaNs equal. measure_errors marks the lanes that may exceed
     * the limit, and stores the maximum error of the other lanes in `largest`. */
    bool (*compare_planes)(Type type, const void *expected, const void *actual,
                           uint8_t *inconclusive_mask);
    bool (*measure_errors)(const Measurement *measurement, uint8_t *inconclusive_mask,
                           double *largest);
    /* Copies `plane` with each subnormal replaced by (bits & and_mask) | or_mask, and sets `mask`
     * in those lanes. */
    void (*flush_subnormals)(Type type, const void *plane, Bits and_mask, Bits or_mask, void *copy,
                             uint8_t *mask);
    void (*mark_outside_domain)(Type type, const void *plane, const Domain *domain, uint8_t *mask);
    /* Clears `mask` where `accepted` is set, and returns the number of lanes still set. */
    unsigned (*subtract_mask)(uint8_t *mask, const uint8_t *accepted);

    /* Stores `bits` in each of the `count` lanes where `mask` is set. */
    void (*replace_lanes)(Type type, Bits bits, const uint8_t *mask, size_t count, void *plane);

    /* Routines that fill FILL_LANES lanes. */
    void (*fill_random)(Type type, const RandomFillParams *params, void *plane);
    void (*fill_sequence)(Type type, uint32_t first, unsigned shift, void *plane);

    /* Array arithmetic for workloads. Each operation is rounded to `type`, float or double, in the
     * host's rounding mode. */
    void (*multiply_add)(Type type, double *sums, double factor, const double *row, size_t stride,
                         size_t count);
    void (*accumulate_max)(double *largest, double factor, const double *row, size_t stride,
                           size_t count);
    /* operator_char is '+', '-', '*' or '/'. */
    void (*apply_operator)(Type type, double *results, const double *left, char operator_char,
                           const double *right, size_t count);
} Simd;

const Simd *get_simd(Isa isa);

#endif
