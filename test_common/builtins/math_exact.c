#include "test_common/builtins/math_exact.h"

#define ADD_MPFR_ANSWER(function, ...)                                                             \
    mpfr_ptr result = add_answer(evaluation)[0];                                                   \
    round_to_odd(result, function(result, __VA_ARGS__, MPFR_RNDZ))

#define DEFINE_UNARY(name, function)                                                               \
    void exact_##name(Evaluation *evaluation) {                                                    \
        ADD_MPFR_ANSWER(mpfr_##function, evaluation->x);                                           \
    }
#define DEFINE_BINARY(name, function)                                                              \
    void exact_##name(Evaluation *evaluation) {                                                    \
        ADD_MPFR_ANSWER(mpfr_##function, evaluation->x, evaluation->y);                            \
    }
#define DEFINE_PREDICATE(name, condition)                                                          \
    void exact_##name(Evaluation *evaluation) {                                                    \
        const mpfr_srcptr x = evaluation->x;                                                       \
        const mpfr_srcptr y = evaluation->y;                                                       \
        const Type type = get_operand_type(evaluation);                                            \
        (void)y, (void)type;                                                                       \
        mpfr_set_si(add_answer(evaluation)[0], (condition) ? -1 : 0, MPFR_RNDN);                   \
    }

static Type get_operand_type(const Evaluation *evaluation) {
    return evaluation->accuracy->signature.operands[0];
}

EACH_UNARY_FROM_MPFR(DEFINE_UNARY)
EACH_BINARY_FROM_MPFR(DEFINE_BINARY)
EACH_PREDICATE(DEFINE_PREDICATE)

void exact_fma(Evaluation *evaluation) {
    ADD_MPFR_ANSWER(mpfr_fma, evaluation->x, evaluation->y, evaluation->z);
}

void exact_reciprocal(Evaluation *evaluation) {
    ADD_MPFR_ANSWER(mpfr_ui_div, 1, evaluation->x);
}

void exact_ldexp(Evaluation *evaluation) {
    ADD_MPFR_ANSWER(mpfr_mul_2si, evaluation->x, mpfr_get_si(evaluation->y, MPFR_RNDN));
}

void exact_rootn(Evaluation *evaluation) {
    ADD_MPFR_ANSWER(mpfr_rootn_si, evaluation->x, mpfr_get_si(evaluation->y, MPFR_RNDN));
}

void exact_powr(Evaluation *evaluation) {
    ADD_MPFR_ANSWER(mpfr_powr, evaluation->x, evaluation->y);
    if (mpfr_nan_p(evaluation->y)) {
        mpfr_set_nan(result);
    }
}

void exact_nan(Evaluation *evaluation) {
    mpfr_set_nan(add_answer(evaluation)[0]);
}

/* Support for signaling NaNs is optional, so a function that ignores a quiet NaN operand may return
 * NaN for a signaling one. */
static void allow_nan_for_signaling_nan(Evaluation *evaluation) {
    for (int k = 0; k < 2; k++) {
        const Type type = evaluation->accuracy->signature.operands[k];
        if (formats[type].is_float && is_signaling_nan(type, evaluation->operands[k])) {
            exact_nan(evaluation);
            return;
        }
    }
}

void exact_hypot(Evaluation *evaluation) {
    ADD_MPFR_ANSWER(mpfr_hypot, evaluation->x, evaluation->y);
    allow_nan_for_signaling_nan(evaluation);
}

void exact_pow(Evaluation *evaluation) {
    ADD_MPFR_ANSWER(mpfr_pow, evaluation->x, evaluation->y);
    allow_nan_for_signaling_nan(evaluation);
}

/* The specification does not say which infinity -0 gives; the Khronos CTS requires 1 / sqrt(-0). */
void exact_rsqrt(Evaluation *evaluation) {
    ADD_MPFR_ANSWER(mpfr_rec_sqrt, evaluation->x);
    if (mpfr_zero_p(evaluation->x)) {
        mpfr_copysign(result, result, evaluation->x, MPFR_RNDN);
    }
}

