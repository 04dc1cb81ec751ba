/* Correctly rounded fast references: each returns a double that rounds to the correct result. For
 * +, -, *, / and sqrt of half and float, double has enough precision for the double rounding to be
 * harmless. */
#include "test_common/simd/isa_common.h"

POINTWISE(compute_add, x + y)
POINTWISE(compute_subtract, x - y)
POINTWISE(compute_multiply, (x * y))
POINTWISE(compute_divide, x / y)
POINTWISE(compute_reciprocal, 1 / x)
POINTWISE(compute_sqrt, sqrt(x))
POINTWISE(compute_negation, -x)
POINTWISE(compute_fabs, fabs(x))
POINTWISE(compute_copysign, copysign(x, y))
POINTWISE(compute_fdim, x <= y ? 0 : x - y)
POINTWISE(compute_floor, round_down(x))
POINTWISE(compute_ceil, -round_down(-x))
POINTWISE(compute_trunc, copysign(round_down(fabs(x)), x))
POINTWISE(compute_rint, round_to_integer(x))
POINTWISE(compute_round,
          copysign(round_down(fabs(x)) + (fabs(x) - round_down(fabs(x)) >= 0.5 ? 1 : 0), x))

#define PREDICATE(name, condition) POINTWISE(name, (condition) ? -1.0 : 0.0)
PREDICATE(compute_isequal, x == y)
PREDICATE(compute_isnotequal, x != y)
PREDICATE(compute_isgreater, x > y)
PREDICATE(compute_isgreaterequal, x >= y)
PREDICATE(compute_isless, x < y)
PREDICATE(compute_islessequal, x <= y)
PREDICATE(compute_islessgreater, (x < y) | (x > y))
PREDICATE(compute_isordered, !isunordered(x, y))
PREDICATE(compute_isunordered, isunordered(x, y))
PREDICATE(compute_isfinite, is_finite(x))
PREDICATE(compute_isinf, fabs(x) == INFINITY_F64)
PREDICATE(compute_isnan, is_nan(x))
PREDICATE(compute_isnormal, is_finite(x) & (fabs(x) >= format.smallest_normal))
PREDICATE(compute_signbit, copysign(1, x) < 0)
PREDICATE(compute_not, x == 0)

/* For half, a double sum is inexact only where the product is too small to bring it near a tie. */
POINTWISE(compute_fma_f64, fma(x, y, z))
POINTWISE(compute_fma_f32, (double)fmaf((float)x, (float)y, (float)z))

static void compute_fma(const ReferenceArgs *args) {
    (get_operand_type(args) == kfloat ? compute_fma_f32 : compute_fma_f64)(args);
}

static void round_to_type(Type type, double *values_f64) {
    uint64_t plane[BLOCK_LANES];
    WITH_ISA_SUFFIX(narrow)(type, values_f64, plane);
    WITH_ISA_SUFFIX(widen)(type, plane, values_f64);
}

static void compute_multiply_add(const ReferenceArgs *args, bool may_fuse) {
    const Type type = get_operand_type(args);
    const unsigned variant = args->accuracy->signature.variant;
    const double product_sign = variant & NEGATED_PRODUCT ? -1 : 1;
    const double addend_sign = variant & NEGATED_ADDEND ? -1 : 1;
    const double sum_sign = variant & NEGATED_SUM ? -1 : 1;
    const double *actual = args->actual_values[0];
    double *sums = args->values_f64[0];
    double factors[BLOCK_LANES];
    double addends[BLOCK_LANES];
    double fused[BLOCK_LANES];
    EACH_LANE {
        factors[i] = product_sign * args->x[i];
        addends[i] = addend_sign * args->z[i];
        sums[i] = factors[i] * args->y[i];
    }
    round_to_type(type, sums);
    EACH_LANE {
        sums[i] = sum_sign * (sums[i] + addends[i]);
    }
    if (may_fuse) {
        compute_fma(&(ReferenceArgs){.accuracy = args->accuracy,
                                     .x = factors,
                                     .y = args->y,
                                     .z = addends,
                                     .values_f64 = {fused}});
        round_to_type(type, fused);
        EACH_LANE {
            const double fused_sum = sum_sign * fused[i];
            sums[i] = double_to_bits(fused_sum) == double_to_bits(actual[i]) ? fused_sum : sums[i];
        }
    }
}

static void compute_unfused(const ReferenceArgs *args) {
    compute_multiply_add(args, false);
}

static void compute_mad(const ReferenceArgs *args) {
    compute_multiply_add(args, true);
}

