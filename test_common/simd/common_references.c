/* Fast references for the common functions. */
#include "test_common/accuracy/builtin_limits.h"
#include "test_common/simd/isa_common.h"

POINTWISE(compute_step, y < x ? 0.0 : 1.0)

/* The constant is high + low, so that the product is rounded once. */
ALWAYS_INLINE double multiply_by_split_constant(double x, double high, double low) {
    return is_regular(x) ? fma(x, high, x * low) : x;
}

POINTWISE(compute_degrees,
          multiply_by_split_constant(x, 0x1.ca5dc1a63c1f8p+5, -0x1.1e7ab456405f9p-49))
POINTWISE(compute_radians,
          multiply_by_split_constant(x, 0x1.1df46a2529d39p-6, 0x1.5c1d8becdd291p-62))

ALWAYS_INLINE bool is_identical(double a, double b) {
    return double_to_bits(a) == double_to_bits(b);
}

static void compute_sign(const ReferenceArgs *args) {
    const bool accepts_negative_zero = has_leniency(args->accuracy, ACCEPT_INEXACT_ZERO);
    const double unflushed_below = has_leniency(args->accuracy, ACCEPT_UNFLUSHED_OPERAND)
                                       ? get_zero_threshold(args->accuracy)
                                       : 0;
    EACH_LANE {
        const double x = args->x[i];
        const double actual = args->actual_values[0][i];
        const double zero = copysign(0, accepts_negative_zero ? actual : 1);
        const bool returns_x = (x == 0) | ((fabs(x) < unflushed_below) & (actual == x));
        args->values_f64[0][i] = is_nan(x) ? zero : returns_x ? x : copysign(1, x);
    }
}

/* Missing operands repeat x. */
static void accept_tied_operands(const ReferenceArgs *args) {
    if (!has_leniency(args->accuracy, ACCEPT_TIED_OPERAND)) {
        return;
    }
    const double threshold = get_zero_threshold(args->accuracy);
    EACH_LANE {
        const double actual = args->actual_values[0][i];
        const double expected = args->values_f64[0][i];
        const bool is_operand = is_identical(actual, args->x[i]) |
                                is_identical(actual, args->y[i]) | is_identical(actual, args->z[i]);
        const bool is_tied = (fabs(actual) < threshold) & (fabs(expected) < threshold);
        args->values_f64[0][i] = is_operand & is_tied ? actual : expected;
    }
}

ALWAYS_INLINE void select_min_or_max(bool is_max, const ReferenceArgs *args) {
    const double threshold = get_zero_threshold(args->accuracy);
    EACH_LANE {
        const double x = args->x[i];
        const double y = args->y[i];
        const bool was_flushed =
            (fabs(x) < threshold) & (fabs(y) < threshold) & (args->actual_values[0][i] == x);
        args->values_f64[0][i] = (is_max ? x < y : y < x) & !was_flushed ? y : x;
    }
    accept_tied_operands(args);
}

static void compute_max(const ReferenceArgs *args) {
    select_min_or_max(true, args);
}

static void compute_min(const ReferenceArgs *args) {
    select_min_or_max(false, args);
}

/* If a and b are both zeros, returns the one that matches `actual`. */
ALWAYS_INLINE double select_operand(double a, double b, bool prefers_b, double actual) {
    return prefers_b | is_nan(a) | ((a == b) & is_identical(b, actual)) ? b : a;
}

static void compute_clamp(const ReferenceArgs *args) {
    EACH_LANE {
        const double actual = args->actual_values[0][i];
        const double lower_clamped =
            select_operand(args->x[i], args->y[i], args->y[i] > args->x[i], actual);
        args->values_f64[0][i] =
            select_operand(lower_clamped, args->z[i], args->z[i] < lower_clamped, actual);
    }
    accept_tied_operands(args);
}

/* Evaluates mix's defining expression in `Real`, and keeps the form that is closer to the result.
 */
#define EVALUATE_MIX(Real, multiply_add)                                                           \
    EACH_LANE {                                                                                    \
        const Real x = (Real)args->x[i];                                                           \
        const Real a = (Real)args->z[i];                                                           \
        const Real difference = (Real)args->y[i] - x;                                              \
        const double fused = multiply_add(difference, a, x);                                       \
        const double unfused = (Real)((Real)(difference * a) + x);                                 \
        const double actual = args->actual_values[0][i];                                           \
        args->values_f64[0][i] = fabs(actual - fused) < fabs(actual - unfused) ? fused : unfused;  \
    }

