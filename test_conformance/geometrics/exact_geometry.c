#include "test_conformance/geometrics/exact_geometry.h"

#include <math.h>

#include "test_common/accuracy/builtin_limits.h"

enum { MAX_COMPONENTS = 4 };

/* An extra_tolerance of 2^-4096 admits no other value, but stops the oracle from requiring an exact
 * zero with the expected sign. */
static const long NEGLIGIBLE_TOLERANCE_EXPONENT = -4096;

typedef struct VectorOperands {
    Evaluation *evaluation;
    const NumberFormat *format;
    Type type;
    int width;
    bool may_flush;
    double x[MAX_COMPONENTS];
    double y[MAX_COMPONENTS]; /* zeros if there is no second operand */
} VectorOperands;

static VectorOperands load_operands(Evaluation *evaluation) {
    const Signature *signature = &evaluation->accuracy->signature;
    const Type type = signature->operands[0];
    VectorOperands operands = {.evaluation = evaluation,
                               .format = &formats[type],
                               .type = type,
                               .width = MIN(get_first_width(signature->widths), MAX_COMPONENTS),
                               .may_flush = evaluation->accuracy->operand_may_flush[0]};
    for (int i = 0; i < operands.width; i++) {
        operands.x[i] = bits_to_value(type, evaluation->vectors.operands[0][i]);
        operands.y[i] = signature->operand_count > 1
                            ? bits_to_value(type, evaluation->vectors.operands[1][i])
                            : 0;
    }
    return operands;
}

static bool may_flush_below(const VectorOperands *operands, double component, double threshold) {
    return operands->may_flush && component != 0 && fabs(component) < threshold;
}

static bool is_flushable(const VectorOperands *operands, double component) {
    return may_flush_below(operands, component, operands->format->smallest_normal);
}

/* Returns whether intermediate roundings could take `value` beyond the largest finite value. */
static bool may_overflow(const VectorOperands *operands, const mpfr_t value) {
    MPFR_DECL_INIT(upper_bound, EXACT_PRECISION);
    mpfr_mul_d(upper_bound, value, 1 + ldexp(8, -operands->format->precision), MPFR_RNDN);
    return is_beyond_largest(operands->type, upper_bound);
}

static bool rounds_toward_zero(const VectorOperands *operands) {
    return operands->evaluation->accuracy->roundings[0] == kRoundTowardZero;
}

/* The Khronos CTS doubles some float limits on a device that rounds toward zero, which only the
 * embedded profile allows. */
static bool has_doubled_limit(const VectorOperands *operands) {
    return operands->type == kfloat && rounds_toward_zero(operands);
}

static double find_largest_magnitude(const double *a, const double *b, int count) {
    double largest = 0;
    for (int i = 0; i < 2 * count; i++) {
        const double magnitude = fabs(i % 2 ? a[i / 2] : b[i / 2]);
        largest = isfinite(magnitude) ? fmax(largest, magnitude) : largest;
    }
    return largest;
}

/* Sets extra_tolerance to largest^2 * (2 * product_count - 1) * epsilon, plus the error from
 * underflow and flushing. Without flushing, a sum of subnormals is exact, so only the rounding of
 * each product contributes to that error. */
static void set_product_tolerance(const VectorOperands *operands, double largest,
                                  int product_count) {
    const NumberFormat *format = operands->format;
    const int rounding_count = 2 * product_count - 1;
    const double product_error =
        get_epsilon(operands->type) * (rounds_toward_zero(operands) ? 1 : 0.5);
    mpfr_ptr extra_tolerance = operands->evaluation->extra_tolerance;
    mpfr_ptr underflow_error = operands->evaluation->scratch;
    mpfr_set_d(extra_tolerance, largest, MPFR_RNDN);
    mpfr_sqr(extra_tolerance, extra_tolerance, MPFR_RNDN);
    mpfr_mul_2si(extra_tolerance, extra_tolerance, operands->type == khalf ? -10 : -23, MPFR_RNDN);
    mpfr_mul_si(extra_tolerance, extra_tolerance, rounding_count, MPFR_RNDN);
    mpfr_set_d(underflow_error, operands->may_flush ? 1 + largest : product_error, MPFR_RNDN);
    mpfr_mul_si(underflow_error, underflow_error,
                operands->may_flush ? rounding_count : product_count, MPFR_RNDN);
    mpfr_mul_2si(underflow_error, underflow_error, format->min_exponent, MPFR_RNDN);
    mpfr_add(extra_tolerance, extra_tolerance, underflow_error, MPFR_RNDN);
    if (operands->type == khalf && operands->evaluation->accuracy->capabilities->embedded) {
        mpfr_mul_si(extra_tolerance, extra_tolerance, EMBEDDED_HALF_FACTOR, MPFR_RNDN);
    }
}

