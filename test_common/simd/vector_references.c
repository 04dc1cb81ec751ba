/* Fast references for the built-ins whose result depends on several lanes of a vector. */
#include "test_common/accuracy/builtin_limits.h"
#include "test_common/simd/isa_common.h"

static size_t get_vector_lanes(const ReferenceArgs *args) {
    return (size_t)args->accuracy->signature.vector_lanes;
}

static size_t get_vector_width(const ReferenceArgs *args) {
    return (size_t)get_first_width(args->accuracy->signature.widths);
}

/* Defines a function that reduces each vector with `combine`, an expression of a and b, and stores
 * the result in all its lanes. The padding lane of a 3-component vector counts as 0. */
#define DEFINE_REDUCTION(name, combine)                                                            \
    static void name(const ReferenceArgs *args, double *values) {                                  \
        const size_t count = get_vector_lanes(args);                                               \
        const bool is_padded = get_vector_width(args) == 3;                                        \
        for (size_t i = 0; count > 1 && i < BLOCK_LANES; i += 2) {                                 \
            const double a = values[i];                                                            \
            const double b = is_padded && i % 4 ? 0 : values[i + 1];                               \
            values[i] = values[i + 1] = (combine);                                                 \
        }                                                                                          \
        for (size_t i = 0; count > 2 && i < BLOCK_LANES; i += 4) {                                 \
            const double a = values[i];                                                            \
            const double b = values[i + 2];                                                        \
            values[i] = values[i + 1] = values[i + 2] = values[i + 3] = (combine);                 \
        }                                                                                          \
    }
DEFINE_REDUCTION(reduce_sum, a + b)
DEFINE_REDUCTION(reduce_max, a < b ? b : a)

ALWAYS_INLINE double get_finite_magnitude(double x) {
    return is_finite(x) ? fabs(x) : 0;
}

/* Sets `magnitudes` to the larger finite operand of each lane. */
static void compute_magnitudes(const ReferenceArgs *args, double *magnitudes) {
    EACH_LANE {
        magnitudes[i] = MAX(get_finite_magnitude(args->x[i]), get_finite_magnitude(args->y[i]));
    }
}

/* On entry, args->bounds holds the largest operand magnitude of each lane's products. */
static void set_product_bounds(const ReferenceArgs *args, double product_count) {
    const Type type = get_operand_type(args);
    const double rounding_count = 2 * product_count - 1;
    const double scale = rounding_count * (type == khalf ? 0x1p-10 : 0x1p-23);
    const double underflow_error =
        formats[type].smallest_normal * (args->accuracy->result_may_flush[0]
                                             ? rounding_count
                                             : product_count * get_epsilon(type) / 2);
    const double largest = formats[kdouble].largest;
    double *bounds = args->bounds;
    EACH_LANE {
        /* In double's subnormal range, the reference's own products already lose underflow_error.
         */
        const double bound =
            bounds[i] * scale * bounds[i] + (type == kdouble ? 0 : underflow_error);
        bounds[i] = type == kdouble && bound < 0x1p-1050 ? 0x1p-1074 : MIN(bound, largest);
    }
}

/* If a partial sum overflows, the result may be that infinity, or NaN if both partial sums do. */
static void sum_products(const ReferenceArgs *args, const double *positive_sums,
                         const double *negative_sums) {
    const double largest = formats[get_operand_type(args)].largest;
    EACH_LANE {
        const double actual = args->actual_values[0][i];
        const double sum = positive_sums[i] - negative_sums[i];
        const bool overflows_up = positive_sums[i] > largest;
        const bool overflows_down = negative_sums[i] > largest;
        const bool matches_formula =
            is_finite(sum) &
            (is_nan(actual)           ? overflows_up & overflows_down
             : actual == INFINITY_F64 ? overflows_up
                                      : (actual == -INFINITY_F64) & overflows_down);
        args->values_f64[0][i] = matches_formula ? actual : sum;
    }
}

ALWAYS_INLINE double get_positive_part(double x) {
    return x < 0 ? 0 : x;
}

