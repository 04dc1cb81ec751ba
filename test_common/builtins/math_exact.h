/* The exact reference of each math function. */
#ifndef PLUMBLINE_MATH_EXACT_H
#define PLUMBLINE_MATH_EXACT_H

#include "test_common/exact.h"

/* clang-format off */
/* The functions that are one MPFR call with the same edge cases: X(OpenCL name, MPFR name). */
#define EACH_UNARY_FROM_MPFR(X) \
    X(acos, acos) X(acosh, acosh) X(acospi, acospi) X(asin, asin) X(asinh, asinh) \
    X(asinpi, asinpi) X(atan, atan) X(atanh, atanh) X(atanpi, atanpi) X(cbrt, cbrt) \
    X(ceil, rint_ceil) X(cos, cos) X(cosh, cosh) X(cospi, cospi) X(erf, erf) X(erfc, erfc) \
    X(exp, exp) X(exp2, exp2) X(expm1, expm1) X(fabs, abs) \
    X(floor, rint_floor) X(log, log) X(log2, log2) X(log10, log10) X(log1p, log1p) \
    X(negation, neg) X(rint, rint_roundeven) X(round, rint_round) X(sin, sin) X(sinh, sinh) \
    X(sinpi, sinpi) X(sqrt, sqrt) X(tan, tan) X(tanh, tanh) X(tanpi, tanpi) X(tgamma, gamma) \
    X(trunc, rint_trunc)
#define EACH_BINARY_FROM_MPFR(X) \
    X(add, add) X(atan2, atan2) X(atan2pi, atan2pi) X(copysign, copysign) X(divide, div) \
    X(fdim, dim) X(fmod, fmod) X(multiply, mul) X(subtract, sub)

/* X(OpenCL name, condition on x and y). */
#define EACH_PREDICATE(X) \
    X(isequal, mpfr_equal_p(x, y)) X(isnotequal, !mpfr_equal_p(x, y)) \
    X(isgreater, mpfr_greater_p(x, y)) X(isgreaterequal, mpfr_greaterequal_p(x, y)) \
    X(isless, mpfr_less_p(x, y)) X(islessequal, mpfr_lessequal_p(x, y)) \
    X(islessgreater, mpfr_lessgreater_p(x, y)) X(isordered, !mpfr_unordered_p(x, y)) \
    X(isunordered, mpfr_unordered_p(x, y)) X(isfinite, mpfr_number_p(x)) X(isinf, mpfr_inf_p(x)) \
    X(isnan, mpfr_nan_p(x)) X(isnormal, mpfr_regular_p(x) && !is_below_normal(type, x)) \
    X(signbit, mpfr_signbit(x)) X(not, mpfr_zero_p(x))
/* clang-format on */

#define DECLARE_EXACT(name, unused) ExactFunction exact_##name;
EACH_UNARY_FROM_MPFR(DECLARE_EXACT)
EACH_BINARY_FROM_MPFR(DECLARE_EXACT)
EACH_PREDICATE(DECLARE_EXACT)

ExactFunction exact_fma, exact_fmax, exact_fmin, exact_maxmag, exact_minmag, exact_fract;
ExactFunction exact_frexp, exact_ilogb, exact_logb, exact_ldexp, exact_lgamma, exact_modf;
ExactFunction exact_nan, exact_nextafter, exact_powr, exact_reciprocal, exact_remquo;
ExactFunction exact_rootn, exact_rsqrt, exact_sincos, exact_hypot, exact_pow, exact_exp10;

#endif
