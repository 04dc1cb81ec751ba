#include "test_common/verify/fast_check.h"

#include <math.h>

#include "test_common/verify/flush_variants.h"
#include "test_common/verify/lane_mask.h"
#include "test_common/verify/reference_block.h"

static const FastReference no_reference = {.flags = WRITES_BITS};

static bool can_cache_reference(const AccuracySpec *accuracy, const FastReference *reference) {
    const Signature *signature = &accuracy->signature;
    return has_flag(accuracy, IS_RELAXED) && is_approximate(accuracy, 0) &&
           signature->result_count == 1 && !accuracy->tolerance.computed &&
           !accuracy->launch_may_change_operands && reference->compute &&
           !(reference->flags & (WRITES_BITS | READS_RESULTS));
}

void set_up_fast_check(FastCheck *fast_check, const Simd *simd, const AccuracySpec *accuracy) {
    fast_check->simd = simd;
    fast_check->accuracy = accuracy;
    fast_check->reference = accuracy->reference ? accuracy->reference : &no_reference;
    fast_check->caches_reference = can_cache_reference(accuracy, fast_check->reference);
    fast_check->uses_host_rounding = false;
    for (Type type = khalf; type <= kdouble; type++) {
        fast_check->uses_host_rounding |=
            uses_type(&accuracy->signature, type) && !is_approximate(accuracy, 0);
    }
}

double get_fast_check_margin(const FastCheck *fast_check) {
    const bool is_double = fast_check->accuracy->signature.results[0] == kdouble;
    return is_double ? fast_check->reference->margin_ulps : NARROW_MARGIN;
}

void start_block(FastCheck *fast_check, const void *const operands[MAX_OPERANDS]) {
    memcpy(fast_check->operands, operands, sizeof fast_check->operands);
    fast_check->has_unflushed = false;
    fast_check->cached_reference = NULL;
}

void hold_rounding(FastCheck *fast_check) {
    const AccuracySpec *accuracy = fast_check->accuracy;
    if (!fast_check->holds_rounding && needs_host_rounding(fast_check, accuracy->roundings[0])) {
        set_round(accuracy->roundings[0], accuracy->signature.results[0]);
        fast_check->holds_rounding = true;
    }
}

void release_rounding(FastCheck *fast_check) {
    if (fast_check->holds_rounding) {
        set_round(kRoundToNearestEven, kdouble);
        fast_check->holds_rounding = false;
    }
}

static double get_ulp_size(Type type, double value) {
    const NumberFormat *format = &formats[type];
    return ldexp(1, ilogb(fmax(fabs(value), format->smallest_normal)) - format->precision + 1);
}

static bool is_zero_allowed(const FastCheck *fast_check, int result,
                            const double operands[MAX_OPERANDS], double reference, Bits actual) {
    const AccuracySpec *accuracy = fast_check->accuracy;
    const Type type = accuracy->signature.results[result];
    if (reference == 0) {
        return accuracy->zero_has_no_sign || (accuracy->zero_may_be_positive && actual == 0);
    }
    if (accuracy->restricts_flushing) {
        const double largest_subnormal = bits_to_value(type, get_smallest_normal_bits(type) - 1);
        return accuracy->result_may_flush[result] && fabs(reference) <= largest_subnormal &&
               (actual != 0) == (reference < 0);
    }
    OperandTest *is_prescribed = accuracy->is_prescribed;
    const double remaining_ulps = accuracy->ulps > 0 && isfinite(accuracy->ulps) &&
                                          !has_varying_bound(accuracy) &&
                                          !(is_prescribed && is_prescribed(operands))
                                      ? accuracy->ulps - get_fast_check_margin(fast_check) - 1
                                      : 0;
    const double threshold_factor =
        1 + fmax(remaining_ulps, 0) / (double)get_smallest_normal_bits(type);
    return accuracy->result_may_flush[result] &&
           fabs(reference) < threshold_factor * formats[type].smallest_normal;
}

/* Checks the exceptions that are too rare or too varied to vectorize: unspecified results,
 * flushed results, the sign of zero, and the error of a relaxed function's formula. */
static bool is_allowed_by_exception(const FastCheck *fast_check, const ReferenceArgs *lanes,
                                    int result, size_t lane, double *error) {
    const AccuracySpec *accuracy = fast_check->accuracy;
    const Type type = accuracy->signature.results[result];
    const Bits actual = load_bits(type, fast_check->actual[result], lane);
    const double reference = lanes->values_f64[result][lane];
    const double operands[MAX_OPERANDS] = {lanes->x[lane], lanes->y[lane], lanes->z[lane]};
    if ((accuracy->needs_finite && !(isfinite(operands[0]) && isfinite(operands[1]))) ||
        (accuracy->needs_ordered && isunordered(operands[0], operands[1]))) {
        return true;
    }
    if (!formats[type].is_float || double_to_bits(reference) == UNKNOWN_BITS) {
        return false;
    }
    if (accuracy->needs_finite && !(fabs(reference) <= formats[type].largest * (1 + 0x1p-20))) {
        return true;
    }
    if (get_magnitude_bits(type, actual) == 0 &&
        is_zero_allowed(fast_check, result, operands, reference, actual)) {
        return true;
    }
    if (!accuracy->allows_formula) {
        return false;
    }
    const double bound = accuracy->tolerance.get_formula_error(operands, reference);
    const double distance = fabs(bits_to_value(type, actual) - reference);
    const bool is_within_bound = distance <= bound * (1 - 0x1p-20);
    *error = is_within_bound && isfinite(bound) ? distance / get_ulp_size(type, reference) : 0;
    return is_within_bound || isinf(bound);
}

