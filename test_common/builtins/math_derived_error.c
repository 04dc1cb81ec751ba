#include "test_common/builtins/math_derived_error.h"

#include <math.h>

/* The largest size of a float ulp relative to its value. The ulp limits in this file are the
 * embedded profile's. */
static const double ULP = 0x1p-23;
static const double SIN_COS_ERROR = 0x1p-11;
static const double LARGEST_DIVIDEND = 0x1p62;

static double get_log_error(double logarithm) {
    return 0x1p-21 + 4 * ULP * fabs(logarithm);
}

static double get_relative_exp_error(double x) {
    return (4 + 2 * fabs(x)) * ULP;
}

/* log(x + sqrt(x*x - 1)): near 1, the root magnifies the rounding of the square. */
double get_derived_acosh_error(const double operands[MAX_OPERANDS], double result) {
    const double x = operands[0];
    if (x >= 0x1p63) {
        return INFINITY;
    }
    return get_log_error(result) + 6 * ULP + ULP * x / fmax(sqrt(x * x - 1), 0x1p-12);
}

/* log(x + sqrt(x*x + 1)): for negative x the sum cancels. */
double get_derived_asinh_error(const double operands[MAX_OPERANDS], double result) {
    const double x = operands[0];
    const double root = sqrt(x * x + 1);
    const double relative = 6 * ULP * (x < 0 ? root * (root - x) : 1);
    return fabs(x) >= 0x1p63 || relative >= 0.5 ? INFINITY : get_log_error(result) + 2 * relative;
}

/* 0.5 * log((1 + x) / (1 - x)) */
double get_derived_atanh_error(const double operands[MAX_OPERANDS], double result) {
    return fabs(operands[0]) <= 0x1p-10 ? 0 : 0.5 * (get_log_error(2 * result) + 4 * ULP);
}

/* A function within 4096 ulp, divided by pi. */
double get_over_pi_error(const double operands[MAX_OPERANDS], double result) {
    (void)operands;
    return fabs(result) * (4096 + 4) * ULP;
}

static bool is_in_division_domain(double x) {
    return fabs(x) >= 1 / LARGEST_DIVIDEND && fabs(x) <= LARGEST_DIVIDEND;
}

/* atan(y / x), plus or minus pi. */
double get_derived_atan2_error(const double operands[MAX_OPERANDS], double result) {
    const bool is_bounded =
        is_in_division_domain(operands[0]) && is_in_division_domain(operands[1]);
    return is_bounded ? fabs(result) * (4096 + 8) * ULP : INFINITY;
}

double get_derived_atan2pi_error(const double operands[MAX_OPERANDS], double result) {
    return fmax(get_derived_atan2_error(operands, result), fabs(result) * (8192 + 2) * ULP);
}

static double get_sin_cos_quotient_error(double tangent, double error) {
    const double cosine = 1 / sqrt(1 + tangent * tangent);
    const double largest = (fabs(tangent) * cosine + error) / (cosine - error) * (1 + 4 * ULP);
    return cosine <= error ? INFINITY : largest - fabs(tangent);
}

/* sin(x) * (1 / cos(x)). The errors of sin and cos are bounded only for |x| <= pi. */
double get_derived_tan_error(const double operands[MAX_OPERANDS], double result) {
    return fabs(operands[0]) > 0x1.921fb4p+1 ? INFINITY
                                             : get_sin_cos_quotient_error(result, SIN_COS_ERROR);
}

/* tan(x * pi), where tan may be derived in turn. The product can round to just above pi. */
double get_derived_tanpi_error(const double operands[MAX_OPERANDS], double result) {
    return fabs(operands[0]) > 1 - 2 * ULP
               ? INFINITY
               : get_sin_cos_quotient_error(result, SIN_COS_ERROR + 4 * ULP) +
                     fabs(result) * 8192 * ULP;
}

/* exp(x) - 1 */
double get_derived_expm1_error(const double operands[MAX_OPERANDS], double result) {
    return get_relative_exp_error(operands[0]) * (result + 1) + ULP * fabs(result);
}

/* log(x + 1) */
double get_derived_log1p_error(const double operands[MAX_OPERANDS], double result) {
    (void)operands;
    return get_log_error(result) + ULP;
}

/* 0.5 * (exp(x) - exp(-x)) */
double get_derived_sinh_error(const double operands[MAX_OPERANDS], double result) {
    const double x = operands[0];
    return fabs(x) <= 0x1p-10 ? 0 : (get_relative_exp_error(x) + ULP) * sqrt(1 + result * result);
}

/* (exp(x) - exp(-x)) / (exp(x) + exp(-x)) */
double get_derived_tanh_error(const double operands[MAX_OPERANDS], double result) {
    const double x = fabs(operands[0]);
    if (x > log(LARGEST_DIVIDEND)) {
        return INFINITY;
    }
    return x <= 0x1p-10 ? 0 : (get_relative_exp_error(x) + 4 * ULP) * (1 + fabs(result));
}

/* exp2(y * log2(|x|)): y magnifies the logarithm's error. */
double get_derived_pow_error(const double operands[MAX_OPERANDS], double result) {
    if (operands[0] == 0) {
        return 0;
    }
    const double logarithm = log2(fabs(operands[0]));
    const double exponent = operands[1] * logarithm;
    const double exponent_error =
        fabs(operands[1]) * get_log_error(logarithm) + 2 * ULP * fabs(exponent);
    const double max_power = exp2(exponent + exponent_error);
    const double largest = max_power + get_relative_exp_error(fabs(exponent) + exponent_error) *
                                           fmax(max_power, formats[kfloat].smallest_normal);
    return largest > formats[kfloat].largest ? INFINITY : largest - fabs(result);
}

bool are_both_flushed_to_zero(const double operands[MAX_OPERANDS]) {
    return fabs(operands[0]) < formats[kfloat].smallest_normal &&
           fabs(operands[1]) < formats[kfloat].smallest_normal;
}

bool is_relaxed_pow_undefined(const double operands[MAX_OPERANDS]) {
    return are_both_flushed_to_zero(operands) || (operands[0] < 0 && fabs(operands[1]) > 0x1p24);
}
