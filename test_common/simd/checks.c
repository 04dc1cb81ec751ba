/* Comparison of a block of results with its reference, and operations on lane masks. */
#include <float.h>

#include "test_common/simd/isa_common.h"

ALWAYS_INLINE uint64_t load_word(const void *plane, size_t index) {
    uint64_t word = 0;
    memcpy(&word, (const char *)plane + index * sizeof word, sizeof word);
    return word;
}

static bool planes_differ(Type type, const void *left, const void *right) {
    uint64_t difference = 0;
#define DIFFER(Unsigned, Signed)                                                                   \
    EACH_INDEX(BLOCK_LANES * sizeof(Unsigned) / sizeof difference) {                               \
        difference |= load_word(left, i) ^ load_word(right, i);                                    \
    }
    BY_SIZE(type, DIFFER)
    return difference != 0;
}

/* All the planes are read together, so that their cache misses overlap. */
static bool any_plane_differs(size_t bytes, const void *const planes[WIDTH_COUNT]) {
    uint64_t difference = 0;
    EACH_INDEX(bytes / sizeof difference) {
        const uint64_t first = load_word(planes[0], i);
        for (int w = 1; w < WIDTH_COUNT; w++) {
            difference |= first ^ load_word(planes[w], i);
        }
    }
    return difference != 0;
}

static bool compare_planes(Type type, const void *expected, const void *actual,
                           uint8_t *inconclusive_mask) {
    if (!planes_differ(type, expected, actual)) {
        return false;
    }
    const Bits max_non_nan =
        formats[type].is_float ? get_infinity_bits(type) : get_sign_bit(type) - 1;
    const Bits magnitude = get_sign_bit(type) - 1;
#define COMPARE(Unsigned, Signed)                                                                  \
    EACH_LANE {                                                                                    \
        const Unsigned a = ((const Unsigned *)expected)[i];                                        \
        const Unsigned b = ((const Unsigned *)actual)[i];                                          \
        const Signed smaller = MIN((Signed)(a & magnitude), (Signed)(b & magnitude));              \
        inconclusive_mask[i] = (a != b) & (smaller <= (Signed)max_non_nan);                        \
    }
    BY_SIZE(type, COMPARE)
    return true;
}

typedef enum BoundKind { BOUND_IN_ULPS, BOUND_VARYING, BOUND_COMPUTED } BoundKind;

static BoundKind get_bound_kind(const AccuracySpec *accuracy) {
    if (!has_varying_bound(accuracy)) {
        return BOUND_IN_ULPS;
    }
    return accuracy->tolerance.computed ? BOUND_COMPUTED : BOUND_VARYING;
}

static double get_half_ulps_per_binade(Type type) {
    return (double)get_smallest_normal_bits(type) / 2;
}

/* Inlined with constant arguments, so that each BoundKind gets its own loop. For BOUND_IN_ULPS the
 * scale omits the factor get_half_ulps_per_binade, which could overflow it. */