/* Simd.measure accepts every result if there is no ulp limit. Adds the lanes with a spurious NaN
 * or an implausibly large error to `inconclusive_mask`. */
static void mark_implausible(const AccuracySpec *accuracy, const Measurement *measurement,
                             const double *z_values, uint8_t *inconclusive_mask) {
    const double safety_factor = 1 - 0x1p-20;
    const double largest = formats[measurement->type].largest;
    for (size_t i = 0; i < BLOCK_LANES; i++) {
        const double reference = measurement->reference[i];
        const double actual = measurement->actual[i];
        const double distance = fabs(actual - reference);
        const bool overflows = fabs(reference) > largest && actual == copysign(INFINITY, reference);
        if (overflows || (distance <= PLAUSIBLE_RELATIVE_ERROR * safety_factor * fabs(reference) &&
                          isfinite(reference))) {
            continue;
        }
        const bool is_unknown = double_to_bits(reference) == UNKNOWN_BITS;
        const bool is_spurious_nan = isnan(actual) && (is_unknown || !isnan(reference));
        inconclusive_mask[i] |= is_spurious_nan && has_flag(accuracy, REJECTS_SPURIOUS_NAN);
        if (accuracy->checks_plausibility && actual != reference &&
            (is_unknown || !isnan(reference))) {
            const double operands[MAX_OPERANDS] = {measurement->x[i], measurement->y[i],
                                                   z_values[i]};
            const double bound =
                accuracy->tolerance.get_plausible_error(operands, is_unknown ? 0 : reference);
            inconclusive_mask[i] |= isfinite(bound) && !(distance <= bound * safety_factor);
        }
    }
}

/* Sets `inconclusive_mask` to the lanes outside `resolved_mask` that `reference_block` does not
 * accept, and returns their count. */
static unsigned check_result(FastCheck *fast_check, ReferenceBlock *reference_block, int result,
                             const uint8_t *resolved_mask, uint8_t *inconclusive_mask) {
    const AccuracySpec *accuracy = fast_check->accuracy;
    const Type type = accuracy->signature.results[result];
    const ReferenceArgs *lanes = &reference_block->lanes;
    const bool is_unflushed = reference_block == &fast_check->unflushed;
    double *errors = is_unflushed ? fast_check->errors[result] : fast_check->alternate_errors;
    double largest = 0;
    bool has_inconclusive = false;
    if (is_approximate(accuracy, result)) {
        const double *actual = widen_plane(fast_check, type, fast_check->actual[result],
                                           fast_check->actual_values[result]);
        const Measurement measurement = {
            accuracy, type,          get_fast_check_margin(fast_check),
            lanes->x, lanes->y,      lanes->values_f64[result],
            actual,   lanes->bounds, reference_block->error_scales[result],
            errors};
        if (!reference_block->has_error_scales[result]) {
            fast_check->simd->compute_error_scales(&measurement);
            reference_block->has_error_scales[result] = true;
        }
        has_inconclusive =
            fast_check->simd->measure_errors(&measurement, inconclusive_mask, &largest);
        if (accuracy->checks_plausibility || has_flag(accuracy, REJECTS_SPURIOUS_NAN)) {
            mark_implausible(accuracy, &measurement, lanes->z,
                             has_inconclusive ? inconclusive_mask
                                              : memset(inconclusive_mask, 0, BLOCK_LANES));
            has_inconclusive = true;
        }
    } else {
        has_inconclusive = fast_check->simd->compare_planes(
            type, lanes->expected[result], fast_check->actual[result], inconclusive_mask);
    }
    if (!has_inconclusive) {
        memset(inconclusive_mask, 0, BLOCK_LANES);
    }
    unsigned count =
        has_inconclusive ? fast_check->simd->subtract_mask(inconclusive_mask, resolved_mask) : 0;
    const bool has_exceptions = accuracy->result_may_flush[result] ||
                                accuracy->zero_may_be_positive || accuracy->zero_has_no_sign ||
                                accuracy->needs_finite || accuracy->needs_ordered;
    if (count && has_exceptions && !(fast_check->reference->flags & WRITES_BITS)) {
        FOR_EACH_MARKED_LANE(mark, inconclusive_mask) {
            const size_t lane = (size_t)(mark - inconclusive_mask);
            errors[lane] = 0;
            *mark = !is_allowed_by_exception(fast_check, lanes, result, lane, &errors[lane]);
            count -= !*mark;
            largest = MAX(largest, errors[lane]);
        }
    }
    fast_check->largest_error = MAX(fast_check->largest_error, is_unflushed ? largest : 0);
    return count;
}

