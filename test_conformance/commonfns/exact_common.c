#include "test_conformance/commonfns/exact_common.h"

#include <math.h>

#include "test_common/accuracy/builtin_limits.h"
#include "test_common/builtins/math_exact.h"

static Type get_value_type(const Evaluation *evaluation) {
    return evaluation->accuracy->signature.operands[0];
}

static RoundingMode get_device_rounding(const Evaluation *evaluation) {
    return get_default_rounding(get_value_type(evaluation), evaluation->accuracy->capabilities);
}

static bool may_compare_as_zero(const Evaluation *evaluation, const mpfr_t value) {
    return fabs(mpfr_get_d(value, MPFR_RNDN)) < get_zero_threshold(evaluation->accuracy);
}

/* Under ACCEPT_TIED_OPERAND, if answers[0] may compare as zero, also allows each of `operands` that
 * may compare as zero. */
static void add_tied_operands(Evaluation *evaluation, const Bits operands[MAX_OPERANDS]) {
    if (!has_leniency(evaluation->accuracy, ACCEPT_TIED_OPERAND) ||
        !may_compare_as_zero(evaluation, evaluation->answers[0][0])) {
        return;
    }
    for (int k = 0; k < MIN(evaluation->accuracy->signature.operand_count, MAX_OPERANDS); k++) {
        set_from_bits(evaluation->scratch, get_value_type(evaluation), operands[k]);
        if (may_compare_as_zero(evaluation, evaluation->scratch)) {
            mpfr_set(add_answer(evaluation)[0], evaluation->scratch, MPFR_RNDN);
        }
    }
}

/* Evaluates fmin(fmax(x, y), z), for every result that fmax and fmin may return. */
void exact_clamp(Evaluation *evaluation) {
    enum { MAX_FMAX_RESULTS = 3 };
    const Type type = get_value_type(evaluation);
    Bits operands[MAX_OPERANDS];
    memcpy(operands, evaluation->operands, sizeof operands);
    Bits fmax_results[MAX_FMAX_RESULTS] = {0};
    exact_fmax(evaluation);
    const int fmax_result_count = MIN(evaluation->answer_count, MAX_FMAX_RESULTS);
    for (int i = 0; i < fmax_result_count; i++) {
        fmax_results[i] = round_to_bits(type, evaluation->answers[i][0], kRoundTowardZero);
    }
    evaluation->answer_count = 0;
    evaluation->operands[1] = evaluation->operands[2];
    mpfr_set(evaluation->y, evaluation->z, MPFR_RNDN);
    for (int i = 0; i < fmax_result_count; i++) {
        evaluation->operands[0] = fmax_results[i];
        set_from_bits(evaluation->x, type, fmax_results[i]);
        exact_fmin(evaluation);
    }
    add_tied_operands(evaluation, operands);
}

static void convert_angle(Evaluation *evaluation, bool to_degrees) {
    MPFR_DECL_INIT(radians_per_degree, 2 * EXACT_PRECISION);
    mpfr_const_pi(radians_per_degree, MPFR_RNDN);
    mpfr_div_ui(radians_per_degree, radians_per_degree, 180, MPFR_RNDN);
    mpfr_ptr result = add_answer(evaluation)[0];
    round_to_odd(result, (to_degrees ? mpfr_div : mpfr_mul)(result, evaluation->x,
                                                            radians_per_degree, MPFR_RNDZ));
    /* The multiplication by 180 / pi saturates on a device that rounds toward zero. */
    if (mpfr_number_p(result) && is_beyond_largest(get_value_type(evaluation), result) &&
        get_device_rounding(evaluation) == kRoundTowardZero) {
        add_constant_answer(evaluation,
                            mpfr_sgn(result) * formats[get_value_type(evaluation)].largest);
    }
}

void exact_degrees(Evaluation *evaluation) {
    convert_angle(evaluation, true);
}

void exact_radians(Evaluation *evaluation) {
    convert_angle(evaluation, false);
}

