/* Predicates for the operands whose result is prescribed by OpenCL C's "Edge Case Behavior" or C99
 * F.9. */
#ifndef PLUMBLINE_MATH_SPECIAL_CASES_H
#define PLUMBLINE_MATH_SPECIAL_CASES_H

#include "test_common/catalog/operation.h"

/* A special value is a zero, an infinity or a NaN. */
OperandTest is_any_special, is_x_special, is_x_non_finite, is_any_nan;

/* True for special values of x, and for x in (-1, 0) and [-0.5, 0) respectively. */
OperandTest is_special_or_above_minus_one, is_special_or_above_minus_half;

OperandTest is_acos_special, is_asin_special, is_acosh_special, is_atanh_special, is_cospi_special,
    is_sinpi_special, is_tanpi_special;
OperandTest is_log_special, is_log1p_special, is_lgamma_special, is_tgamma_special;
OperandTest is_nextafter_special, is_pow_special, is_powr_special, is_remainder_special,
    is_rootn_special;

#endif
