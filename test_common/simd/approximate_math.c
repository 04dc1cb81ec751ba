/* Fast references with an error margin, built on SLEEF. Where SLEEF exceeds its documented error
 * bound, they use another formula or return UNKNOWN. They run in round-to-nearest. */
#include <limits.h>
#include <sleef.h>

#include "test_common/simd/isa_common.h"

#if SIMD_BITS == 512
typedef __m512d Vector;
#define SLEEF(name, accuracy) Sleef_##name##d8_##accuracy##avx512f
#elif SIMD_BITS == 256
typedef __m256d Vector;
#define SLEEF(name, accuracy) Sleef_##name##d4_##accuracy##avx2
#elif SIMD_BITS && defined(__ARM_NEON)
typedef float64x2_t Vector;
#define SLEEF(name, accuracy) Sleef_##name##d2_##accuracy##advsimd
#elif SIMD_BITS && defined(__VSX__)
typedef __vector double Vector;
#define SLEEF(name, accuracy) Sleef_##name##d2_##accuracy##vsx
#elif SIMD_BITS && defined(PLUMBLINE_X86)
typedef __m128d Vector;
#define SLEEF(name, accuracy) Sleef_##name##d2_##accuracy##sse2
#else
typedef double Vector;
#define SLEEF(name, accuracy) Sleef_##name##_##accuracy
#endif

enum { VECTOR_LANES = sizeof(Vector) * CHAR_BIT / 64 };

static const double PI = 0x1.921fb54442d18p+1;
static const double LN_2 = 0x1.62e42fefa39efp-1;
static const double LN_DBL_MAX = 0x1.62e42fefa39efp+9;

ALWAYS_INLINE Vector load_vector(const double *values_f64) {
    Vector vector;
    memcpy(&vector, values_f64, sizeof vector);
    return vector;
}

#define MAP_VECTORS(results, call)                                                                 \
    for (size_t i = 0; i < BLOCK_LANES; i += VECTOR_LANES) {                                       \
        const Vector vector = call;                                                                \
        memcpy((results) + i, &vector, sizeof vector);                                             \
    }

/* Defines apply_<name>. SLEEF's faster 3.5-ulp variants are accurate enough for half and float. */
#define WRAP_SLEEF(name, double_variant, narrow_variant, ...)                                      \
    static void apply_##name(Type type, const double *x, const double *y, double *results) {       \
        (void)y;                                                                                   \
        if (type == kdouble) {                                                                     \
            MAP_VECTORS(results, SLEEF(name, double_variant)(__VA_ARGS__))                         \
            return;                                                                                \
        }                                                                                          \
        MAP_VECTORS(results, SLEEF(name, narrow_variant)(__VA_ARGS__))                             \
    }
#define WRAP_UNARY(name, double_variant, narrow_variant)                                           \
    WRAP_SLEEF(name, double_variant, narrow_variant, load_vector(x + i))
#define WRAP_BINARY(name, double_variant, narrow_variant)                                          \
    WRAP_SLEEF(name, double_variant, narrow_variant, load_vector(x + i), load_vector(y + i))

WRAP_UNARY(acos, u10, u35)
WRAP_UNARY(asin, u10, u35)
WRAP_UNARY(atan, u10, u35)
WRAP_UNARY(cos, u10, u35)
WRAP_UNARY(sin, u10, u35)
WRAP_UNARY(tan, u10, u35)
WRAP_UNARY(cospi, u05, u05)
WRAP_UNARY(sinpi, u05, u05)
WRAP_UNARY(acosh, u10, u10)
WRAP_UNARY(asinh, u10, u10)
WRAP_UNARY(atanh, u10, u10)
WRAP_UNARY(cosh, u10, u35)
WRAP_UNARY(sinh, u10, u35)
WRAP_UNARY(tanh, u10, u35)
WRAP_UNARY(exp, u10, u10)
WRAP_UNARY(exp2, u10, u35)
WRAP_UNARY(exp10, u10, u35)
WRAP_UNARY(expm1, u10, u10)
WRAP_UNARY(log, u10, u35)
WRAP_UNARY(log2, u10, u35)
WRAP_UNARY(log10, u10, u10)
WRAP_UNARY(log1p, u10, u10)
WRAP_UNARY(cbrt, u10, u35)
WRAP_UNARY(erf, u10, u10)
WRAP_UNARY(erfc, u15, u15)
WRAP_UNARY(lgamma, u10, u10)
WRAP_UNARY(tgamma, u10, u10)
WRAP_BINARY(atan2, u10, u35)
WRAP_BINARY(pow, u10, u10)

