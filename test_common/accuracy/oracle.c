#include "test_common/accuracy/oracle.h"

#include <math.h>

/* One input, with each subnormal operand either kept or flushed to zero. */
typedef struct FlushVariant {
    const AccuracySpec *accuracy;
    mpfr_srcptr extra_tolerance;
    double values[MAX_OPERANDS];
    bool is_prescribed;
    bool results_may_flush;
    bool zeros_have_no_sign;
} FlushVariant;

static bool is_representable(Type type, const mpfr_t value) {
    return round_to_bits(type, value, kRoundUp) == round_to_bits(type, value, kRoundDown);
}

static void compute_error_bound(mpfr_t bound, const FlushVariant *variant, Type type,
                                const mpfr_t value) {
    const Tolerance *tolerance = &variant->accuracy->tolerance;
    const double x = variant->values[0];
    if (tolerance->absolute > 0 && x >= tolerance->absolute_from && x <= tolerance->absolute_to) {
        mpfr_set_d(bound, tolerance->absolute, MPFR_RNDN);
        return;
    }
    if (tolerance->computed && isfinite(variant->accuracy->ulps)) {
        mpfr_set(bound, variant->extra_tolerance, MPFR_RNDN);
        return;
    }
    const double extra_ulps =
        tolerance->ulps_per_unit > 0 ? floor(tolerance->ulps_per_unit * fabs(x)) : 0;
    mpfr_set_d(bound, variant->accuracy->ulps + extra_ulps, MPFR_RNDN);
    mpfr_mul_2si(bound, bound, get_ulp_exponent(type, value), MPFR_RNDN);
    mpfr_add(bound, bound, variant->extra_tolerance, MPFR_RNDU);
}

/* Returns the farthest value within `bound` of `value`, upward if `direction` is +1 and downward
 * if it is -1. Infinity is within the bound if 2^(max_exponent + 1) is. */
static Ordinal find_bound_endpoint(const AccuracySpec *accuracy, Type type, const mpfr_t value,
                                   const mpfr_t bound, int direction, bool *is_below_normal_range) {
    MPFR_DECL_INIT(endpoint, EXACT_PRECISION);
    round_to_odd(endpoint,
                 (direction > 0 ? mpfr_add : mpfr_sub)(endpoint, value, bound, MPFR_RNDZ));
    *is_below_normal_range |= is_below_normal(type, endpoint);
    if (mpfr_zero_p(endpoint)) {
        return direction > 0 ? 0 : -1;
    }
    if (mpfr_sgn(endpoint) * direction > 0 &&
        mpfr_get_exp(endpoint) > formats[type].max_exponent + 1) {
        const Ordinal infinity =
            direction > 0 ? get_highest_ordinal(type) : get_lowest_ordinal(type);
        const bool is_early =
            bits_to_ordinal(type, round_to_bits(type, value, kRoundToNearestEven)) != infinity;
        return accuracy->rejects_early_overflow && is_early ? infinity - direction : infinity;
    }
    return bits_to_ordinal(type,
                           round_to_bits(type, endpoint, direction > 0 ? kRoundDown : kRoundUp));
}

static double compute_plausible_error(const FlushVariant *variant, const mpfr_t value) {
    const double result = mpfr_get_d(value, MPFR_RNDN);
    if (!variant->accuracy->checks_plausibility || !isfinite(result)) {
        return INFINITY;
    }
    return fmax(PLAUSIBLE_RELATIVE_ERROR * fabs(result),
                variant->accuracy->tolerance.get_plausible_error(variant->values, result));
}

/* Adds the values within the error bound. Returns whether an endpoint of the bound is
 * subnormal. */
static bool allow_within_bound(AllowedSet *allowed, const FlushVariant *variant, Type type,
                               const mpfr_t value) {
    const AccuracySpec *accuracy = variant->accuracy;
    MPFR_DECL_INIT(bound, EXACT_PRECISION);
    compute_error_bound(bound, variant, type, value);
    if (accuracy->allows_formula) {
        const double formula_error =
            accuracy->tolerance.get_formula_error(variant->values, mpfr_get_d(value, MPFR_RNDN));
        if (mpfr_cmp_d(bound, formula_error) < 0) {
            mpfr_set_d(bound, formula_error, MPFR_RNDN);
        }
    }
    if (isinf(accuracy->ulps)) {
        mpfr_set_d(bound, compute_plausible_error(variant, value), MPFR_RNDN);
    }
    if (mpfr_inf_p(bound)) {
        allow_range(allowed, get_lowest_ordinal(type), get_highest_ordinal(type));
        allowed->anything = !has_flag(accuracy, REJECTS_SPURIOUS_NAN);
        return false;
    }
    bool reaches_below_normal = false;
    const Ordinal lowest =
        find_bound_endpoint(accuracy, type, value, bound, -1, &reaches_below_normal);
    const Ordinal highest =
        find_bound_endpoint(accuracy, type, value, bound, 1, &reaches_below_normal);
    allow_range(allowed, lowest, highest);
    return reaches_below_normal;
}