void exact_sign(Evaluation *evaluation) {
    const mpfr_srcptr x = evaluation->x;
    if (mpfr_nan_p(x)) {
        add_constant_answer(evaluation, 0.0);
        if (has_leniency(evaluation->accuracy, ACCEPT_INEXACT_ZERO)) {
            add_constant_answer(evaluation, -0.0);
        }
        return;
    }
    add_constant_answer(evaluation, copysign(!mpfr_zero_p(x), mpfr_signbit(x) ? -1 : 1));
    if (has_leniency(evaluation->accuracy, ACCEPT_UNFLUSHED_OPERAND) &&
        may_compare_as_zero(evaluation, x)) {
        exact_identity(evaluation);
    }
}

/* Allows y if `condition` holds, else x. A comparison that flushes both operands is false, so x is
 * also allowed when both may compare as zero. */
static void select_y_if(Evaluation *evaluation, bool condition) {
    mpfr_set(add_answer(evaluation)[0], condition ? evaluation->y : evaluation->x, MPFR_RNDN);
    if (may_compare_as_zero(evaluation, evaluation->x) &&
        may_compare_as_zero(evaluation, evaluation->y)) {
        exact_identity(evaluation);
    }
    add_tied_operands(evaluation, evaluation->operands);
}

void exact_max(Evaluation *evaluation) {
    select_y_if(evaluation, mpfr_less_p(evaluation->x, evaluation->y));
}

void exact_min(Evaluation *evaluation) {
    select_y_if(evaluation, mpfr_less_p(evaluation->y, evaluation->x));
}

void exact_step(Evaluation *evaluation) {
    add_constant_answer(evaluation, mpfr_less_p(evaluation->y, evaluation->x) ? 0 : 1);
}

/* Rounds `value`, which an MPFR function rounded toward zero, as the device's arithmetic does. */
static void round_like_device(const Evaluation *evaluation, mpfr_t value, int ternary) {
    const Type type = get_value_type(evaluation);
    round_to_odd(value, ternary);
    set_from_bits(value, type, round_to_bits(type, value, get_device_rounding(evaluation)));
}

/* Adds x + (y - x) * z in the operands' type, fused and not fused. */
static void add_rounded_blends(Evaluation *evaluation) {
    mpfr_ptr difference = evaluation->scratch;
    mpfr_ptr fused = add_answer(evaluation)[0];
    mpfr_ptr unfused = add_answer(evaluation)[0];
    round_like_device(evaluation, difference,
                      mpfr_sub(difference, evaluation->y, evaluation->x, MPFR_RNDZ));
    round_like_device(evaluation, fused,
                      mpfr_fma(fused, difference, evaluation->z, evaluation->x, MPFR_RNDZ));
    round_like_device(evaluation, unfused, mpfr_mul(unfused, difference, evaluation->z, MPFR_RNDZ));
    round_like_device(evaluation, unfused, mpfr_add(unfused, unfused, evaluation->x, MPFR_RNDZ));
}

/* Adds the infinitely precise x + (y - x) * z, and that value rounded once. */
static void add_exact_blends(Evaluation *evaluation) {
    mpfr_ptr exact = add_answer(evaluation)[0];
    mpfr_ptr rounded = add_answer(evaluation)[0];
    mpfr_ui_sub(evaluation->scratch, 1, evaluation->z, MPFR_RNDN);
    mpfr_fmma(exact, evaluation->x, evaluation->scratch, evaluation->y, evaluation->z, MPFR_RNDN);
    round_like_device(evaluation, rounded, mpfr_set(rounded, exact, MPFR_RNDZ));
}

/* For float and double, the Khronos CTS measures the error from x + (y - x) * a as rounded in that
 * type. */
void exact_mix(Evaluation *evaluation) {
    const AccuracySpec *accuracy = evaluation->accuracy;
    const mpfr_srcptr x = evaluation->x;
    const mpfr_srcptr y = evaluation->y;
    const double magnitude = fmax(fabs(mpfr_get_d(x, MPFR_RNDN)), fabs(mpfr_get_d(y, MPFR_RNDN)));
    add_rounded_blends(evaluation);
    if (get_value_type(evaluation) == khalf || magnitude > KHRONOS_MIX_RANGE ||
        has_leniency(accuracy, ACCEPT_EXACT_BLEND)) {
        add_exact_blends(evaluation);
    }
    /* If y - x is not finite, the expression and its common rearrangements give an infinity or
     * NaN. */
    mpfr_ptr difference = evaluation->scratch;
    mpfr_sub(difference, y, x, MPFR_RNDA);
    if (!mpfr_unordered_p(x, y) &&
        (mpfr_nan_p(difference) || is_beyond_largest(get_value_type(evaluation), difference))) {
        add_constant_answer(evaluation, INFINITY);
        add_constant_answer(evaluation, -INFINITY);
        add_constant_answer(evaluation, NAN);
    }
    mpfr_set_d(evaluation->extra_tolerance,
               compute_mix_bound(get_mix_limit(accuracy), isfinite(magnitude) ? magnitude : 0),
               MPFR_RNDN);
}

