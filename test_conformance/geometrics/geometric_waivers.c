#include "test_conformance/geometrics/geometric_waivers.h"

#include <math.h>

#include "test_common/accuracy/builtin_limits.h"

static bool widen_cross_bound(AccuracySpec *accuracy) {
    return add_leniency_if(accuracy->signature.operands[0] != khalf &&
                               !accuracy->capabilities->embedded,
                           accuracy, ACCEPT_MAX_OF_ALL_LANES);
}

const Waiver cross_bound_waiver = {
    "OpenCL C 7.4 bounds cross by the largest operand, but the Khronos CTS uses only the four "
    "operands of each component",
    .blocks_certification = true, .widen = widen_cross_bound};

static bool widen_half_cross_bound(AccuracySpec *accuracy) {
    return add_leniency_if(accuracy->signature.operands[0] == khalf, accuracy,
                           ACCEPT_MAX_OF_ALL_LANES);
}

const Waiver half_cross_bound_waiver = {
    "OpenCL C 7.4 does not say whether the largest operand in the bound of cross is that of the "
    "component or of the vectors; the Khronos CTS has no half test",
    .widen = widen_half_cross_bound};

static bool allow_inexact_zero(AccuracySpec *accuracy) {
    return add_leniency_if(true, accuracy, ACCEPT_INEXACT_ZERO);
}

const Waiver zero_length_waiver = {
    "the expression in OpenCL C 6.15.5 gives +0 for a zero vector, but 7.5.1 does not prescribe "
    "it, and the result is within the limit of 7.4; the Khronos CTS accepts it",
    .widen = allow_inexact_zero};

static bool allow_unflushed_vector(AccuracySpec *accuracy) {
    return add_leniency_if(accuracy->operand_may_flush[0], accuracy, ACCEPT_UNFLUSHED_OPERAND);
}

const Waiver subnormal_vector_waiver = {
    "normalize returned subnormal operands that it compared as zero: OpenCL C 7.5.1 returns a zero "
    "vector unchanged, but 7.5.3 would have it flushed; the Khronos CTS accepts it",
    .widen = allow_unflushed_vector};

static bool allow_underflowed_squares(AccuracySpec *accuracy) {
    return add_leniency_if(true, accuracy, ACCEPT_UNDERFLOWED_SQUARES);
}

const Waiver underflowed_squares_waiver = {
    "OpenCL C 6.15.5 computes fast_normalize as p * half_rsqrt of the sum of squares, which "
    "underflowed, but also allows only p or a result within 8192 ulp; the Khronos CTS has no such "
    "input",
    .widen = allow_underflowed_squares};

static bool allow_anything_for_nan(AccuracySpec *accuracy) {
    return add_leniency_if(true, accuracy, ACCEPT_ANYTHING_FOR_NAN);
}

const Waiver fast_nan_waiver = {
    "the expression in OpenCL C 6.15.5 gives NaN for a NaN operand, but 7.5.1 prescribes that only "
    "for normalize, not fast_normalize; the Khronos CTS has no such input",
    .widen = allow_anything_for_nan};

static bool remove_embedded_limit(AccuracySpec *accuracy) {
    if (accuracy->capabilities->embedded) {
        accuracy->ulps = INFINITY;
        accuracy->has_no_limit = !accuracy->is_prescribed;
        accuracy->accepts_any_result |= accuracy->has_no_limit;
    }
    return accuracy->capabilities->embedded;
}

const Waiver embedded_half_waiver = {
    "neither OpenCL C 7.4 nor the Khronos CTS limits this error of half in the embedded profile, "
    "but it is over 16 times the full profile's limit",
    .widen = remove_embedded_limit};