/* Only the SPIR-V environment prescribes exp10(0). */
void exact_exp10(Evaluation *evaluation) {
    ADD_MPFR_ANSWER(mpfr_exp10, evaluation->x);
    evaluation->is_prescribed =
        evaluation->accuracy->capabilities->runs_spirv && mpfr_zero_p(evaluation->x);
}

void exact_sincos(Evaluation *evaluation) {
    mpfr_t *results = add_answer(evaluation);
    round_to_odd(results[0], mpfr_sin(results[0], evaluation->x, MPFR_RNDZ));
    round_to_odd(results[1], mpfr_cos(results[1], evaluation->x, MPFR_RNDZ));
}

static bool may_compare_both_as_zero(const Evaluation *evaluation) {
    const Type type = get_operand_type(evaluation);
    return evaluation->accuracy->operand_may_flush[0] && !evaluation->accuracy->orders_subnormals &&
           get_magnitude_bits(type, evaluation->operands[0] | evaluation->operands[1]) <
               get_smallest_normal_bits(type);
}

/* If both operands are zeros, either is allowed. If the comparison flushes both operands, the
 * defining expression gives x. */
static void select_min_or_max(Evaluation *evaluation, int direction, bool by_magnitude) {
    const mpfr_srcptr x = evaluation->x;
    const mpfr_srcptr y = evaluation->y;
    int order = mpfr_nan_p(x) ? -1 : 1;
    if (!mpfr_unordered_p(x, y)) {
        const int magnitude_order = by_magnitude ? mpfr_cmpabs(x, y) : 0;
        order = direction * (magnitude_order ? magnitude_order : mpfr_cmp(x, y));
    }
    if (order >= 0) {
        mpfr_set(add_answer(evaluation)[0], x, MPFR_RNDN);
    }
    if (order <= 0) {
        mpfr_set(add_answer(evaluation)[0], y, MPFR_RNDN);
    }
    if (order < 0 && may_compare_both_as_zero(evaluation)) {
        mpfr_set(add_answer(evaluation)[0], x, MPFR_RNDN);
    }
    if (!evaluation->accuracy->ignores_signaling_nan) {
        allow_nan_for_signaling_nan(evaluation);
    }
}

void exact_fmax(Evaluation *evaluation) {
    select_min_or_max(evaluation, 1, false);
}

void exact_fmin(Evaluation *evaluation) {
    select_min_or_max(evaluation, -1, false);
}

void exact_maxmag(Evaluation *evaluation) {
    select_min_or_max(evaluation, 1, true);
}

void exact_minmag(Evaluation *evaluation) {
    select_min_or_max(evaluation, -1, true);
}

static void set_signed_zero(mpfr_t zero, const mpfr_t sign) {
    mpfr_set_zero(zero, mpfr_signbit(sign) ? -1 : 1);
}

void exact_fract(Evaluation *evaluation) {
    const Type type = get_operand_type(evaluation);
    const mpfr_srcptr x = evaluation->x;
    mpfr_t *results = add_answer(evaluation);
    mpfr_floor(results[1], x);
    round_to_odd(results[0], mpfr_sub(results[0], x, results[1], MPFR_RNDZ));
    set_from_bits(evaluation->scratch, type, value_to_bits(type, 1) - 1);
    if (mpfr_zero_p(x) || mpfr_inf_p(x)) {
        set_signed_zero(results[0], x);
    } else if (mpfr_greater_p(results[0], evaluation->scratch)) {
        mpfr_set(results[0], evaluation->scratch, MPFR_RNDN);
    }
}

void exact_modf(Evaluation *evaluation) {
    mpfr_t *results = add_answer(evaluation);
    mpfr_modf(results[1], results[0], evaluation->x, MPFR_RNDN);
}