/* Defines a ReferenceFunction as an expression of x, y and r, the result of SLEEF's `function`. */
#define SLEEF_REFERENCE(name, function, expression)                                                \
    static void name(const ReferenceArgs *args) {                                                  \
        const Type type = get_operand_type(args);                                                  \
        double *results = args->values_f64[0];                                                     \
        apply_##function(type, args->x, args->y, results);                                         \
        EACH_LANE {                                                                                \
            const double x = args->x[i];                                                           \
            const double y = args->y[i];                                                           \
            const double r = results[i];                                                           \
            (void)x, (void)y;                                                                      \
            results[i] = (expression);                                                             \
        }                                                                                          \
    }

ALWAYS_INLINE double reject_near(double x, double threshold, double distance, double result) {
    return fabs(x - threshold) < distance ? UNKNOWN : result;
}

/* For a function with f(x) = x + O(x^2), the result for a tiny x is x to well within an ulp. */
ALWAYS_INLINE double handle_tiny_argument(double x, double result) {
    return fabs(x) < 0x1p-60 ? x : result;
}

ALWAYS_INLINE double handle_hyperbolic_overflow(double x, double result) {
    return fabs(x) > 711 ? INFINITY_F64 : fabs(x) > 709 ? UNKNOWN : result;
}

/* Near a large multiple of pi/2, SLEEF's argument reduction is not accurate enough for double. */
ALWAYS_INLINE double reject_cancellation(Type type, double x, double result) {
    const bool is_extreme = (fabs(result) < 0x1p-26) | (fabs(result) > 0x1p26);
    return (type == kdouble) & (fabs(x) > 1) & is_extreme ? UNKNOWN : result;
}

ALWAYS_INLINE double handle_tiny_angle(double numerator, double denominator, double angle) {
    return (fabs(angle) < 0x1p-60) & (denominator > 0) ? numerator / denominator : angle;
}

SLEEF_REFERENCE(compute_acos, acos, r)
SLEEF_REFERENCE(compute_asin, asin, r)
SLEEF_REFERENCE(compute_atan, atan, r)
SLEEF_REFERENCE(compute_atan2, atan2, handle_tiny_angle(x, y, r))
SLEEF_REFERENCE(compute_acospi, acos, r / PI)
SLEEF_REFERENCE(compute_asinpi, asin, r / PI)
SLEEF_REFERENCE(compute_atanpi, atan, r / PI)
SLEEF_REFERENCE(compute_atan2pi, atan2, handle_tiny_angle(x, y, r) / PI)
SLEEF_REFERENCE(compute_cos, cos, fabs(x) < 0x1p-60 ? 1 : reject_cancellation(type, x, r))
SLEEF_REFERENCE(compute_sin, sin, handle_tiny_argument(x, reject_cancellation(type, x, r)))
SLEEF_REFERENCE(compute_tan, tan, handle_tiny_argument(x, reject_cancellation(type, x, r)))
SLEEF_REFERENCE(compute_cosh, cosh, handle_hyperbolic_overflow(x, r))
SLEEF_REFERENCE(compute_sinh, sinh,
                x < -711 ? -INFINITY_F64
                         : handle_tiny_argument(x, handle_hyperbolic_overflow(x, r)))