static bool is_result_unspecified(const FlushVariant *variant, Type type, const mpfr_t value) {
    const AccuracySpec *accuracy = variant->accuracy;
    const double *x = variant->values;
    if (accuracy->needs_ordered && isunordered(x[0], x[1])) {
        return true;
    }
    if (mpfr_inf_p(variant->extra_tolerance) || !accuracy->needs_finite) {
        return mpfr_inf_p(variant->extra_tolerance) ||
               (accuracy->has_no_limit && isinf(compute_plausible_error(variant, value)));
    }
    return !isfinite(x[0]) || !isfinite(x[1]) || !isfinite(x[2]) || !mpfr_number_p(value) ||
           (formats[type].is_float && is_beyond_largest(type, value));
}

static AllowedSet compute_allowed_set(const FlushVariant *variant, int result, const mpfr_t value) {
    const AccuracySpec *accuracy = variant->accuracy;
    const Type type = accuracy->signature.results[result];
    AllowedSet allowed = {.anything = accuracy->accepts_any_result ||
                                      is_result_unspecified(variant, type, value)};
    if (allowed.anything) {
        return allowed;
    }
    if (formats[type].is_float && mpfr_nan_p(value)) {
        allowed.quiet_nan = true;
        allowed.signaling_nan = !has_flag(accuracy, NEEDS_QUIET_NAN);
        return allowed;
    }
    /* An exact zero or infinity must be returned exactly, except under relaxed math. */
    const bool is_special =
        mpfr_inf_p(value) || (mpfr_zero_p(value) && mpfr_zero_p(variant->extra_tolerance));
    const bool must_be_exact =
        !has_flag(accuracy, IS_RELAXED) && !accuracy->has_no_limit &&
        (is_special || (variant->is_prescribed && is_representable(type, value)));
    bool may_be_subnormal = is_below_normal(type, value);
    if (is_approximate(accuracy, result) && !must_be_exact) {
        may_be_subnormal |= allow_within_bound(&allowed, variant, type, value);
    } else {
        for (int i = 0; i < accuracy->rounding_count; i++) {
            const Ordinal ordinal =
                bits_to_ordinal(type, round_to_bits(type, value, accuracy->roundings[i]));
            allow_range(&allowed, ordinal, ordinal);
        }
    }
    if (!formats[type].is_float) {
        return allowed;
    }
    const bool has_negative_zero = contains_bits(&allowed, type, get_sign_bit(type));
    const bool has_zero = has_negative_zero || contains_bits(&allowed, type, 0);
    const bool may_flush =
        may_be_subnormal && variant->results_may_flush && accuracy->result_may_flush[result];
    if ((may_flush && !accuracy->restricts_flushing) ||
        (has_negative_zero && accuracy->zero_may_be_positive) ||
        (has_zero && (accuracy->zero_has_no_sign || variant->zeros_have_no_sign))) {
        allow_both_zeros(&allowed);
    } else if (may_flush &&
               classify_bits(type, round_to_bits(type, value, accuracy->roundings[0])) !=
                   CLASS_NORMAL) {
        const Ordinal signed_zero = mpfr_signbit(value) ? -1 : 0;
        allow_range(&allowed, signed_zero, signed_zero);
    }
    return allowed;
}

/* Returns whether all actual results match the same answer, and adds the values that each answer
 * allows to `accumulated`. */
static bool check_variant(const FlushVariant *variant, const Evaluation *evaluation,
                          AllowedSet accumulated[MAX_RESULTS]) {
    const Signature *signature = &variant->accuracy->signature;
    bool any_answer_matches = false;
    for (int a = 0; a < evaluation->answer_count; a++) {
        /* If the first result is unspecified because it is not finite, the second is too. */
        const bool is_unspecified =
            variant->accuracy->needs_finite &&
            is_result_unspecified(variant, signature->results[0], evaluation->answers[a][0]);
        bool matches_answer = true;
        for (int r = 0; r < signature->result_count; r++) {
            const AllowedSet allowed =
                is_unspecified ? (AllowedSet){.anything = true}
                               : compute_allowed_set(variant, r, evaluation->answers[a][r]);
            matches_answer &= contains_bits(&allowed, signature->results[r], evaluation->actual[r]);
            merge_allowed_set(&accumulated[r], &allowed);
        }
        any_answer_matches |= matches_answer;
    }
    return any_answer_matches;
}

