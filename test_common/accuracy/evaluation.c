#include "test_common/exact.h"

void init_evaluation(Evaluation *evaluation) {
    mpfr_inits2(EXACT_PRECISION, evaluation->x, evaluation->y, evaluation->z, evaluation->scratch,
                evaluation->extra_tolerance, (mpfr_ptr)NULL);
    for (int a = 0; a < MAX_ANSWERS; a++) {
        mpfr_inits2(EXACT_PRECISION, evaluation->answers[a][0], evaluation->answers[a][1],
                    (mpfr_ptr)NULL);
    }
}

void free_evaluation(Evaluation *evaluation) {
    mpfr_clears(evaluation->x, evaluation->y, evaluation->z, evaluation->scratch,
                evaluation->extra_tolerance, (mpfr_ptr)NULL);
    for (int a = 0; a < MAX_ANSWERS; a++) {
        mpfr_clears(evaluation->answers[a][0], evaluation->answers[a][1], (mpfr_ptr)NULL);
    }
}

void evaluate(Evaluation *evaluation, const AccuracySpec *accuracy,
              const Bits operands[MAX_OPERANDS], const Bits actual[MAX_RESULTS]) {
    const Signature *signature = &accuracy->signature;
    const mpfr_ptr values[MAX_OPERANDS] = {evaluation->x, evaluation->y, evaluation->z};
    evaluation->accuracy = accuracy;
    evaluation->answer_count = 0;
    evaluation->is_prescribed = false;
    mpfr_set_zero(evaluation->extra_tolerance, 1);
    memset(evaluation->operands, 0, sizeof evaluation->operands);
    for (int k = 0; k < MIN(signature->operand_count, MAX_OPERANDS); k++) {
        evaluation->operands[k] = operands[k];
        set_from_bits(values[k], signature->operands[k], operands[k]);
    }
    memcpy(evaluation->actual, actual, sizeof evaluation->actual);
    accuracy->exact(evaluation);
}

mpfr_t *add_answer(Evaluation *evaluation) {
    if (evaluation->answer_count == MAX_ANSWERS) {
        fatal("an exact reference added more than MAX_ANSWERS (%d) answers", MAX_ANSWERS);
    }
    return evaluation->answers[evaluation->answer_count++];
}

void add_constant_answer(Evaluation *evaluation, double value) {
    mpfr_set_d(add_answer(evaluation)[0], value, MPFR_RNDN);
}

void round_to_odd(mpfr_t value, int ternary) {
    if (ternary != 0 && mpfr_min_prec(value) < EXACT_PRECISION) {
        (mpfr_signbit(value) ? mpfr_nextbelow : mpfr_nextabove)(value);
    }
}

void set_from_bits(mpfr_t value, Type type, Bits bits) {
    const NumberFormat *format = &formats[type];
    if (!format->is_float) {
        if (format->is_signed) {
            mpfr_set_sj(value, bits_to_ordinal(type, bits), MPFR_RNDN);
        } else {
            mpfr_set_uj(value, bits, MPFR_RNDN);
        }
        return;
    }
    const Bits magnitude = get_magnitude_bits(type, bits);
    if (magnitude >= get_infinity_bits(type)) {
        magnitude == get_infinity_bits(type) ? mpfr_set_inf(value, 1) : mpfr_set_nan(value);
    } else {
        const Bits binade = MAX(magnitude / get_smallest_normal_bits(type), 1) - 1;
        mpfr_set_uj_2exp(value, magnitude - binade * get_smallest_normal_bits(type),
                         (intmax_t)binade + format->min_exponent - format->precision + 1,
                         MPFR_RNDN);
    }
    mpfr_setsign(value, value, (bits & get_sign_bit(type)) != 0, MPFR_RNDN);
}

static Bits round_to_integer(Type type, const mpfr_t value, mpfr_rnd_t direction) {
    /* Both functions saturate at 64 bits, and give 0 for NaN. */
    if (formats[type].is_signed) {
        const Ordinal ordinal = mpfr_get_sj(value, direction);
        return ordinal_to_bits(
            type, MAX(get_lowest_ordinal(type), MIN(ordinal, get_highest_ordinal(type))));
    }
    const Bits bits = mpfr_get_uj(value, direction);
    return MIN(bits, get_bit_mask(type));
}