/* Adds the sum of a[i] * b[i]. A partial sum may overflow to either infinity, and the result may be
 * NaN if both can occur or if an infinity is multiplied by a flushed operand. */
static void add_product_sum_answers(const VectorOperands *operands, const double *a,
                                    const double *b, int count) {
    Evaluation *evaluation = operands->evaluation;
    MPFR_DECL_INIT(positive_sum, EXACT_PRECISION);
    MPFR_DECL_INIT(negative_sum, EXACT_PRECISION);
    mpfr_ptr product = evaluation->scratch;
    mpfr_set_zero(positive_sum, 1);
    mpfr_set_zero(negative_sum, 1);
    bool multiplies_inf_by_zero = false;
    for (int i = 0; i < count; i++) {
        mpfr_set_d(product, a[i], MPFR_RNDN);
        mpfr_mul_d(product, product, b[i], MPFR_RNDN);
        mpfr_ptr sum = mpfr_signbit(product) ? negative_sum : positive_sum;
        mpfr_add(sum, sum, product, MPFR_RNDN);
        multiplies_inf_by_zero |=
            mpfr_inf_p(product) && (is_flushable(operands, a[i]) || is_flushable(operands, b[i]));
    }
    mpfr_ptr sum = add_answer(evaluation)[0];
    mpfr_add(sum, positive_sum, negative_sum, MPFR_RNDN);
    const bool may_overflow_up = may_overflow(operands, positive_sum);
    const bool may_overflow_down = may_overflow(operands, negative_sum);
    if (mpfr_number_p(sum) && may_overflow_up) {
        add_constant_answer(evaluation, INFINITY);
    }
    if (mpfr_number_p(sum) && may_overflow_down) {
        add_constant_answer(evaluation, -INFINITY);
    }
    if (multiplies_inf_by_zero || (may_overflow_up && may_overflow_down)) {
        add_constant_answer(evaluation, NAN);
    }
    /* When rounding toward zero, an overflow saturates and later terms are added to the saturated
     * value, so any result is allowed. */
    if ((may_overflow_up || may_overflow_down) && rounds_toward_zero(operands)) {
        mpfr_set_inf(evaluation->extra_tolerance, 1);
    }
}

void exact_dot(Evaluation *evaluation) {
    const VectorOperands operands = load_operands(evaluation);
    set_product_tolerance(&operands, find_largest_magnitude(operands.x, operands.y, operands.width),
                          operands.width);
    add_product_sum_answers(&operands, operands.x, operands.y, operands.width);
}

void exact_cross(Evaluation *evaluation) {
    const VectorOperands operands = load_operands(evaluation);
    const int lane = evaluation->vectors.lane;
    if (lane == 3) {
        mpfr_set_si_2exp(evaluation->extra_tolerance, 1, NEGLIGIBLE_TOLERANCE_EXPONENT, MPFR_RNDN);
        add_constant_answer(evaluation, 0);
        return;
    }
    const int next = (lane + 1) % 3;
    const int last = (lane + 2) % 3;
    const double a[] = {operands.x[next], -operands.x[last]};
    const double b[] = {operands.y[last], operands.y[next]};
    set_product_tolerance(&operands,
                          has_leniency(evaluation->accuracy, ACCEPT_MAX_OF_ALL_LANES)
                              ? find_largest_magnitude(operands.x, operands.y, operands.width)
                              : find_largest_magnitude(a, b, 2),
                          2);
    mpfr_mul_2si(evaluation->extra_tolerance, evaluation->extra_tolerance,
                 has_doubled_limit(&operands), MPFR_RNDN);
    add_product_sum_answers(&operands, a, b, 2);
}

/* Sets `sum` to the squared length of x - y. Bit i of `flush_mask` treats x[i] as zero, and bit
 * MAX_COMPONENTS + i treats y[i] as zero. */
static void sum_squares(mpfr_t sum, const VectorOperands *operands, unsigned flush_mask) {
    mpfr_t component;
    mpfr_init2(component, mpfr_get_prec(sum));
    mpfr_set_zero(sum, 1);
    for (int i = 0; i < operands->width; i++) {
        mpfr_set_d(component, flush_mask >> i & 1 ? 0 : operands->x[i], MPFR_RNDN);
        mpfr_sub_d(component, component,
                   flush_mask >> (MAX_COMPONENTS + i) & 1 ? 0 : operands->y[i], MPFR_RNDN);
        mpfr_fma(sum, component, component, sum, MPFR_RNDN);
    }
    mpfr_clear(component);
}