void exact_frexp(Evaluation *evaluation) {
    mpfr_t *results = add_answer(evaluation);
    const long exponent = mpfr_regular_p(evaluation->x) ? mpfr_get_exp(evaluation->x) : 0;
    mpfr_mul_2si(results[0], evaluation->x, -exponent, MPFR_RNDN);
    mpfr_set_si(results[1], exponent, MPFR_RNDN);
}

void exact_logb(Evaluation *evaluation) {
    const mpfr_srcptr x = evaluation->x;
    mpfr_ptr result = add_answer(evaluation)[0];
    if (mpfr_regular_p(x)) {
        mpfr_set_si(result, mpfr_get_exp(x) - 1, MPFR_RNDN);
    } else if (mpfr_zero_p(x)) {
        mpfr_set_inf(result, -1);
    } else {
        mpfr_abs(result, x, MPFR_RNDN);
    }
}

/* Infinity saturates to INT_MAX, which is the specified result. */
void exact_ilogb(Evaluation *evaluation) {
    const Capabilities *capabilities = evaluation->accuracy->capabilities;
    exact_logb(evaluation);
    if (mpfr_zero_p(evaluation->x) || mpfr_nan_p(evaluation->x)) {
        mpfr_set_si(evaluation->answers[0][0],
                    mpfr_zero_p(evaluation->x) ? capabilities->ilogb_of_zero
                                               : capabilities->ilogb_of_nan,
                    MPFR_RNDN);
    }
}

/* The sign is 0 at the poles. It is undefined at NaN and -infinity, so any sign is allowed there.
 */
void exact_lgamma(Evaluation *evaluation) {
    const mpfr_srcptr x = evaluation->x;
    mpfr_t *results = add_answer(evaluation);
    int sign = 0;
    round_to_odd(results[0], mpfr_lgamma(results[0], &sign, x, MPFR_RNDZ));
    if (mpfr_nan_p(x) || (mpfr_inf_p(x) && mpfr_signbit(x))) {
        set_from_bits(results[1], kint, evaluation->actual[1]);
    } else {
        mpfr_set_si(results[1], mpfr_sgn(x) <= 0 && mpfr_integer_p(x) ? 0 : sign, MPFR_RNDN);
    }
}

void exact_nextafter(Evaluation *evaluation) {
    const Type type = get_operand_type(evaluation);
    const mpfr_srcptr x = evaluation->x;
    const mpfr_srcptr y = evaluation->y;
    if (!mpfr_lessgreater_p(x, y)) {
        mpfr_set(add_answer(evaluation)[0], mpfr_nan_p(x) ? x : y, MPFR_RNDN);
        return;
    }
    const bool is_upward = mpfr_less_p(x, y);
    const Bits sign = is_upward ? 0 : get_sign_bit(type);
    const Bits next =
        mpfr_zero_p(x) ? sign | 1 : step_bits(type, evaluation->operands[0], is_upward ? 1 : -1);
    set_from_bits(add_answer(evaluation)[0], type, next);
    if (mpfr_zero_p(x) && evaluation->accuracy->result_may_flush[0]) {
        set_from_bits(add_answer(evaluation)[0], type, sign | get_smallest_normal_bits(type));
    }
}

/* Any quotient with the correct sign and seven low bits is allowed. */
void exact_remquo(Evaluation *evaluation) {
    mpfr_t *results = add_answer(evaluation);
    long quotient = 0;
    mpfr_remquo(results[0], &quotient, evaluation->x, evaluation->y, MPFR_RNDN);
    if (mpfr_nan_p(results[0])) {
        mpfr_set_zero(results[1], 1);
        return;
    }
    const int sign = mpfr_signbit(evaluation->x) != mpfr_signbit(evaluation->y) ? -1 : 1;
    const int64_t low_bits = sign * (quotient % 128);
    const int64_t actual = sign * bits_to_ordinal(kint, evaluation->actual[1]);
    mpfr_set_sj(results[1], sign * (actual >= 0 && actual % 128 == low_bits ? actual : low_bits),
                MPFR_RNDN);
}