static double compute_error(const FlushVariant *variant, Type type, const mpfr_t value,
                            Bits actual) {
    if (!mpfr_number_p(value) || classify_bits(type, actual) == CLASS_NAN) {
        const bool matches = mpfr_nan_p(value) ? classify_bits(type, actual) == CLASS_NAN
                                               : actual == round_to_bits(type, value, kRoundUp);
        return matches ? 0 : INFINITY;
    }
    MPFR_DECL_INIT(error, EXACT_PRECISION);
    MPFR_DECL_INIT(bound, EXACT_PRECISION);
    set_from_bits(error, type, actual);
    if (mpfr_inf_p(error)) {
        mpfr_set_si_2exp(error, mpfr_sgn(error), formats[type].max_exponent + 1, MPFR_RNDN);
        if (mpfr_sgn(error) == mpfr_sgn(value) && mpfr_cmpabs(value, error) > 0) {
            return 0;
        }
    }
    mpfr_sub(error, error, value, MPFR_RNDZ);
    mpfr_set_si_2exp(bound, 1, get_ulp_exponent(type, value), MPFR_RNDN);
    if (has_varying_bound(variant->accuracy)) {
        compute_error_bound(bound, variant, type, value);
    }
    mpfr_div(error, error, bound, MPFR_RNDZ);
    return fabs(mpfr_get_d(error, MPFR_RNDN));
}

static double compute_answer_error(const FlushVariant *variant, const Evaluation *evaluation,
                                   int answer) {
    const Signature *signature = &variant->accuracy->signature;
    double largest = 0;
    for (int r = 0; r < signature->result_count; r++) {
        const Type type = signature->results[r];
        const mpfr_srcptr value = evaluation->answers[answer][r];
        if (is_approximate(variant->accuracy, r) &&
            !((variant->accuracy->needs_finite || mpfr_inf_p(variant->extra_tolerance)) &&
              is_result_unspecified(variant, type, value))) {
            largest = fmax(largest, compute_error(variant, type, value, evaluation->actual[r]));
        }
    }
    return largest;
}

static double compute_min_error(const FlushVariant *variant, const Evaluation *evaluation) {
    double min_error = INFINITY;
    for (int a = 0; a < evaluation->answer_count; a++) {
        min_error = fmin(min_error, compute_answer_error(variant, evaluation, a));
    }
    return min_error;
}

/* Tries each combination of subnormal operands flushed to +0 or -0. Option 0 keeps an operand, 1
 * flushes it to the zero of the same sign, and 2 to the zero of the opposite sign. */
static bool check_flushed_operands(Evaluation *evaluation, const AccuracySpec *accuracy,
                                   const Bits operands[MAX_OPERANDS],
                                   const Bits actual[MAX_RESULTS],
                                   AllowedSet accumulated[MAX_RESULTS]) {
    const Signature *signature = &accuracy->signature;
    int option_counts[MAX_OPERANDS] = {1, 1, 1};
    for (int k = 0; k < signature->operand_count; k++) {
        const ValueClass value_class = classify_bits(signature->operands[k], operands[k]);
        if (formats[signature->operands[k]].is_float &&
            (value_class == CLASS_SUBNORMAL
                 ? accuracy->operand_may_flush[k]
                 : value_class == CLASS_ZERO && accuracy->zero_has_no_sign)) {
            option_counts[k] = accuracy->restricts_flushing ? 2 : 3;
        }
    }
    for (int combination = 1; combination < option_counts[0] * option_counts[1] * option_counts[2];
         combination++) {
        Bits flushed[MAX_OPERANDS] = {0};
        for (int k = 0, quotient = combination; k < signature->operand_count;
             quotient /= option_counts[k++]) {
            const int option = quotient % option_counts[k];
            const Bits sign = get_sign_bit(signature->operands[k]);
            flushed[k] =
                option == 0 ? operands[k] : (option == 1 ? operands[k] : ~operands[k]) & sign;
        }
        /* The two results of a call may be computed from zeros of different signs. */
        FlushVariant variant = {.accuracy = accuracy,
                                .extra_tolerance = evaluation->extra_tolerance,
                                .results_may_flush = true,
                                .zeros_have_no_sign = signature->result_count > 1};
        get_operand_values(signature, flushed, variant.values);
        variant.is_prescribed = is_result_prescribed(accuracy, flushed);
        evaluate(evaluation, accuracy, flushed, actual);
        if (check_variant(&variant, evaluation, accumulated)) {
            return true;
        }
    }
    return false;
}