static void compute_dot(const ReferenceArgs *args) {
    double positive_sums[BLOCK_LANES];
    double negative_sums[BLOCK_LANES];
    EACH_LANE {
        positive_sums[i] = get_positive_part(args->x[i] * args->y[i]);
        negative_sums[i] = get_positive_part(-args->x[i] * args->y[i]);
    }
    reduce_sum(args, positive_sums);
    reduce_sum(args, negative_sums);
    sum_products(args, positive_sums, negative_sums);
    compute_magnitudes(args, args->bounds);
    reduce_max(args, args->bounds);
    set_product_bounds(args, (double)get_vector_width(args));
}

static void compute_cross(const ReferenceArgs *args) {
    double positive_sums[BLOCK_LANES] = {0};
    double negative_sums[BLOCK_LANES] = {0};
    double magnitudes[BLOCK_LANES];
    compute_magnitudes(args, magnitudes);
    if (has_leniency(args->accuracy, ACCEPT_MAX_OF_ALL_LANES)) {
        reduce_max(args, magnitudes);
    }
    for (size_t start = 0; start < BLOCK_LANES; start += 4) {
        const double *x = args->x + start;
        const double *y = args->y + start;
        for (size_t lane = 0; lane < 3; lane++) {
            const double first = x[(lane + 1) % 3] * y[(lane + 2) % 3];
            const double second = x[(lane + 2) % 3] * y[(lane + 1) % 3];
            positive_sums[start + lane] = get_positive_part(first) + get_positive_part(-second);
            negative_sums[start + lane] = get_positive_part(-first) + get_positive_part(second);
            args->bounds[start + lane] =
                MAX(magnitudes[start + (lane + 1) % 3], magnitudes[start + (lane + 2) % 3]);
        }
        args->bounds[start + 3] = 0;
    }
    sum_products(args, positive_sums, negative_sums);
    set_product_bounds(args, 2);
    for (size_t i = 3; i < BLOCK_LANES; i += 4) {
        args->bounds[i] = 0x1p-1074;
    }
}

/* Stores the scaled lengths in args->values_f64[0]. Scaling by a power of two prevents overflow and
 * underflow of the squares. */
static void compute_scaled_lengths(const ReferenceArgs *args, const double *components,
                                   double *scales) {
    double *lengths = args->values_f64[0];
    EACH_LANE {
        scales[i] = get_finite_magnitude(components[i]);
    }
    reduce_max(args, scales);
    EACH_LANE {
        scales[i] = scales[i] > 0x1p400 ? 0x1p-600 : scales[i] < 0x1p-400 ? 0x1p600 : 1;
        lengths[i] = components[i] * scales[i] * (components[i] * scales[i]);
    }
    reduce_sum(args, lengths);
    EACH_LANE {
        lengths[i] = sqrt(lengths[i]);
    }
}

static void compute_lengths(const ReferenceArgs *args, const double *components) {
    double scales[BLOCK_LANES];
    compute_scaled_lengths(args, components, scales);
    EACH_LANE {
        args->values_f64[0][i] /= scales[i];
    }
}

static void compute_length(const ReferenceArgs *args) {
    compute_lengths(args, args->x);
}

static void compute_distance(const ReferenceArgs *args) {
    double differences[BLOCK_LANES];
    EACH_LANE {
        differences[i] = args->x[i] - args->y[i];
    }
    compute_lengths(args, differences);
}

/* In the fast_ functions' defining formula, the sum of squares may overflow or be flushed to zero.
 */
static void accept_formula_range_errors(const ReferenceArgs *args) {
    EACH_LANE {
        const double exact = args->values_f64[0][i];
        const double actual = args->actual_values[0][i];
        const bool matches_formula =
            actual == 0 ? exact < 0x1p-63 : (actual == INFINITY_F64) & (exact >= 0x1p64);
        args->values_f64[0][i] = matches_formula ? fabs(actual) : exact;
    }
}

static void compute_fast_length(const ReferenceArgs *args) {
    compute_length(args);
    accept_formula_range_errors(args);
}

static void compute_fast_distance(const ReferenceArgs *args) {
    compute_distance(args);
    accept_formula_range_errors(args);
}