/* If both operands are zeros, either is accepted. A signaling NaN operand may give NaN. */
ALWAYS_INLINE void select_min_or_max(const ReferenceArgs *args, double direction,
                                     bool by_magnitude) {
    const Type type = get_operand_type(args);
    const double *actual = args->actual_values[0];
    double *chosen = args->values_f64[0];
    int64_t unexpected_nan_count = 0;
    EACH_LANE {
        const double x = args->x[i];
        const double y = args->y[i];
        const bool use_magnitude = by_magnitude & (fabs(x) != fabs(y));
        const double left = direction * (use_magnitude ? fabs(x) : x);
        const double right = direction * (use_magnitude ? fabs(y) : y);
        const bool tie_to_y = (x == y) & (double_to_bits(actual[i]) == double_to_bits(y));
        chosen[i] = (right > left) | is_nan(x) | tie_to_y ? y : x;
        unexpected_nan_count += is_nan(actual[i]) & !is_nan(chosen[i]);
    }
    for (size_t i = 0;
         unexpected_nan_count && !args->accuracy->ignores_signaling_nan && i < BLOCK_LANES; i++) {
        if (is_nan(actual[i]) && (is_signaling_nan(type, load_bits(type, args->operands[0], i)) ||
                                  is_signaling_nan(type, load_bits(type, args->operands[1], i)))) {
            chosen[i] = NAN_F64;
        }
    }
}

static void compute_fmax(const ReferenceArgs *args) {
    select_min_or_max(args, 1, false);
}

static void compute_fmin(const ReferenceArgs *args) {
    select_min_or_max(args, -1, false);
}

static void compute_maxmag(const ReferenceArgs *args) {
    select_min_or_max(args, 1, true);
}

static void compute_minmag(const ReferenceArgs *args) {
    select_min_or_max(args, -1, true);
}

/* A finite, nonzero x equals get_significand(x) * 2^get_exponent(x). */
ALWAYS_INLINE double normalize_subnormal(double x) {
    return fabs(x) < 0x1p-1022 ? x * 0x1p64 : x;
}

ALWAYS_INLINE double get_significand(double x) {
    return bits_to_double((double_to_bits(normalize_subnormal(x)) & ~EXPONENT_FIELD) |
                          double_to_bits(1));
}

ALWAYS_INLINE double get_exponent(double x) {
    const Bits field = double_to_bits(fabs(normalize_subnormal(x))) >> 52;
    const double biased = bits_to_double(field | double_to_bits(0x1p52)) - 0x1p52;
    return biased - (fabs(x) < 0x1p-1022 ? 1023 + 64 : 1023);
}

ALWAYS_INLINE double get_power_of_two(double exponent) {
    return bits_to_double(double_to_bits(exponent + (0x1p52 + 1023)) << 52);
}

/* The first product is exact, so only the second rounds. */
ALWAYS_INLINE double scale_by_power_of_two(double x, double shift) {
    const double exponent = clamp(get_exponent(x) + shift, -1200, 1200);
    const double first = round_to_integer(exponent * 0.5);
    return get_significand(x) * get_power_of_two(first) * get_power_of_two(exponent - first);
}

POINTWISE(compute_ldexp, is_regular(x) ? scale_by_power_of_two(x, y) : x)
POINTWISE(compute_logb, is_regular(x) ? get_exponent(x) : x == 0 ? -INFINITY_F64 : fabs(x))

static void compute_ilogb(const ReferenceArgs *args) {
    const double ilogb_of_zero = args->accuracy->capabilities->ilogb_of_zero;
    const double ilogb_of_nan = args->accuracy->capabilities->ilogb_of_nan;
    double *results = args->values_f64[0];
    compute_logb(args);
    EACH_LANE {
        results[i] = results[i] == -INFINITY_F64 ? ilogb_of_zero
                     : is_nan(results[i])        ? ilogb_of_nan
                                                 : results[i];
    }
}

static void compute_frexp(const ReferenceArgs *args) {
    EACH_LANE {
        const double x = args->x[i];
        args->values_f64[0][i] = is_regular(x) ? get_significand(x) * 0.5 : x;
        args->values_f64[1][i] = is_regular(x) ? get_exponent(x) + 1 : 0;
    }
}

static void compute_modf(const ReferenceArgs *args) {
    EACH_LANE {
        const double x = args->x[i];
        const double integer_part = copysign(round_down(fabs(x)), x);
        args->values_f64[0][i] = copysign(fabs(x) == INFINITY_F64 ? 0 : x - integer_part, x);
        args->values_f64[1][i] = integer_part;
    }
}

static void compute_fract(const ReferenceArgs *args) {
    const double below_one = 1 - ldexp(1, -formats[get_operand_type(args)].precision);
    EACH_LANE {
        const double x = args->x[i];
        const double integer_part = round_down(x);
        const bool keeps_sign = (x == 0) | (fabs(x) == INFINITY_F64);
        args->values_f64[0][i] =
            keeps_sign ? copysign(0, x) : clamp(x - integer_part, 0, below_one);
        args->values_f64[1][i] = integer_part;
    }
}