SLEEF_REFERENCE(compute_tanh, tanh, handle_tiny_argument(x, r))
SLEEF_REFERENCE(compute_atanh_f64, atanh, handle_tiny_argument(x, r))
SLEEF_REFERENCE(compute_exp, exp, reject_near(x, LN_DBL_MAX, 1e-4, r))
SLEEF_REFERENCE(compute_exp2, exp2, r)
SLEEF_REFERENCE(compute_exp10, exp10, reject_near(x, 308.2547, 1e-4, r))
SLEEF_REFERENCE(compute_expm1, expm1, handle_tiny_argument(x, reject_near(x, LN_DBL_MAX, 1e-4, r)))
SLEEF_REFERENCE(compute_log, log, r)
SLEEF_REFERENCE(compute_log2, log2, r)
SLEEF_REFERENCE(compute_log10_f64, log10, r)
SLEEF_REFERENCE(compute_cbrt, cbrt, r)
SLEEF_REFERENCE(compute_erf, erf, r)
SLEEF_REFERENCE(compute_erfc, erfc, r)
SLEEF_REFERENCE(compute_lgamma, lgamma, r)
SLEEF_REFERENCE(compute_sleef_acosh, acosh, r)
SLEEF_REFERENCE(compute_sleef_asinh, asinh, handle_tiny_argument(x, r))
SLEEF_REFERENCE(compute_sleef_log1p, log1p, handle_tiny_argument(x, r))

/* Above 2^400, acosh, asinh and log1p equal log(|x|) + offset in double precision. */
static void use_logarithm_if_huge(const ReferenceArgs *args, double offset, bool is_odd_function) {
    double magnitudes[BLOCK_LANES];
    double logarithms[BLOCK_LANES];
    int64_t huge_count = 0;
    EACH_LANE {
        magnitudes[i] = is_odd_function ? fabs(args->x[i]) : args->x[i];
        huge_count += magnitudes[i] > 0x1p400;
    }
    if (huge_count) {
        apply_log(kdouble, magnitudes, NULL, logarithms);
        EACH_LANE {
            const double asymptote = copysign(logarithms[i] + offset, args->x[i]);
            args->values_f64[0][i] = magnitudes[i] > 0x1p400 ? asymptote : args->values_f64[0][i];
        }
    }
}

static void compute_acosh_f64(const ReferenceArgs *args) {
    compute_sleef_acosh(args);
    use_logarithm_if_huge(args, LN_2, false);
}

static void compute_asinh_f64(const ReferenceArgs *args) {
    compute_sleef_asinh(args);
    use_logarithm_if_huge(args, LN_2, true);
}

static void compute_log1p_f64(const ReferenceArgs *args) {
    compute_sleef_log1p(args);
    use_logarithm_if_huge(args, 0, false);
}

/* For half and float, a double has enough precision to evaluate the defining formula, an
 * `expression` of r = log(argument). Near zero, where the formula cancels, `expression` uses the
 * first terms of the Taylor series. Double uses <name>_f64. */