ALWAYS_INLINE void normalize_vectors(bool is_fast, const ReferenceArgs *args) {
    double scales[BLOCK_LANES];
    compute_scaled_lengths(args, args->x, scales);
    const bool accepts_nan = has_leniency(args->accuracy, ACCEPT_ANYTHING_FOR_NAN);
    const bool accepts_underflow = has_leniency(args->accuracy, ACCEPT_UNDERFLOWED_SQUARES);
    EACH_LANE {
        const double x = args->x[i];
        const double length = args->values_f64[0][i];
        const double actual = args->actual_values[0][i];
        /* If the vector was scaled down, divide first, or a tiny component would underflow. */
        const double component = scales[i] < 1 ? x / length * scales[i] : x * scales[i] / length;
        const double unit = length == 0 ? x : length == INFINITY_F64 ? UNKNOWN : component;
        const bool matches_underflow = accepts_underflow & (length > 0) &
                                       (((x == 0) & is_nan(actual)) | (x * actual == INFINITY_F64) |
                                        (fabs(actual / unit - 1.5) < 0.9));
        const bool is_unspecified = (length >= 0x1p64) | (accepts_nan & is_nan(length)) |
                                    ((length < 0x1.ffp-64) & ((actual == x) | matches_underflow));
        args->values_f64[0][i] = is_fast & is_unspecified ? actual : unit;
    }
}

static void compute_normalize(const ReferenceArgs *args) {
    normalize_vectors(false, args);
}

static void compute_fast_normalize(const ReferenceArgs *args) {
    normalize_vectors(true, args);
}

static void count_top_bits(const ReferenceArgs *args, size_t required_count) {
    const size_t count = get_vector_lanes(args);
    const size_t width = get_vector_width(args);
    int32_t *results = args->expected[0];
    memset(results, 0, BLOCK_LANES * sizeof(int32_t));
#define COUNT_TOP_BITS(Unsigned, Signed)                                                           \
    for (size_t start = 0; start < BLOCK_LANES; start += count) {                                  \
        size_t set_count = 0;                                                                      \
        for (size_t lane = 0; lane < width; lane++) {                                              \
            set_count += ((const Signed *)args->operands[0])[start + lane] < 0;                    \
        }                                                                                          \
        results[start] = set_count >= required_count;                                              \
    }
    BY_SIZE(get_operand_type(args), COUNT_TOP_BITS)
}

static void compute_any(const ReferenceArgs *args) {
    count_top_bits(args, 1);
}

static void compute_all(const ReferenceArgs *args) {
    count_top_bits(args, get_vector_width(args));
}

static void compute_shuffle(const ReferenceArgs *args) {
    const Signature *signature = &args->accuracy->signature;
    const int sources = signature->operand_count - 1;
    const size_t width = signature->variant;
    const size_t vector_start_mask = ~(get_vector_lanes(args) - 1);
    const void *first = args->operands[0];
    const void *second = args->operands[sources - 1];
    const void *masks = args->operands[sources];
#define SHUFFLE(Unsigned, Signed)                                                                  \
    for (size_t i = 0; i < BLOCK_LANES; i++) {                                                     \
        const Unsigned mask = ((const Unsigned *)masks)[i];                                        \
        const size_t lane = (size_t)(width == 3 ? mask % 3 : mask & (width - 1));                  \
        ((Unsigned *)args->expected[0])[i] =                                                       \
            ((const Unsigned *)(mask & width ? second : first))[(i & vector_start_mask) + lane];   \
    }
    BY_SIZE(get_operand_type(args), SHUFFLE)
}

/* clang-format off */
DEFINE_REFERENCE(dot, .flags = READS_RESULTS, .margin_ulps = NARROW_MARGIN)
DEFINE_REFERENCE(cross, .flags = READS_RESULTS, .margin_ulps = NARROW_MARGIN)
DEFINE_REFERENCE(length, .margin_ulps = 2.5)
DEFINE_REFERENCE(distance, .margin_ulps = 3.5)
DEFINE_REFERENCE(normalize, .flags = READS_RESULTS, .margin_ulps = 3.5)
DEFINE_REFERENCE(fast_length, .flags = READS_RESULTS)
DEFINE_REFERENCE(fast_distance, .flags = READS_RESULTS)
DEFINE_REFERENCE(fast_normalize, .flags = READS_RESULTS)
DEFINE_REFERENCE(any, .flags = WRITES_BITS)
DEFINE_REFERENCE(all, .flags = WRITES_BITS)
DEFINE_REFERENCE(shuffle, .flags = WRITES_BITS)
/* clang-format on */