static void compute_nextafter(const ReferenceArgs *args) {
    const NumberFormat format = formats[get_operand_type(args)];
    const double epsilon = ldexp(1, 1 - format.precision);
    const bool may_skip_subnormals = args->accuracy->result_may_flush[0];
    EACH_LANE {
        const double x = args->x[i];
        const double y = args->y[i];
        const double magnitude = fabs(x);
        const bool is_toward_zero = (x != 0) & ((y < x) == (x > 0));
        const double binade =
            get_binade(bits_to_double(double_to_bits(magnitude) - is_toward_zero));
        const double ulp = MAX(binade, format.smallest_normal) * epsilon;
        const double smaller = magnitude == INFINITY_F64 ? format.largest : magnitude - ulp;
        const double next = copysign(is_toward_zero ? smaller : magnitude + ulp, x == 0 ? y : x);
        const double first_normal = copysign(format.smallest_normal, y);
        const bool skipped_subnormals =
            may_skip_subnormals & (x == 0) & (args->actual_values[0][i] == first_normal);
        args->values_f64[0][i] = isunordered(x, y)    ? x + y
                                 : x == y             ? y
                                 : skipped_subnormals ? first_normal
                                                      : next;
    }
}

/* Replaces each dividend with its exact remainder, removing up to 49 quotient bits per iteration.
 */
static void reduce_modulo(double *dividends, const double *divisors) {
    enum { GROUP_LANES = 32 };
    for (size_t start = 0; start < BLOCK_LANES; start += GROUP_LANES) {
        for (int64_t unfinished_count = 1; unfinished_count;) {
            unfinished_count = 0;
            EACH_INDEX(GROUP_LANES) {
                const double x = dividends[start + i];
                const double y = divisors[start + i];
                const double multiple = get_significand(y) * (get_binade(x) * 0x1p-49);
                const double step = MAX(multiple, y);
                const double residue = fma(-round_to_integer(x / step), step, x);
                dividends[start + i] = x < y ? x : residue < 0 ? residue + step : residue;
                unfinished_count += dividends[start + i] >= y;
            }
        }
    }
}

/* Computes |x| modulo |y| and the quotient's seven low bits, or NaN and 0 where they are undefined.
 */
static void divide_with_remainder(const ReferenceArgs *args, double *remainders,
                                  double *quotients) {
    double moduli[BLOCK_LANES];
    EACH_LANE {
        const bool is_defined = is_finite(args->x[i]) & (fabs(args->y[i]) > 0);
        remainders[i] = is_defined ? fabs(args->x[i]) : NAN_F64;
        moduli[i] = 128 * fabs(args->y[i]);
    }
    reduce_modulo(remainders, moduli);
    EACH_LANE {
        const double y = fabs(args->y[i]);
        const double nearest_quotient = round_to_integer(remainders[i] / y);
        const double residue = fma(-nearest_quotient, y, remainders[i]);
        const bool divides = remainders[i] >= y;
        quotients[i] = divides ? nearest_quotient - (residue < 0 ? 1 : 0) : 0;
        remainders[i] = divides ? residue + (residue < 0 ? y : 0) : remainders[i];
    }
}

static void compute_fmod(const ReferenceArgs *args) {
    double *remainders = args->values_f64[0];
    divide_with_remainder(args, remainders, args->values_f64[1]);
    EACH_LANE {
        remainders[i] = copysign(remainders[i], args->x[i]);
    }
}

static void compute_remainder(const ReferenceArgs *args) {
    double *remainders = args->values_f64[0];
    double *quotients = args->values_f64[1];
    divide_with_remainder(args, remainders, quotients);
    EACH_LANE {
        const double y = fabs(args->y[i]);
        const double twice = 2 * remainders[i];
        const bool rounds_up = (twice > y) | ((twice == y) & is_odd(quotients[i]));
        remainders[i] = (rounds_up ? remainders[i] - y : remainders[i]) * copysign(1, args->x[i]);
        quotients[i] += rounds_up ? 1 : 0;
    }
}

/* Any quotient with the correct sign and seven low bits is accepted. */
static void compute_remquo(const ReferenceArgs *args) {
    double *quotients = args->values_f64[1];
    compute_remainder(args);
    EACH_LANE {
        const double actual = args->actual_values[1][i];
        const double sign = copysign(1, args->x[i]) * copysign(1, args->y[i]);
        const double excess = (actual * sign - quotients[i]) / 128;
        const bool is_allowed = (actual * sign >= 0) & (excess == round_to_integer(excess)) &
                                !is_nan(args->values_f64[0][i]);
        quotients[i] = is_allowed ? actual : sign * quotients[i];
    }
}