static unsigned get_flushable_mask(const VectorOperands *operands, const double *components,
                                   double threshold) {
    unsigned mask = 0;
    for (int i = 0; i < operands->width; i++) {
        mask |= (unsigned)may_flush_below(operands, components[i], threshold) << i;
    }
    return mask;
}

static void add_length_answer(const VectorOperands *operands, unsigned flush_mask) {
    mpfr_ptr length = add_answer(operands->evaluation)[0];
    sum_squares(length, operands, flush_mask);
    mpfr_sqrt(length, length, MPFR_RNDN);
    /* The ulp changes at a power of two, so a length that rounds to one is recomputed from the
     * exact sum. */
    if (mpfr_min_prec(length) == 1) {
        enum { EXACT_SUM_PRECISION = 4400 };
        MPFR_DECL_INIT(sum, EXACT_SUM_PRECISION);
        sum_squares(sum, operands, flush_mask);
        round_to_odd(length, mpfr_sqrt(length, sum, MPFR_RNDZ));
    }
}

/* When rounding toward zero, the result saturates instead of overflowing, and the limit of float
 * distance is doubled. */
static void allow_round_toward_zero(const VectorOperands *operands) {
    Evaluation *evaluation = operands->evaluation;
    const mpfr_srcptr length = evaluation->answers[0][0];
    if (!rounds_toward_zero(operands) || !mpfr_regular_p(length)) {
        return;
    }
    if (is_beyond_largest(operands->type, length)) {
        add_constant_answer(evaluation, operands->format->largest);
    }
    if (has_doubled_limit(operands) && evaluation->accuracy->signature.operand_count > 1) {
        mpfr_add_d(evaluation->extra_tolerance, evaluation->extra_tolerance,
                   ldexp(evaluation->accuracy->ulps, (int)get_ulp_exponent(operands->type, length)),
                   MPFR_RNDU);
    }
}

/* If the operands hold both an infinity and a NaN, both NaN (the formula) and infinity (hypot) are
 * allowed. */
void exact_distance(Evaluation *evaluation) {
    const VectorOperands operands = load_operands(evaluation);
    const double smallest_normal = operands.format->smallest_normal;
    double differences[MAX_COMPONENTS] = {0};
    bool has_infinity = false;
    for (int i = 0; i < operands.width; i++) {
        differences[i] = operands.x[i] - operands.y[i];
        has_infinity |= fabs(differences[i]) > operands.format->largest;
    }
    const unsigned x_flush_mask = get_flushable_mask(&operands, operands.x, smallest_normal);
    const unsigned y_flush_mask = get_flushable_mask(&operands, operands.y, smallest_normal)
                                  << MAX_COMPONENTS;
    add_length_answer(&operands, 0);
    if (has_leniency(evaluation->accuracy, ACCEPT_INEXACT_ZERO) &&
        mpfr_zero_p(evaluation->answers[0][0])) {
        mpfr_set_si_2exp(evaluation->extra_tolerance, 1, NEGLIGIBLE_TOLERANCE_EXPONENT, MPFR_RNDN);
    }
    if (has_infinity && mpfr_nan_p(evaluation->answers[0][0])) {
        add_constant_answer(evaluation, INFINITY);
    }
    if (x_flush_mask | y_flush_mask | get_flushable_mask(&operands, differences, smallest_normal)) {
        /* In each component, x, y and x - y may each be flushed. */
        const int flush_count = evaluation->accuracy->signature.operand_count > 1 ? 3 : 1;
        mpfr_set_d(evaluation->extra_tolerance,
                   flush_count * sqrt(operands.width) * smallest_normal, MPFR_RNDU);
        add_length_answer(&operands, x_flush_mask);
        add_length_answer(&operands, y_flush_mask);
        add_length_answer(&operands, x_flush_mask | y_flush_mask);
    }
    allow_round_toward_zero(&operands);
}

/* The sum of squares may overflow, and each square or the sum may be flushed. */
void exact_fast_distance(Evaluation *evaluation) {
    const VectorOperands operands = load_operands(evaluation);
    exact_distance(evaluation);
    sum_squares(evaluation->scratch, &operands, 0);
    if (may_overflow(&operands, evaluation->scratch)) {
        add_constant_answer(evaluation, INFINITY);
        if (rounds_toward_zero(&operands)) {
            add_constant_answer(evaluation, sqrt(operands.format->largest));
        }
    }
    const double length = mpfr_get_d(evaluation->answers[0][0], MPFR_RNDN);
    const double max_flushed_sum = (operands.width + 1) * operands.format->smallest_normal;
    if (length > 0 && length < 1) {
        mpfr_add_d(evaluation->extra_tolerance, evaluation->extra_tolerance,
                   fmin(sqrt(max_flushed_sum), max_flushed_sum / length), MPFR_RNDU);
    }
}