Bits round_to_bits(Type type, const mpfr_t value, RoundingMode mode) {
    static const mpfr_rnd_t directions[] = {MPFR_RNDN, MPFR_RNDN, MPFR_RNDU, MPFR_RNDD, MPFR_RNDZ};
    const NumberFormat *format = &formats[type];
    if (!format->is_float) {
        return round_to_integer(type, value, directions[mode]);
    }
    if (mpfr_nan_p(value)) {
        return get_quiet_nan_bits(type);
    }
    const Bits sign = mpfr_signbit(value) ? get_sign_bit(type) : 0;
    if (!mpfr_regular_p(value)) {
        return sign | (mpfr_inf_p(value) ? get_infinity_bits(type) : 0);
    }
    const long exponent = MAX(mpfr_get_exp(value) - 1, format->min_exponent);
    if (exponent > format->max_exponent) {
        const bool rounds_toward_zero =
            mode == kRoundTowardZero || mode == (sign ? kRoundUp : kRoundDown);
        return sign | (get_infinity_bits(type) - rounds_toward_zero);
    }
    MPFR_DECL_INIT(scaled, EXACT_PRECISION);
    mpfr_mul_2si(scaled, value, format->precision - 1 - exponent, MPFR_RNDN);
    const intmax_t significand = mpfr_get_sj(scaled, directions[mode]);
    /* A carry out of the fraction increments the exponent, which gives infinity in the last
     * binade. */
    return sign | ((Bits)(exponent - format->min_exponent) * get_smallest_normal_bits(type) +
                   (Bits)(significand < 0 ? -significand : significand));
}

long get_ulp_exponent(Type type, const mpfr_t value) {
    const NumberFormat *format = &formats[type];
    const bool is_power_of_two = mpfr_min_prec(value) == 1;
    const long binade =
        mpfr_zero_p(value) ? format->min_exponent : mpfr_get_exp(value) - 1 - is_power_of_two;
    return MAX(format->min_exponent, MIN(binade, format->max_exponent)) - (format->precision - 1);
}

bool is_below_normal(Type type, const mpfr_t value) {
    return mpfr_regular_p(value) && mpfr_get_exp(value) <= formats[type].min_exponent;
}

bool is_beyond_largest(Type type, const mpfr_t value) {
    return !mpfr_nan_p(value) && (mpfr_cmp_d(value, formats[type].largest) > 0 ||
                                  mpfr_cmp_d(value, -formats[type].largest) < 0);
}

void exact_identity(Evaluation *evaluation) {
    mpfr_set(add_answer(evaluation)[0], evaluation->x, MPFR_RNDN);
}

static void negate_if_flagged(mpfr_t value, const Evaluation *evaluation, unsigned negation_flag) {
    if (evaluation->accuracy->signature.variant & negation_flag) {
        mpfr_neg(value, value, MPFR_RNDN);
    }
}

/* Adds the answer scratch + z, where `scratch` holds the product. */
static void add_sum_answer(Evaluation *evaluation) {
    mpfr_ptr sum = add_answer(evaluation)[0];
    mpfr_set(sum, evaluation->z, MPFR_RNDN);
    negate_if_flagged(sum, evaluation, NEGATED_ADDEND);
    round_to_odd(sum, mpfr_add(sum, sum, evaluation->scratch, MPFR_RNDZ));
    negate_if_flagged(sum, evaluation, NEGATED_SUM);
}

static void multiply_exactly(Evaluation *evaluation) {
    mpfr_mul(evaluation->scratch, evaluation->x, evaluation->y, MPFR_RNDN);
    negate_if_flagged(evaluation->scratch, evaluation, NEGATED_PRODUCT);
}

/* The product is rounded separately, so it may be flushed to zero. On a device without
 * infinities, its overflow makes the result unspecified. */
void exact_unfused(Evaluation *evaluation) {
    const AccuracySpec *accuracy = evaluation->accuracy;
    const Type type = accuracy->signature.results[0];
    mpfr_ptr product = evaluation->scratch;
    multiply_exactly(evaluation);
    if (accuracy->needs_finite && is_beyond_largest(type, product)) {
        mpfr_set_nan(product);
    }
    const bool may_be_zero = (accuracy->result_may_flush[0] && is_below_normal(type, product)) ||
                             (accuracy->zero_may_be_positive && mpfr_zero_p(product));
    set_from_bits(product, type, round_to_bits(type, product, accuracy->roundings[0]));
    add_sum_answer(evaluation);
    for (int sign = -1; may_be_zero && sign <= 1; sign += 2) {
        mpfr_set_zero(product, sign);
        add_sum_answer(evaluation);
    }
}

void exact_fused_or_not(Evaluation *evaluation) {
    multiply_exactly(evaluation);
    add_sum_answer(evaluation);
    exact_unfused(evaluation);
}