unsigned check_variant(FastCheck *fast_check, ReferenceBlock *reference_block,
                       const uint8_t *resolved_mask, uint8_t *inconclusive_mask) {
    unsigned count = check_result(fast_check, reference_block, 0, resolved_mask, inconclusive_mask);
    uint8_t second_mask[BLOCK_LANES];
    if (fast_check->accuracy->signature.result_count > 1 &&
        check_result(fast_check, reference_block, 1, resolved_mask, second_mask)) {
        count = 0;
        for (size_t i = 0; i < BLOCK_LANES; i++) {
            inconclusive_mask[i] |= second_mask[i];
            count += inconclusive_mask[i];
        }
    }
    return count;
}

static bool is_bitwise_equal(const FastCheck *fast_check) {
    const Signature *signature = &fast_check->accuracy->signature;
    bool matches = true;
    for (int r = 0; matches && r < signature->result_count; r++) {
        matches = !is_approximate(fast_check->accuracy, r) &&
                  !fast_check->simd->planes_differ(signature->results[r],
                                                   fast_check->unflushed.lanes.expected[r],
                                                   fast_check->actual[r]);
    }
    return matches;
}

unsigned run_fast_check(FastCheck *fast_check, const void *const actual[MAX_RESULTS],
                        const uint8_t *skip_mask) {
    const AccuracySpec *accuracy = fast_check->accuracy;
    if (accuracy->accepts_any_result) {
        return 0;
    }
    if (fast_check->reference == &no_reference) {
        release_rounding(fast_check);
        return fast_check->simd->subtract_mask(
            memset(fast_check->inconclusive_mask, 1, BLOCK_LANES), skip_mask);
    }
    const bool sees_results = fast_check->reference->flags & READS_RESULTS;
    memcpy(fast_check->actual, actual, sizeof fast_check->actual);
    for (int r = 0; sees_results && r < accuracy->signature.result_count; r++) {
        fast_check->simd->widen(accuracy->signature.results[r], actual[r],
                                fast_check->actual_values[r]);
    }
    if (sees_results || !fast_check->has_unflushed) {
        compute_reference_block(fast_check, &fast_check->unflushed, fast_check->operands,
                                accuracy->roundings[0], false);
        fast_check->has_unflushed = true;
    }
    if (fast_check->holds_rounding && is_bitwise_equal(fast_check)) {
        return 0;
    }
    release_rounding(fast_check);
    fast_check->largest_error = 0;
    unsigned remaining =
        check_variant(fast_check, &fast_check->unflushed, skip_mask, fast_check->inconclusive_mask);
    for (int i = 0; remaining && i < accuracy->rounding_count; i++) {
        if (i > 0) {
            uint8_t all_lanes[BLOCK_LANES];
            remaining = try_variant(fast_check, fast_check->operands, accuracy->roundings[i], false,
                                    memset(all_lanes, 1, BLOCK_LANES));
        }
        remaining = try_flush_variants(fast_check, accuracy->roundings[i], remaining);
    }
    return remaining;
}

void mark_undefined_by_reference(FastCheck *fast_check, uint8_t *mask) {
    const void *const *operands = fast_check->operands;
    get_reference_function(fast_check->accuracy->undefined, fast_check->simd->isa)(
        &(ReferenceArgs){.accuracy = fast_check->accuracy,
                         .operands = {operands[0], operands[1], operands[2]},
                         .expected = {mask}});
}

void mark_overflowing_lanes(FastCheck *fast_check, uint8_t *mask, double *cached_reference) {
    const Signature *signature = &fast_check->accuracy->signature;
    const NumberFormat *format = &formats[signature->results[0]];
    if (fast_check->reference->flags & WRITES_BITS || !format->is_float) {
        return;
    }
    /* A result within any relaxed error limit of this magnitude is still finite. */
    const double safe_magnitude = format->largest * 0.99;
    const Domain finite = domain_between(kdouble, -safe_magnitude, safe_magnitude);
    memset(fast_check->actual_values, 0, sizeof fast_check->actual_values);
    compute_reference_block(fast_check, &fast_check->alternate, fast_check->operands,
                            kRoundToNearestEven, false);
    fast_check->simd->mark_outside_domain(kdouble, fast_check->alternate.lanes.values_f64[0],
                                          &finite, mask);
    if (fast_check->caches_reference) {
        memcpy(cached_reference, fast_check->alternate.values_f64[0],
               sizeof fast_check->alternate.values_f64[0]);
    }
}