#define BY_LOGARITHM(name, argument, expression)                                                   \
    POINTWISE(name##_argument, argument)                                                           \
    static void name(const ReferenceArgs *args) {                                                  \
        if (get_operand_type(args) == kdouble) {                                                   \
            name##_f64(args);                                                                      \
            return;                                                                                \
        }                                                                                          \
        double *results = args->values_f64[0];                                                     \
        name##_argument(args);                                                                     \
        apply_log(kfloat, results, NULL, results);                                                 \
        EACH_LANE {                                                                                \
            const double x = args->x[i];                                                           \
            const double r = results[i];                                                           \
            (void)x;                                                                               \
            results[i] = (expression);                                                             \
        }                                                                                          \
    }

BY_LOGARITHM(compute_log10, x, (r * 0x1.bcb7b1526e50ep-2))
BY_LOGARITHM(compute_acosh, x + sqrt(x * x - 1), x < 1 ? NAN_F64 : r)
BY_LOGARITHM(compute_asinh, fabs(x) + sqrt(x * x + 1),
             fabs(x) < 0x1p-11 ? x * (1 - x * x * (1.0 / 6)) : copysign(r, x))
BY_LOGARITHM(compute_atanh, (1 + x) / (1 - x),
             fabs(x) < 0x1p-11 ? x * (1 + x * x * (1.0 / 3)) : 0.5 * r)
BY_LOGARITHM(compute_log1p, 1 + x, fabs(x) < 0x1p-21 ? x * (1 - 0.5 * x) : r)

static void compute_sincos(const ReferenceArgs *args) {
    ReferenceArgs second = *args;
    second.values_f64[0] = args->values_f64[1];
    compute_sin(args);
    compute_cos(&second);
}

/* The reduction is exact, and keeps the argument within SLEEF's domain. */
static void reduce_modulo_two(const double *x, double *reduced) {
    EACH_LANE {
        reduced[i] = x[i] - 2 * round_to_integer(x[i] * 0.5);
    }
}

static void compute_sinpi(const ReferenceArgs *args) {
    double reduced[BLOCK_LANES];
    double *results = args->values_f64[0];
    reduce_modulo_two(args->x, reduced);
    apply_sinpi(kdouble, reduced, NULL, results);
    EACH_LANE {
        const double x = args->x[i];
        const double tiny = fma(x * 0x1p200, PI, x * 0x1p200 * 0x1.1a62633145c07p-53) * 0x1p-200;
        const double result = fabs(x) < 0x1p-900 ? tiny : results[i];
        results[i] = result == 0 ? copysign(0, x) : result;
    }
}

static void compute_cospi(const ReferenceArgs *args) {
    double reduced[BLOCK_LANES];
    double *results = args->values_f64[0];
    reduce_modulo_two(args->x, reduced);
    apply_cospi(kdouble, reduced, NULL, results);
    EACH_LANE {
        results[i] = results[i] == 0 ? 0 : results[i];
    }
}

/* compute_sinpi and compute_cospi sign their zeros so that this quotient is tanpi's specified
 * result at its zeros and poles. */
static void compute_tanpi(const ReferenceArgs *args) {
    ReferenceArgs second = *args;
    second.values_f64[0] = args->values_f64[1];
    compute_sinpi(args);
    compute_cospi(&second);
    EACH_LANE {
        args->values_f64[0][i] /= args->values_f64[1][i];
    }
}

/* Scaling by a power of two prevents overflow and underflow of the squares. */
ALWAYS_INLINE double compute_scaled_hypot(double x, double y) {
    const double magnitude = fabs(x) + fabs(y);
    const double scale = magnitude > 0x1p500 ? 0x1p-600 : magnitude < 0x1p-400 ? 0x1p600 : 1;
    const double unscale = magnitude > 0x1p500 ? 0x1p600 : magnitude < 0x1p-400 ? 0x1p-600 : 1;
    return sqrt(x * scale * (x * scale) + y * scale * (y * scale)) * unscale;
}

POINTWISE(compute_hypot, (fabs(x) == INFINITY_F64) | (fabs(y) == INFINITY_F64)
                             ? INFINITY_F64
                             : compute_scaled_hypot(x, y))
POINTWISE(estimate_rsqrt, 1 / sqrt(x))

/* One step of Newton's method brings a double to within half an ulp. */
static void compute_rsqrt(const ReferenceArgs *args) {
    double *results = args->values_f64[0];
    estimate_rsqrt(args);
    if (get_operand_type(args) == kdouble) {
        EACH_LANE {
            const double x = args->x[i];
            const double r = results[i];
            const double root = x * r;
            const double residual = fma(-root, r, 1) - fma(x, r, -root) * r;
            results[i] = is_regular(r) ? fma(0.5 * r, residual, r) : r;
        }
    }
}

static void compute_log_magnitudes(const double *x, double *magnitudes, double *logarithms) {
    EACH_LANE {
        magnitudes[i] = fabs(x[i]);
    }
    apply_log(kfloat, magnitudes, NULL, logarithms);
}

static void compute_narrow_pow(const ReferenceArgs *args, double *logarithms) {
    double *results = args->values_f64[0];
    EACH_LANE {
        logarithms[i] *= args->y[i];
    }
    apply_exp(kfloat, logarithms, NULL, results);
    EACH_LANE {
        const double x = args->x[i];
        const double y = args->y[i];
        const double for_fractional_y = (x < 0) & is_finite(x) ? NAN_F64 : results[i];
        const double for_integer_y = is_odd(y) ? copysign(results[i], x) : results[i];
        const bool is_one = (y == 0) | (x == 1) | ((x == -1) & (fabs(y) == INFINITY_F64));
        results[i] = is_one ? 1 : round_to_integer(y) == y ? for_integer_y : for_fractional_y;
    }
}

static void compute_pow(const ReferenceArgs *args) {
    double *results = args->values_f64[0];
    double magnitudes[BLOCK_LANES];
    double logarithms[BLOCK_LANES];
    compute_log_magnitudes(args->x, magnitudes, logarithms);
    if (get_operand_type(args) != kdouble) {
        compute_narrow_pow(args, logarithms);
        return;
    }
    apply_pow(kdouble, args->x, args->y, results);
    /* Like SLEEF's exp, its pow overflows slightly too early. */
    EACH_LANE {
        results[i] = reject_near(logarithms[i] * args->y[i], LN_DBL_MAX, 1e-4, results[i]);
    }
}

static void compute_powr(const ReferenceArgs *args) {
    double *results = args->values_f64[0];
    compute_pow(args);
    EACH_LANE {
        const double x = args->x[i];
        const double y = args->y[i];
        const bool is_invalid =
            (x < 0) | isunordered(x, y) | ((y == 0) & !is_regular(x)) | ((x == 1) & !is_finite(y));
        results[i] = is_invalid ? NAN_F64 : x == 0 ? fabs(results[i]) : results[i];
    }
}

/* pow(|x|, 1/n), corrected for the rounding of 1/n. */
static void compute_rootn(const ReferenceArgs *args) {
    double *results = args->values_f64[0];
    double magnitudes[BLOCK_LANES];
    double logarithms[BLOCK_LANES];
    double inverses[BLOCK_LANES];
    compute_log_magnitudes(args->x, magnitudes, logarithms);
    EACH_LANE {
        inverses[i] = 1 / args->y[i];
    }
    apply_pow(kdouble, magnitudes, inverses, results);
    EACH_LANE {
        const double r = results[i];
        const double inverse_error = fma(-inverses[i], args->y[i], 1) * inverses[i];
        results[i] = is_regular(r) ? fma(r, inverse_error * logarithms[i], r) : r;
    }
    /* For n = 1 or -1 the result can be near overflow or underflow, where SLEEF's pow is
     * inaccurate. */
    EACH_LANE {
        const double trivial_root = args->y[i] > 0 ? magnitudes[i] : 1 / magnitudes[i];
        results[i] = fabs(args->y[i]) == 1 ? trivial_root : results[i];
    }
    EACH_LANE {
        const double x = args->x[i];
        const double n = args->y[i];
        const double even_root = (x < 0) | (n == 0) ? NAN_F64 : results[i];
        results[i] = is_odd(n) ? copysign(results[i], x) : even_root;
    }
}

enum { GAMMA_STEPS = 20, GAMMA_INACCURATE_BELOW = -168, GAMMA_ZERO_BELOW = -185 };

/* Computes gamma(x) from gamma_above = gamma(x + GAMMA_STEPS). The divisor is a double-double (high
 * + low), so it adds no error. */
static double apply_gamma_recurrence(double x, double gamma_above) {
    double high = 1;
    double low = 0;
    for (int step = 0; step < GAMMA_STEPS; step++) {
        const double product = high * (x + step);
        low = fma(low, x + step, fma(high, x + step, -product));
        high = product;
    }
    return fma(gamma_above * 0x1p200, -low / high, gamma_above * 0x1p200) / high * 0x1p-200;
}

/* SLEEF's tgamma loses accuracy below GAMMA_INACCURATE_BELOW, and the sign of its zero below
 * GAMMA_ZERO_BELOW. */
static void compute_tgamma(const ReferenceArgs *args) {
    double *results = args->values_f64[0];
    double shifted[BLOCK_LANES];
    EACH_LANE {
        shifted[i] = args->x[i] + (args->x[i] < GAMMA_INACCURATE_BELOW ? GAMMA_STEPS : -0.0);
    }
    apply_tgamma(get_operand_type(args), shifted, NULL, results);
    for (size_t i = 0; i < BLOCK_LANES; i++) {
        if (args->x[i] < GAMMA_INACCURATE_BELOW && args->x[i] >= GAMMA_ZERO_BELOW) {
            results[i] = apply_gamma_recurrence(args->x[i], results[i]);
        }
    }
    EACH_LANE {
        const double x = args->x[i];
        const double integer_part = round_down(x);
        const double underflowed = x == integer_part ? NAN_F64 : is_odd(integer_part) ? -0.0 : 0.0;
        results[i] =
            x < GAMMA_ZERO_BELOW ? underflowed : reject_near(x, 171.62437, 1e-4, results[i]);
    }
}

/* The sign of gamma is undefined at NaN and -infinity, so any sign is accepted there. */
static void compute_lgamma_r(const ReferenceArgs *args) {
    compute_lgamma(args);
    EACH_LANE {
        const double x = args->x[i];
        const double integer_part = round_down(x);
        const double sign = x > 0 ? 1 : x == integer_part ? 0 : is_odd(integer_part) ? -1 : 1;
        args->values_f64[1][i] = x > -INFINITY_F64 ? sign : args->actual_values[1][i];
    }
}

/* clang-format off */
DEFINE_REFERENCE(acos, .margin_ulps = 1)
DEFINE_REFERENCE(asin, .margin_ulps = 1)
DEFINE_REFERENCE(atan, .margin_ulps = 1)
DEFINE_REFERENCE(atan2, .margin_ulps = 1)
DEFINE_REFERENCE(acospi, .margin_ulps = 3)
DEFINE_REFERENCE(asinpi, .margin_ulps = 3)
DEFINE_REFERENCE(atanpi, .margin_ulps = 3)
DEFINE_REFERENCE(atan2pi, .margin_ulps = 3)
DEFINE_REFERENCE(cos, .margin_ulps = 1)
DEFINE_REFERENCE(sin, .margin_ulps = 1)
DEFINE_REFERENCE(tan, .margin_ulps = 1)
DEFINE_REFERENCE(sincos, .margin_ulps = 1)
DEFINE_REFERENCE(cospi, .margin_ulps = 1)
DEFINE_REFERENCE(sinpi, .margin_ulps = 1)
DEFINE_REFERENCE(tanpi, .margin_ulps = 3)
DEFINE_REFERENCE(acosh, .margin_ulps = 2)
DEFINE_REFERENCE(asinh, .margin_ulps = 2)
DEFINE_REFERENCE(atanh, .margin_ulps = 1)
DEFINE_REFERENCE(cosh, .margin_ulps = 1)
DEFINE_REFERENCE(sinh, .margin_ulps = 1)
DEFINE_REFERENCE(tanh, .margin_ulps = 1)
DEFINE_REFERENCE(exp, .margin_ulps = 1)
DEFINE_REFERENCE(exp2, .margin_ulps = 1)
DEFINE_REFERENCE(exp10, .margin_ulps = 1)
DEFINE_REFERENCE(expm1, .margin_ulps = 1)
DEFINE_REFERENCE(log, .margin_ulps = 1)
DEFINE_REFERENCE(log2, .margin_ulps = 1)
DEFINE_REFERENCE(log10, .margin_ulps = 1)
DEFINE_REFERENCE(log1p, .margin_ulps = 1)
DEFINE_REFERENCE(cbrt, .margin_ulps = 1)
DEFINE_REFERENCE(rsqrt, .margin_ulps = 0.51)
DEFINE_REFERENCE(hypot, .margin_ulps = 2)
DEFINE_REFERENCE(pow, .margin_ulps = 4)
DEFINE_REFERENCE(powr, .margin_ulps = 4)
DEFINE_REFERENCE(rootn, .margin_ulps = 4)
DEFINE_REFERENCE(erf, .margin_ulps = 4)
DEFINE_REFERENCE(erfc, .margin_ulps = 4)
DEFINE_REFERENCE(tgamma, .margin_ulps = 4)
DEFINE_REFERENCE(lgamma, .margin_ulps = 4)
DEFINE_REFERENCE(lgamma_r, .flags = READS_RESULTS, .margin_ulps = 4)
/* clang-format on */
