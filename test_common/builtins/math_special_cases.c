#include "test_common/builtins/math_special_cases.h"

#include <math.h>

static bool is_special(double x) {
    return x == 0 || !isfinite(x);
}

static bool is_integer(double x) {
    return x == floor(x);
}

#define DEFINE_OPERAND_TEST(name, condition)                                                       \
    bool name(const double operands[MAX_OPERANDS]) {                                               \
        const double x = operands[0];                                                              \
        const double y = operands[1];                                                              \
        (void)y;                                                                                   \
        return condition;                                                                          \
    }

DEFINE_OPERAND_TEST(is_any_special, is_special(x) || is_special(y))
DEFINE_OPERAND_TEST(is_x_special, is_special(x))
DEFINE_OPERAND_TEST(is_x_non_finite, !isfinite(x))
DEFINE_OPERAND_TEST(is_any_nan, isnan(x) || isnan(y) || isnan(operands[2]))
DEFINE_OPERAND_TEST(is_special_or_above_minus_one, is_special(x) || (x > -1 && x < 0))
DEFINE_OPERAND_TEST(is_special_or_above_minus_half, is_special(x) || (x >= -0.5 && x < 0))
DEFINE_OPERAND_TEST(is_acos_special, !(x >= -1 && x < 1))
DEFINE_OPERAND_TEST(is_asin_special, x == 0 || !(fabs(x) <= 1))
DEFINE_OPERAND_TEST(is_acosh_special, is_special(x) || x <= 1)
DEFINE_OPERAND_TEST(is_atanh_special, x == 0 || !(fabs(x) < 1))
DEFINE_OPERAND_TEST(is_cospi_special, is_special(x) || (!is_integer(x) && is_integer(2 * x)))
DEFINE_OPERAND_TEST(is_sinpi_special, is_special(x) || is_integer(x))
DEFINE_OPERAND_TEST(is_tanpi_special, is_special(x) || is_integer(2 * x))
DEFINE_OPERAND_TEST(is_log_special, is_special(x) || x < 0 || x == 1)
DEFINE_OPERAND_TEST(is_log1p_special, is_special(x) || x <= -1)
DEFINE_OPERAND_TEST(is_lgamma_special, is_special(x) || (x <= 2 && is_integer(x)))
DEFINE_OPERAND_TEST(is_tgamma_special, is_special(x) || (x < 0 && is_integer(x)))
DEFINE_OPERAND_TEST(is_nextafter_special, x == 0 || isnan(x) || isnan(y))
DEFINE_OPERAND_TEST(is_pow_special,
                    is_special(x) || is_special(y) || x == 1 || (x < 0 && !is_integer(y)))
DEFINE_OPERAND_TEST(is_powr_special, is_special(x) || is_special(y) || x == 1 || x < 0)
DEFINE_OPERAND_TEST(is_remainder_special, !isfinite(x) || is_special(y))
DEFINE_OPERAND_TEST(is_rootn_special, is_special(x) || y == 0 || (x < 0 && is_integer(y / 2)))