/* Adds one expected value for each subset of the components below `threshold` that may be flushed.
 * With `is_fast`, a component may be omitted from the sum of squares and still be scaled. */
static void add_normalized_answers(const VectorOperands *operands, double threshold, bool is_fast) {
    Evaluation *evaluation = operands->evaluation;
    const int lane = evaluation->vectors.lane;
    const double component = operands->x[lane];
    const unsigned flushable_mask = get_flushable_mask(operands, operands->x, threshold);
    mpfr_ptr length = evaluation->scratch;
    unsigned flush_mask = 0;
    do {
        sum_squares(length, operands, flush_mask);
        mpfr_sqrt(length, length, MPFR_RNDN);
        const bool is_flushed = flush_mask >> lane & 1;
        if (mpfr_zero_p(length) || (is_flushed && !mpfr_nan_p(length))) {
            add_constant_answer(evaluation, is_flushed ? 0 : component);
        }
        if (!mpfr_zero_p(length) && (!is_flushed || is_fast)) {
            mpfr_d_div(add_answer(evaluation)[0], component, length, MPFR_RNDN);
        }
        flush_mask = (flush_mask - flushable_mask) & flushable_mask;
    } while (flush_mask);
    /* The sign of a zero is required only for normalize of an all-zero vector. */
    sum_squares(length, operands, 0);
    if (is_fast || !mpfr_zero_p(length)) {
        mpfr_set_si_2exp(evaluation->extra_tolerance, 1, NEGLIGIBLE_TOLERANCE_EXPONENT, MPFR_RNDN);
    }
}

void exact_normalize(Evaluation *evaluation) {
    VectorOperands operands = load_operands(evaluation);
    bool has_infinity = false;
    for (int i = 0; i < operands.width; i++) {
        has_infinity |= isinf(operands.x[i]);
    }
    for (int i = 0; has_infinity && i < operands.width; i++) {
        operands.x[i] = isinf(operands.x[i]) ? copysign(1, operands.x[i]) : 0 * operands.x[i];
    }
    add_normalized_answers(&operands, operands.format->smallest_normal, false);
    bool compares_as_zero = has_leniency(evaluation->accuracy, ACCEPT_UNFLUSHED_OPERAND);
    for (int i = 0; i < operands.width; i++) {
        compares_as_zero &= fabs(operands.x[i]) < get_zero_threshold(evaluation->accuracy);
    }
    if (compares_as_zero) {
        add_constant_answer(evaluation, operands.x[evaluation->vectors.lane]);
    }
}

/* Adds what p * half_rsqrt(sum) gives once the squares have underflowed. Rounded to subnormals they
 * sum to between a fifth and twice the true sum, and half_rsqrt may flush that to zero. */
static void add_underflowed_answers(const VectorOperands *operands) {
    Evaluation *evaluation = operands->evaluation;
    const double component = operands->x[evaluation->vectors.lane];
    const double normalized = mpfr_get_d(evaluation->answers[0][0], MPFR_RNDN);
    add_constant_answer(evaluation, 1.5 * normalized);
    mpfr_add_d(evaluation->extra_tolerance, evaluation->extra_tolerance, fabs(normalized),
               MPFR_RNDU);
    if (component != 0) {
        add_constant_answer(evaluation, copysign(INFINITY, component));
    }
    if (fabs(component) < get_zero_threshold(evaluation->accuracy)) {
        add_constant_answer(evaluation, NAN);
    }
}

void exact_fast_normalize(Evaluation *evaluation) {
    const VectorOperands operands = load_operands(evaluation);
    const double smallest_normal = operands.format->smallest_normal;
    add_normalized_answers(&operands, sqrt(smallest_normal), true);
    mpfr_ptr sum = evaluation->scratch;
    sum_squares(sum, &operands, 0);
    if (may_overflow(&operands, sum) ||
        (mpfr_nan_p(sum) && has_leniency(evaluation->accuracy, ACCEPT_ANYTHING_FOR_NAN))) {
        mpfr_set_inf(evaluation->extra_tolerance, 1);
    }
    if (!mpfr_regular_p(sum)) {
        return;
    }
    /* Rounding can take a sum that is just above FLT_MIN below it. */
    sum_squares(sum, &operands, get_flushable_mask(&operands, operands.x, sqrt(smallest_normal)));
    if (mpfr_cmp_d(sum, smallest_normal * (1 + 4 * get_epsilon(operands.type))) < 0) {
        add_constant_answer(evaluation, operands.x[evaluation->vectors.lane]);
        if (has_leniency(evaluation->accuracy, ACCEPT_UNDERFLOWED_SQUARES)) {
            add_underflowed_answers(&operands);
        }
    }
}
