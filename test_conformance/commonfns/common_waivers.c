#include "test_conformance/commonfns/common_waivers.h"

#include "test_common/accuracy/builtin_limits.h"

static bool allow_tied_operand(AccuracySpec *accuracy) {
    return add_leniency_if(true, accuracy, ACCEPT_TIED_OPERAND);
}

const Waiver tied_operand_waiver = {
    "the result is another operand that compares equal (the opposite zero, or a subnormal that the "
    "comparison flushed): OpenCL C 6.15.4 names one operand, but 7.4 asks only for 0 ulp and 7.5.3 "
    "does not say what a flushing comparison selects; the Khronos CTS has no such input",
    .widen = allow_tied_operand};

static bool allow_negative_zero(AccuracySpec *accuracy) {
    return add_leniency_if(true, accuracy, ACCEPT_INEXACT_ZERO);
}

const Waiver sign_of_nan_waiver = {
    "OpenCL C 6.15.4 gives sign(NaN) as 0.0, with no sign; the Khronos CTS requires +0, but tries "
    "NaN only in half",
    .widen = allow_negative_zero};

static bool allow_unflushed_operand(AccuracySpec *accuracy) {
    return add_leniency_if(accuracy->operand_may_flush[0], accuracy, ACCEPT_UNFLUSHED_OPERAND);
}

const Waiver sign_of_subnormal_waiver = {
    "sign returned a subnormal operand that it compared as zero: OpenCL C 6.15.4 returns a zero "
    "operand unchanged, but 7.5.3 would have it flushed; the Khronos CTS tries subnormals only in "
    "half",
    .widen = allow_unflushed_operand};

static bool allow_anything_for_nan(AccuracySpec *accuracy) {
    const bool applies = !supports_inf_nan(accuracy->signature.operands[0], accuracy->capabilities);
    accuracy->needs_ordered |= applies;
    return applies;
}

const Waiver missing_nan_support_waiver = {
    "OpenCL C 6.15.4 defines step by a comparison, whose result for NaN is implementation-defined "
    "without CL_FP_INF_NAN; the Khronos CTS has no such input",
    .widen = allow_anything_for_nan};

static bool allow_exact_blend(AccuracySpec *accuracy) {
    return add_leniency_if(accuracy->signature.operands[0] == kfloat &&
                               !accuracy->capabilities->embedded,
                           accuracy, ACCEPT_EXACT_BLEND);
}

const Waiver exact_blend_waiver = {
    "OpenCL C 7.4 measures mix from the infinitely precise result, but the Khronos CTS requires it "
    "to be within 1e-3 of x + (y - x) * a as evaluated in float",
    .blocks_certification = true, .widen = allow_exact_blend};

static bool allow_inexact_one(AccuracySpec *accuracy) {
    return add_leniency_if(true, accuracy, ACCEPT_INEXACT_ONE);
}

const Waiver inexact_one_waiver = {
    "with an inexact division, the expression that OpenCL C 6.15.4 gives for smoothstep can miss 1 "
    "just above edge1, where the Khronos CTS requires exactly 1",
    .blocks_certification = true, .widen = allow_inexact_one};