static bool is_explained_by_flushing(Evaluation *evaluation, const FlushVariant *variant,
                                     const Bits operands[MAX_OPERANDS],
                                     const Bits actual[MAX_RESULTS]) {
    AccuracySpec accuracy = *variant->accuracy;
    for (int k = 0; k < MAX_OPERANDS; k++) {
        accuracy.operand_may_flush[k] = true;
    }
    for (int r = 0; r < MAX_RESULTS; r++) {
        accuracy.result_may_flush[r] = true;
    }
    accuracy.restricts_flushing = false;
    FlushVariant flushing_variant = *variant;
    flushing_variant.accuracy = &accuracy;
    AllowedSet ignored[MAX_RESULTS] = {{0}};
    evaluate(evaluation, &accuracy, operands, actual);
    return check_variant(&flushing_variant, evaluation, ignored) ||
           check_flushed_operands(evaluation, &accuracy, operands, actual, ignored);
}

static Rule classify_violation(Evaluation *evaluation, const FlushVariant *variant,
                               const Bits operands[MAX_OPERANDS], const Bits actual[MAX_RESULTS],
                               const AllowedSet allowed[MAX_RESULTS]) {
    const Signature *signature = &variant->accuracy->signature;
    const bool second_is_wrong =
        signature->result_count > 1 && contains_bits(&allowed[0], signature->results[0], actual[0]);
    const int result = second_is_wrong ? 1 : 0;
    const Type type = signature->results[result];
    if (is_explained_by_flushing(evaluation, variant, operands, actual)) {
        return variant->is_prescribed && variant->accuracy->operand_may_flush[0]
                   ? RULE_PRESCRIBED_FLUSHED
                   : RULE_FLUSHED;
    }
    if (formats[type].is_float && classify_bits(type, actual[result]) == CLASS_ZERO &&
        contains_bits(&allowed[result], type, actual[result] ^ get_sign_bit(type))) {
        return RULE_ZERO_SIGN;
    }
    if (variant->is_prescribed) {
        return RULE_PRESCRIBED;
    }
    if (classify_bits(type, actual[result]) == CLASS_NAN) {
        return RULE_SPURIOUS_NAN;
    }
    return is_approximate(variant->accuracy, result) ? RULE_ERROR_LIMIT : RULE_EXACT;
}

static OracleResult check_without_waivers(Evaluation *evaluation, const AccuracySpec *accuracy,
                                          const Bits operands[MAX_OPERANDS],
                                          const Bits actual[MAX_RESULTS]) {
    const Signature *signature = &accuracy->signature;
    FlushVariant variant = {.accuracy = accuracy, .extra_tolerance = evaluation->extra_tolerance};
    get_operand_values(signature, operands, variant.values);
    evaluate(evaluation, accuracy, operands, actual);
    variant.is_prescribed =
        (evaluation->is_prescribed || is_result_prescribed(accuracy, operands)) &&
        is_representable(signature->results[0], evaluation->answers[0][0]);

    OracleResult oracle_result = {.error = compute_min_error(&variant, evaluation)};
    oracle_result.is_allowed = check_variant(&variant, evaluation, oracle_result.allowed);
    if (oracle_result.is_allowed) {
        const bool used_extra_tolerance = !has_varying_bound(accuracy) &&
                                          !mpfr_zero_p(variant.extra_tolerance) &&
                                          oracle_result.error > accuracy->ulps;
        oracle_result.error = used_extra_tolerance ? 0 : oracle_result.error;
        return oracle_result;
    }
    /* Even a prescribed subnormal result may be flushed: the device may be unable to produce
     * it. */
    variant.results_may_flush = true;
    oracle_result.is_allowed =
        check_variant(&variant, evaluation, oracle_result.allowed) ||
        ((!variant.is_prescribed || accuracy->prescribed_operands_may_flush ||
          accuracy->zero_has_no_sign) &&
         check_flushed_operands(evaluation, accuracy, operands, actual, oracle_result.allowed));
    if (oracle_result.is_allowed) {
        oracle_result.error = 0;
    } else {
        oracle_result.violated_rule =
            classify_violation(evaluation, &variant, operands, actual, oracle_result.allowed);
    }
    return oracle_result;
}

OracleResult run_oracle(Evaluation *evaluation, const AccuracySpec *accuracy,
                        const Bits operands[MAX_OPERANDS], const Bits actual[MAX_RESULTS]) {
    OracleResult oracle_result = check_without_waivers(evaluation, accuracy, operands, actual);
    if (oracle_result.is_allowed) {
        return oracle_result;
    }
    WaivedSpec waived;
    init_waived_spec(&waived, accuracy);
    for (const Waiver *waiver; !oracle_result.waiver && (waiver = apply_next_waiver(&waived));) {
        const OracleResult waived_result =
            check_without_waivers(evaluation, &waived.accuracy, operands, actual);
        oracle_result.waiver = waived_result.is_allowed ? waiver : NULL;
        oracle_result.waived_error = waived_result.error;
    }
    evaluation->accuracy = accuracy;
    return oracle_result;
}