/* For half, the expression evaluated in double serves as the exact result. */
static void compute_mix(const ReferenceArgs *args) {
    const Type type = get_operand_type(args);
    if (type == kfloat) {
        const RoundingMode previous =
            set_round(get_default_rounding(type, args->accuracy->capabilities), type);
        EVALUATE_MIX(float, fmaf)
        set_round(previous, type);
    } else {
        EVALUATE_MIX(double, fma)
    }
    const double largest = formats[type].largest;
    const MixLimit limit = get_mix_limit(args->accuracy);
    EACH_LANE {
        const double x = args->x[i];
        const double y = args->y[i];
        const double actual = args->actual_values[0][i];
        const double magnitude = MAX(fabs(x), fabs(y));
        const bool overflows = !isunordered(x, y) & !(fabs(y - x) <= largest);
        args->values_f64[0][i] = overflows & !is_finite(actual) ? actual : args->values_f64[0][i];
        args->bounds[i] = compute_mix_bound(limit, is_finite(magnitude) ? magnitude : 0);
    }
}

/* The overflow test is exact: where it can be true, the subtraction from `largest` is exact. */
ALWAYS_INLINE bool has_defined_smoothstep(double edge0, double edge1, double x, double largest,
                                          double zero_threshold) {
    const bool overflows = MIN(-edge0, edge1) > largest - MAX(-edge0, edge1);
    return is_finite(edge0) & is_finite(edge1) & !is_nan(x) & !overflows &
           (edge1 - edge0 >= zero_threshold);
}

static void compute_smoothstep_is_undefined(const ReferenceArgs *args) {
    const Type type = get_operand_type(args);
    const double largest = formats[type].largest;
    const double threshold = get_zero_threshold(args->accuracy);
    uint8_t *mask = args->expected[0];
    double operands[MAX_OPERANDS][BLOCK_LANES];
    for (int k = 0; k < MAX_OPERANDS; k++) {
        WITH_ISA_SUFFIX(widen)(type, args->operands[k], operands[k]);
    }
    EACH_LANE {
        mask[i] |= !has_defined_smoothstep(operands[0][i], operands[1][i], operands[2][i], largest,
                                           threshold);
    }
}

static void compute_smoothstep(const ReferenceArgs *args) {
    const double largest = formats[get_operand_type(args)].largest;
    const double threshold = get_zero_threshold(args->accuracy);
    const double interior_limit = get_smoothstep_interior_limit(args->accuracy);
    const double clamped_limit = get_smoothstep_clamped_limit(args->accuracy);
    EACH_LANE {
        const double edge0 = args->x[i];
        const double edge1 = args->y[i];
        const double x = args->z[i];
        const double actual = args->actual_values[0][i];
        const bool was_flushed = (x - edge0 < threshold) & (actual == 0);
        const double t = was_flushed ? 0 : clamp((x - edge0) / (edge1 - edge0), 0, 1);
        args->values_f64[0][i] = has_defined_smoothstep(edge0, edge1, x, largest, threshold)
                                     ? t * t * (3 - 2 * t)
                                     : actual;
        args->bounds[i] = (edge0 < x) & (x < edge1) ? interior_limit : clamped_limit;
    }
}

/* clang-format off */
DEFINE_REFERENCE(max, .flags = READS_RESULTS)
DEFINE_REFERENCE(min, .flags = READS_RESULTS)
DEFINE_REFERENCE(step, .margin_ulps = 0)
DEFINE_REFERENCE(degrees, .margin_ulps = 1)
DEFINE_REFERENCE(radians, .margin_ulps = 1)
DEFINE_REFERENCE(sign, .flags = READS_RESULTS)
DEFINE_REFERENCE(clamp, .flags = READS_RESULTS)
DEFINE_REFERENCE(mix, .flags = READS_RESULTS, .margin_ulps = NARROW_MARGIN)
DEFINE_REFERENCE(smoothstep, .flags = READS_RESULTS, .margin_ulps = NARROW_MARGIN)
DEFINE_REFERENCE(smoothstep_is_undefined, .flags = WRITES_BITS)
/* clang-format on */