ALWAYS_INLINE void compute_error_scales_for(BoundKind bound, bool requires_special_cases,
                                            const Measurement *measurement) {
    const AccuracySpec *accuracy = measurement->accuracy;
    const Tolerance *tolerance = &accuracy->tolerance;
    const double absolute_from = tolerance->absolute > 0 ? tolerance->absolute_from : INFINITY_F64;
    const double absolute_to = tolerance->absolute_to;
    const double absolute = tolerance->absolute;
    const double ulps_per_unit = tolerance->ulps_per_unit;
    const double ulps = accuracy->ulps;
    const double first_binade = formats[measurement->type].smallest_normal;
    const double last_binade = get_binade(formats[measurement->type].largest);
    const double half_ulps_per_binade = get_half_ulps_per_binade(measurement->type);
    /* Just above a power of two, the exact result may lie in the binade below. */
    const double shrink = 1 - measurement->margin_ulps / half_ulps_per_binade;
    const double special_one = formats[accuracy->signature.operands[0]].is_float ? 1 : 0;
    const double *xs = measurement->x;
    const double *ys = measurement->y;
    const double *references = measurement->reference;
    const double *bounds = measurement->bounds;
    double *error_scales = measurement->error_scales;
    EACH_LANE {
        const double reference = references[i];
        const double binade = clamp(get_binade(reference * shrink), first_binade, last_binade);
        double scale = bits_to_double(EXPONENT_FIELD - double_to_bits(binade));
        if (bound == BOUND_COMPUTED) {
            scale = 1 / bounds[i];
        }
        if (bound == BOUND_VARYING) {
            const bool is_absolute = (xs[i] >= absolute_from) & (xs[i] <= absolute_to);
            const double extra_ulps = round_down(fabs(xs[i]) * ulps_per_unit);
            scale = (is_absolute ? 1 : scale * half_ulps_per_binade) /
                    (is_absolute ? absolute : ulps + extra_ulps);
        }
        if (requires_special_cases) {
            /* v * 0 is NaN if and only if v is not finite. */
            scale += reference * 0 * xs[i] * ys[i];
            const double x_distance = MIN(fabs(xs[i]), fabs(xs[i] - special_one));
            const double other_distance = MIN(fabs(ys[i]), fabs(reference));
            scale = MIN(x_distance, other_distance) > 0 ? scale : NAN_F64;
        }
        error_scales[i] = scale;
    }
}

static void compute_error_scales(const Measurement *measurement) {
    const AccuracySpec *accuracy = measurement->accuracy;
    if (get_bound_kind(accuracy) == BOUND_COMPUTED) {
        compute_error_scales_for(BOUND_COMPUTED, false, measurement);
    } else if (get_bound_kind(accuracy) == BOUND_VARYING) {
        compute_error_scales_for(BOUND_VARYING, false, measurement);
    } else if (accuracy->has_no_limit || has_flag(accuracy, IS_RELAXED)) {
        compute_error_scales_for(BOUND_IN_ULPS, false, measurement);
    } else {
        compute_error_scales_for(BOUND_IN_ULPS, true, measurement);
    }
}

static void compute_errors(const Measurement *measurement, double factor) {
    const double overflow = 2 * get_binade(formats[measurement->type].largest);
    const double *references = measurement->reference;
    const double *results = measurement->actual;
    const double *error_scales = measurement->error_scales;
    double *errors = measurement->errors;
    EACH_LANE {
        const double reference = references[i];
        const double actual = results[i];
        /* An infinite result counts as `overflow`, or as the reference if that is larger. */
        const double infinity_magnitude = MAX(overflow, fabs(reference));
        const double distance =
            (fabs(actual) > overflow ? copysign(infinity_magnitude, actual) : actual) - reference;
        const Bits expected_bits = double_to_bits(reference);
        const bool is_identical =
            ((expected_bits == double_to_bits(actual)) | (is_nan(reference) & is_nan(actual))) &
            (expected_bits != UNKNOWN_BITS);
        const double error = fabs(distance * error_scales[i] * factor);
        errors[i] = is_identical ? 0 : error;
    }
}

/* Compares bit patterns, so that a NaN is larger than any number. */
static double get_max_magnitude(const double *magnitudes) {
    int64_t largest = 0;
    EACH_LANE {
        largest = MAX(largest, (int64_t)double_to_bits(magnitudes[i]));
    }
    return bits_to_double((Bits)largest);
}

static bool measure_errors(const Measurement *measurement, uint8_t *inconclusive_mask,
                           double *largest) {
    const bool is_in_ulps = get_bound_kind(measurement->accuracy) == BOUND_IN_ULPS;
    const double limit = (is_in_ulps ? measurement->accuracy->ulps : 1) - measurement->margin_ulps;
    const double max_accepted = clamp(limit, 0, DBL_MAX);
    double *errors = measurement->errors;
    /* The scales of the other BoundKinds are rounded quotients; 1 + 2^-48 covers that error. */
    compute_errors(measurement,
                   is_in_ulps ? get_half_ulps_per_binade(measurement->type) : 1 + 0x1p-48);
    *largest = get_max_magnitude(errors);
    if (*largest <= max_accepted) {
        return false;
    }
    /* With an infinite limit, a NaN error is accepted too, unless the lane's scale is NaN. */
    const double exempt_scale = isinf(limit) ? 0 : INFINITY_F64;
    const double *error_scales = measurement->error_scales;
    EACH_LANE {
        const bool is_within = errors[i] <= max_accepted;
        inconclusive_mask[i] = !is_within & !(error_scales[i] > exempt_scale);
        errors[i] = is_within ? errors[i] : 0;
    }
    *largest = get_max_magnitude(errors);
    return true;
}

