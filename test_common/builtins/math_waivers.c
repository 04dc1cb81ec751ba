#include "test_common/builtins/math_waivers.h"

#include <math.h>

#include "test_common/builtins/math_exact.h"

static bool is_zero_when_flushed(const Evaluation *evaluation, int operand) {
    const Type type = evaluation->accuracy->signature.operands[operand];
    return get_magnitude_bits(type, evaluation->operands[operand]) < get_smallest_normal_bits(type);
}

/* A comparison that flushes subnormals finds any two zeros or subnormals equal, so either operand
 * may be returned. */
static void exact_either_tiny_operand(Evaluation *evaluation) {
    const bool are_equal =
        is_zero_when_flushed(evaluation, 0) && is_zero_when_flushed(evaluation, 1);
    evaluation->accuracy->unwaived_exact(evaluation);
    if (are_equal) {
        mpfr_set(add_answer(evaluation)[0], evaluation->x, MPFR_RNDN);
        mpfr_set(add_answer(evaluation)[0], evaluation->y, MPFR_RNDN);
    }
}

static bool allow_either_tiny_operand(AccuracySpec *accuracy) {
    if (accuracy->operand_may_flush[0]) {
        accuracy->unwaived_exact = accuracy->exact;
        accuracy->exact = exact_either_tiny_operand;
    }
    return accuracy->operand_may_flush[0];
}

const Waiver flushing_comparison_waiver = {
    "OpenCL C 6.15.2 defines the result by a comparison, in which 7.2 lets subnormals flush, but "
    "7.5.3 and the Khronos CTS do not allow the wrong operand to be returned unflushed",
    .blocks_certification = true, .widen = allow_either_tiny_operand};

static void exact_nextafter_or_either_zero(Evaluation *evaluation) {
    exact_nextafter(evaluation);
    if (mpfr_zero_p(evaluation->x) && mpfr_zero_p(evaluation->y)) {
        mpfr_set(add_answer(evaluation)[0], evaluation->x, MPFR_RNDN);
    }
}

static bool allow_either_zero(AccuracySpec *accuracy) {
    accuracy->exact = exact_nextafter_or_either_zero;
    return true;
}

const Waiver nextafter_zero_waiver = {
    "C99 7.12.11.3 returns y where x equals y, but OpenCL C 7.5 adopts only C99's Annex F, which "
    "does not repeat that; the Khronos CTS accepts either zero",
    .widen = allow_either_zero};

static bool are_magnitudes_within(const double operands[MAX_OPERANDS], double lowest,
                                  double highest) {
    bool are_within = true;
    for (int k = 0; k < MAX_OPERANDS; k++) {
        are_within &= fabs(operands[k]) >= lowest && fabs(operands[k]) <= highest;
    }
    return are_within;
}

/* The domains of the native_ functions are implementation-defined too, so this covers only operands
 * that any domain would include, and excludes the neighborhood of tan's poles. */
double get_plausible_native_error(const double operands[MAX_OPERANDS], double result) {
    const bool is_bounded = are_magnitudes_within(operands, 0x1p-4, 3.14) && fabs(result) <= 16;
    return is_bounded ? PLAUSIBLE_RELATIVE_ERROR : INFINITY;
}

double get_plausible_lgamma_error(const double operands[MAX_OPERANDS], double result) {
    (void)operands;
    return isfinite(result) ? PLAUSIBLE_RELATIVE_ERROR : INFINITY;
}

/* For magnitudes in [2^-4, 2^4], no intermediate result overflows or underflows, even in half. */
double get_plausible_mad_error(const double operands[MAX_OPERANDS], double result) {
    (void)result;
    const double terms = fabs(operands[0] * operands[1]) + fabs(operands[2]);
    return are_magnitudes_within(operands, 0x1p-4, 0x1p4) ? PLAUSIBLE_RELATIVE_ERROR * terms
                                                          : INFINITY;
}
