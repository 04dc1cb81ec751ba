/* With relaxed math, a driver may derive some functions from a specified formula. Each FormulaError
 * bounds the absolute error of that formula, given the relaxed limits of its subexpressions. It
 * returns INFINITY if a subexpression is outside its domain or overflows. */
#ifndef PLUMBLINE_MATH_DERIVED_ERROR_H
#define PLUMBLINE_MATH_DERIVED_ERROR_H

#include "test_common/catalog/operation.h"

typedef double FormulaError(const double operands[MAX_OPERANDS], double result);

FormulaError get_derived_acosh_error, get_derived_asinh_error, get_derived_atanh_error,
    get_over_pi_error;
FormulaError get_derived_atan2_error, get_derived_atan2pi_error, get_derived_tan_error,
    get_derived_tanpi_error;
FormulaError get_derived_expm1_error, get_derived_log1p_error, get_derived_sinh_error,
    get_derived_tanh_error, get_derived_pow_error;

OperandTest are_both_flushed_to_zero, is_relaxed_pow_undefined;

#endif