static void flush_subnormals(Type type, const void *plane, Bits and_mask, Bits or_mask, void *copy,
                             uint8_t *mask) {
    const Bits magnitude = get_sign_bit(type) - 1;
    const Bits last_subnormal = get_smallest_normal_bits(type) - 1;
#define FLUSH(Unsigned, Signed)                                                                    \
    EACH_LANE {                                                                                    \
        const Unsigned bits = ((const Unsigned *)plane)[i];                                        \
        const bool is_subnormal = (Unsigned)((bits & magnitude) - 1) < (Unsigned)last_subnormal;   \
        ((Unsigned *)copy)[i] = is_subnormal ? (Unsigned)((bits & and_mask) | or_mask) : bits;     \
        mask[i] |= is_subnormal;                                                                   \
    }
    BY_SIZE(type, FLUSH)
}

static void mark_outside_domain(Type type, const void *plane, const Domain *domain, uint8_t *mask) {
    const NumberFormat *format = &formats[type];
    const Bits magnitude = get_sign_bit(type) - 1;
    const Bits compared_mask = domain->by_magnitude ? magnitude : get_bit_mask(type);
    const Bits flip_always = format->is_signed ? 0 : get_sign_bit(type);
    const Bits flip_if_negative = format->is_float ? magnitude : 0;
    const Bits last_bounded = domain->has_specials ? get_infinity_bits(type) - 1 : magnitude;
    const Ordinal lowest = domain->lowest;
    const Ordinal highest = domain->highest;
#define MARK_OUTSIDE(Unsigned, Signed)                                                             \
    EACH_LANE {                                                                                    \
        const Signed bits =                                                                        \
            (Signed)((((const Unsigned *)plane)[i] & compared_mask) ^ flip_always);                \
        const Signed ordinal = (Signed)(bits < 0 ? bits ^ (Signed)flip_if_negative : bits);        \
        mask[i] |= ((ordinal < (Signed)lowest) | (ordinal > (Signed)highest)) &                    \
                   ((Signed)(bits & (Signed)magnitude) <= (Signed)last_bounded);                   \
    }
    BY_SIZE(type, MARK_OUTSIDE)
}

static unsigned subtract_mask(uint8_t *mask, const uint8_t *accepted) {
    uint16_t remaining = 0;
    EACH_LANE {
        mask[i] &= accepted[i] ^ 1;
        remaining += mask[i];
    }
    return remaining;
}

static void replace_lanes(Type type, Bits bits, const uint8_t *mask, size_t count, void *plane) {
#define REPLACE(Unsigned, Signed)                                                                  \
    EACH_INDEX(count) {                                                                            \
        const Unsigned original = ((Unsigned *)plane)[i];                                          \
        ((Unsigned *)plane)[i] =                                                                   \
            (Unsigned)(original ^ ((original ^ (Unsigned)bits) & (0 - (Unsigned)mask[i])));        \
    }
    BY_SIZE(type, REPLACE)
}

void WITH_ISA_SUFFIX(install_checks)(Simd *simd) {
    simd->compare_planes = compare_planes;
    simd->planes_differ = planes_differ;
    simd->any_plane_differs = any_plane_differs;
    simd->compute_error_scales = compute_error_scales;
    simd->measure_errors = measure_errors;
    simd->flush_subnormals = flush_subnormals;
    simd->replace_lanes = replace_lanes;
    simd->mark_outside_domain = mark_outside_domain;
    simd->subtract_mask = subtract_mask;
}