/* Handles edge0 < x < edge1. `offset` is x - edge0, and `range` is edge1 - edge0. */
static void add_interpolated_answers(Evaluation *evaluation, const mpfr_t offset,
                                     const mpfr_t range) {
    MPFR_DECL_INIT(t, EXACT_PRECISION);
    mpfr_ptr result = add_answer(evaluation)[0];
    mpfr_div(t, offset, range, MPFR_RNDN);
    mpfr_mul_si(result, t, -2, MPFR_RNDN);
    mpfr_add_ui(result, result, 3, MPFR_RNDN);
    mpfr_mul(result, result, t, MPFR_RNDN);
    mpfr_mul(result, result, t, MPFR_RNDN);
    if (may_compare_as_zero(evaluation, offset)) {
        add_constant_answer(evaluation, 0);
    }
    mpfr_set_d(evaluation->extra_tolerance, get_smoothstep_interior_limit(evaluation->accuracy),
               MPFR_RNDN);
}

/* Handles x <= edge0 and x >= edge1. */
static void add_clamped_answers(Evaluation *evaluation, const mpfr_t offset, const mpfr_t range) {
    const AccuracySpec *accuracy = evaluation->accuracy;
    const Type type = get_value_type(evaluation);
    const bool is_upper = mpfr_sgn(offset) > 0;
    add_constant_answer(evaluation, is_upper);
    MPFR_DECL_INIT(t, EXACT_PRECISION);
    mpfr_div(t, offset, range, MPFR_RNDN);
    /* Under needs_finite, an infinite answer leaves the result unspecified. */
    if (accuracy->needs_finite && (is_beyond_largest(type, offset) || is_beyond_largest(type, t))) {
        add_constant_answer(evaluation, INFINITY);
    }
    /* A quotient near 1 may be computed a few ulps below 1, and is then not clamped. */
    round_like_device(evaluation, t, mpfr_set(t, offset, MPFR_RNDZ));
    mpfr_div(t, t, range, MPFR_RNDN);
    const bool may_be_below_one = is_upper && has_leniency(accuracy, ACCEPT_INEXACT_ONE) &&
                                  mpfr_cmp_d(t, 1 + 8 * get_epsilon(type)) <= 0;
    mpfr_set_d(
        evaluation->extra_tolerance,
        fmax(get_smoothstep_clamped_limit(accuracy), may_be_below_one ? 4 * get_epsilon(type) : 0),
        MPFR_RNDN);
}

void exact_smoothstep(Evaluation *evaluation) {
    const mpfr_srcptr edge0 = evaluation->x;
    const mpfr_srcptr edge1 = evaluation->y;
    const mpfr_srcptr x = evaluation->z;
    MPFR_DECL_INIT(range, EXACT_PRECISION);
    MPFR_DECL_INIT(offset, EXACT_PRECISION);
    mpfr_sub(range, edge1, edge0, MPFR_RNDA);
    mpfr_sub(offset, x, edge0, MPFR_RNDN);
    if (!mpfr_less_p(edge0, edge1) || mpfr_nan_p(x) ||
        is_beyond_largest(get_value_type(evaluation), range) ||
        may_compare_as_zero(evaluation, range)) {
        add_constant_answer(evaluation, 0);
        mpfr_set_inf(evaluation->extra_tolerance, 1);
    } else if (mpfr_less_p(edge0, x) && mpfr_less_p(x, edge1)) {
        add_interpolated_answers(evaluation, offset, range);
    } else {
        add_clamped_answers(evaluation, offset, range);
    }
}