/* Accepts any quiet NaN. For any other result it expects the complement, which never matches. */
static void compute_nan(const ReferenceArgs *args) {
    const Type type = args->accuracy->signature.results[0];
    const Bits quiet = get_quiet_nan_bits(type);
    const void *actual = args->actual[0];
    void *expected = args->expected[0];
#define KEEP_IF_QUIET(Unsigned, Signed)                                                            \
    EACH_LANE {                                                                                    \
        const Unsigned bits = ((const Unsigned *)actual)[i];                                       \
        ((Unsigned *)expected)[i] = (bits & quiet) == quiet ? bits : (Unsigned)~bits;              \
    }
    BY_SIZE(type, KEEP_IF_QUIET)
}

/* clang-format off */
DEFINE_REFERENCE(add, .flags = IS_SINGLE_OPERATION, .margin_ulps = 0.5)
DEFINE_REFERENCE(subtract, .flags = IS_SINGLE_OPERATION, .margin_ulps = 0.5)
DEFINE_REFERENCE(multiply, .flags = IS_SINGLE_OPERATION, .margin_ulps = 0.5)
DEFINE_REFERENCE(divide, .flags = IS_SINGLE_OPERATION, .margin_ulps = 0.5)
DEFINE_REFERENCE(reciprocal, .flags = IS_SINGLE_OPERATION, .margin_ulps = 0.5)
DEFINE_REFERENCE(sqrt, .flags = IS_SINGLE_OPERATION, .margin_ulps = 0.5)
DEFINE_REFERENCE(fma, .flags = IS_SINGLE_OPERATION, .margin_ulps = 0.5)
DEFINE_REFERENCE(unfused, .margin_ulps = 0)
DEFINE_REFERENCE(mad, .flags = READS_RESULTS)
DEFINE_REFERENCE(negation, .margin_ulps = 0)
DEFINE_REFERENCE(fabs, .margin_ulps = 0)
DEFINE_REFERENCE(copysign, .margin_ulps = 0)
DEFINE_REFERENCE(fdim, .margin_ulps = 0)
DEFINE_REFERENCE(floor, .margin_ulps = 0)
DEFINE_REFERENCE(ceil, .margin_ulps = 0)
DEFINE_REFERENCE(trunc, .margin_ulps = 0)
DEFINE_REFERENCE(rint, .margin_ulps = 0)
DEFINE_REFERENCE(round, .margin_ulps = 0)
DEFINE_REFERENCE(fmax, .flags = READS_RESULTS)
DEFINE_REFERENCE(fmin, .flags = READS_RESULTS)
DEFINE_REFERENCE(maxmag, .flags = READS_RESULTS)
DEFINE_REFERENCE(minmag, .flags = READS_RESULTS)
DEFINE_REFERENCE(ldexp, .margin_ulps = 0)
DEFINE_REFERENCE(logb, .margin_ulps = 0)
DEFINE_REFERENCE(ilogb, .margin_ulps = 0)
DEFINE_REFERENCE(frexp, .margin_ulps = 0)
DEFINE_REFERENCE(modf, .margin_ulps = 0)
DEFINE_REFERENCE(fract, .margin_ulps = 0)
DEFINE_REFERENCE(nextafter, .flags = READS_RESULTS)
DEFINE_REFERENCE(fmod, .margin_ulps = 0)
DEFINE_REFERENCE(remainder, .margin_ulps = 0)
DEFINE_REFERENCE(remquo, .flags = READS_RESULTS)
DEFINE_REFERENCE(nan, .flags = WRITES_BITS | READS_RESULTS)
DEFINE_REFERENCE(isequal, .margin_ulps = 0)
DEFINE_REFERENCE(isnotequal, .margin_ulps = 0)
DEFINE_REFERENCE(isgreater, .margin_ulps = 0)
DEFINE_REFERENCE(isgreaterequal, .margin_ulps = 0)
DEFINE_REFERENCE(isless, .margin_ulps = 0)
DEFINE_REFERENCE(islessequal, .margin_ulps = 0)
DEFINE_REFERENCE(islessgreater, .margin_ulps = 0)
DEFINE_REFERENCE(isordered, .margin_ulps = 0)
DEFINE_REFERENCE(isunordered, .margin_ulps = 0)
DEFINE_REFERENCE(isfinite, .margin_ulps = 0)
DEFINE_REFERENCE(isinf, .margin_ulps = 0)
DEFINE_REFERENCE(isnan, .margin_ulps = 0)
DEFINE_REFERENCE(isnormal, .margin_ulps = 0)
DEFINE_REFERENCE(signbit, .margin_ulps = 0)
DEFINE_REFERENCE(not, .margin_ulps = 0)
/* clang-format on */
