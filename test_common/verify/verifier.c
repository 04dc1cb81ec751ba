#include "test_common/verify/verifier.h"

#include <stdlib.h>

#include "test_common/verify/error_statistics.h"
#include "test_common/verify/violations.h"

/* The number of failures per tile and per classify_sample value that the oracle confirms.
 * Further ones are counted as unconfirmed. Separate counts keep a frequent bug from hiding a rare
 * one. */
enum { DIRECTED_CONFIRMATION_LIMIT = 2048, SWEEP_CONFIRMATION_LIMIT = 16 };

void init_verifier(Verifier *verifier) {
    memset(verifier, 0, sizeof *verifier);
    init_evaluation(&verifier->evaluation);
}

void free_verifier(Verifier *verifier) {
    free_evaluation(&verifier->evaluation);
    free(verifier->lane_states);
    free(verifier->poisoned_planes);
}

void start_verification(Verifier *verifier, const Tile *tile, CaseStatistics *statistics) {
    if (tile->count > verifier->capacity) {
        verifier->capacity = tile->count;
        verifier->lane_states = reallocate(verifier->lane_states, tile->count, sizeof(LaneState));
        verifier->poisoned_planes =
            reallocate(verifier->poisoned_planes, tile->count, sizeof(uint16_t));
        verifier->lane_states_are_clear = false;
    }
    if (!verifier->lane_states_are_clear) {
        memset(verifier->lane_states, 0, verifier->capacity * sizeof(LaneState));
        verifier->lane_states_are_clear = true;
    }
    verifier->tile = tile;
    verifier->statistics = statistics;
    verifier->candidate_count = 0;
    verifier->confirmed_warnings = 0;
    memset(verifier->confirmed_failures, 0, sizeof verifier->confirmed_failures);
}

static bool are_lanes_equal(const Verifier *verifier, const Results *results, int a, int b,
                            size_t offset) {
    const Signature *signature = get_signature(verifier);
    bool is_equal = true;
    for (int r = 0; is_equal && r < signature->result_count; r++) {
        is_equal = memcmp(get_result_address(verifier, results, a, r, offset),
                          get_result_address(verifier, results, b, r, offset),
                          formats[signature->results[r]].size) == 0;
    }
    return is_equal;
}

static bool has_failed(const Verifier *verifier, size_t offset, int width_index) {
    return verifier->lane_states[offset].failed_widths >> width_index & 1;
}

/* Combines the ValueClass of the first operand that is not normal with that of the first
 * result. */
static size_t classify_sample(const Signature *signature, const Sample *sample) {
    ValueClass operand_class = CLASS_NORMAL;
    for (int k = 0; k < signature->operand_count && operand_class == CLASS_NORMAL; k++) {
        operand_class = classify_bits(signature->operands[k], sample->operands[k]);
    }
    return operand_class * CLASS_COUNT + classify_bits(signature->results[0], sample->actual[0]);
}

/* Ignores one-byte results, which equal the poison too often by chance. */
static bool has_poisoned_result(const Signature *signature, const Sample *sample, uint8_t poison) {
    bool found = false;
    for (int r = 0; r < signature->result_count; r++) {
        const Bits poison_bits = UINT64_MAX / 255 * poison & get_bit_mask(signature->results[r]);
        found |= sample->actual[r] == poison_bits && poison_bits > UINT8_MAX;
    }
    return found;
}

static unsigned get_confirmation_limit(const Verifier *verifier) {
    return is_directed(verifier->tile->id) ? DIRECTED_CONFIRMATION_LIMIT : SWEEP_CONFIRMATION_LIMIT;
}

static Sample get_sample_for_equal_widths(const Verifier *verifier, const Results *results,
                                          int width_index, size_t offset) {
    Sample sample = get_sample(verifier, results, width_index, offset);
    for (int other_index = 0; other_index < WIDTH_COUNT; other_index++) {
        if (results->widths >> other_index & 1 &&
            are_lanes_equal(verifier, results, width_index, other_index, offset)) {
            sample.widths |= 1U << other_index;
        }
    }
    return sample;
}

/* Only failures count toward the confirmation limit, so warnings cannot hide one. */
static void resolve_inconclusive_lane(Verifier *verifier, const Results *results, int width_index,
                                      size_t offset) {
    const Sample sample = get_sample_for_equal_widths(verifier, results, width_index, offset);
    const size_t class_pair = classify_sample(get_signature(verifier), &sample);
    if (verifier->confirmed_failures[class_pair] >= get_confirmation_limit(verifier)) {
        verifier->statistics->stopped_confirming = true;
        record_violation(verifier, (int)verifier->last_violated_rule[class_pair], &sample, false);
        return;
    }
    const OracleResult oracle_result = check_and_record_error(verifier, &sample);
    if (oracle_result.waiver) {
        verifier->confirmed_warnings++;
        verifier->last_warning_index =
            get_violation_index(oracle_result.violated_rule, oracle_result.waiver);
        record_confirmed_violation(verifier, oracle_result.violated_rule, oracle_result.waiver,
                                   &sample);
    } else if (!oracle_result.is_allowed) {
        verifier->confirmed_failures[class_pair] += !verifier->lane_states[offset].failed_widths;
        verifier->last_violated_rule[class_pair] =
            has_poisoned_result(get_signature(verifier), &sample, results->poison)
                ? RULE_MISSING_STORE
                : oracle_result.violated_rule;
        record_confirmed_violation(verifier, verifier->last_violated_rule[class_pair], NULL,
                                   &sample);
    }
}

/* Returns the mask of the lanes in the current block that are inconclusive with all waivers
 * applied. */
static const uint8_t *run_waived_fast_check(Verifier *verifier,
                                            const void *const actual[MAX_RESULTS],
                                            const uint8_t *skip_mask) {
    static const uint8_t no_lanes[BLOCK_LANES];
    FastCheck *fast_check = &verifier->waived_fast_check;
    init_waived_spec(&verifier->waived, verifier->fast_check.accuracy);
    while (apply_next_waiver(&verifier->waived)) {
    }
    set_up_fast_check(fast_check, verifier->fast_check.simd, &verifier->waived.accuracy);
    start_block(fast_check, verifier->fast_check.operands);
    return run_fast_check(fast_check, actual, skip_mask) ? fast_check->inconclusive_mask : no_lanes;
}

static void verify_width(Verifier *verifier, const Results *results, int width_index,
                         size_t block) {
    const Signature *signature = get_signature(verifier);
    const uint8_t *skip_mask = verifier->tile->skip_mask + block;
    const void *actual[MAX_RESULTS] = {NULL};
    for (int r = 0; r < signature->result_count; r++) {
        actual[r] = get_result_address(verifier, results, width_index, r, block);
    }
    const unsigned inconclusive_count = run_fast_check(&verifier->fast_check, actual, skip_mask);
    if (verifier->fast_check.accuracy->reference &&
        is_approximate(verifier->fast_check.accuracy, 0)) {
        record_block_errors(verifier, results, width_index, block, skip_mask);
    }
    if (!inconclusive_count) {
        return;
    }
    const uint8_t *needs_oracle = verifier->confirmed_warnings >= get_confirmation_limit(verifier)
                                      ? run_waived_fast_check(verifier, actual, skip_mask)
                                      : verifier->fast_check.inconclusive_mask;
    for (size_t i = 0; i < BLOCK_LANES; i++) {
        if (!verifier->fast_check.inconclusive_mask[i] ||
            has_failed(verifier, block + i, width_index)) {
            continue;
        }
        if (needs_oracle[i]) {
            resolve_inconclusive_lane(verifier, results, width_index, block + i);
        } else if (!(verifier->lane_states[block + i].warned_widths >> width_index & 1)) {
            const Sample sample =
                get_sample_for_equal_widths(verifier, results, width_index, block + i);
            record_violation(verifier, verifier->last_warning_index, &sample, false);
        }
    }
}

static bool are_blocks_different(const Verifier *verifier, const Results *results, int a, int b,
                                 size_t block) {
    const Signature *signature = get_signature(verifier);
    bool differ = false;
    for (int r = 0; !differ && r < signature->result_count; r++) {
        differ = verifier->fast_check.simd->planes_differ(
            signature->results[r], get_result_address(verifier, results, a, r, block),
            get_result_address(verifier, results, b, r, block));
    }
    return differ;
}

static bool are_all_widths_equal(const Verifier *verifier, const Results *results, int first,
                                 size_t block) {
    const Signature *signature = get_signature(verifier);
    bool differ = false;
    for (int r = 0; !differ && r < signature->result_count; r++) {
        const void *planes[WIDTH_COUNT];
        for (int width_index = 0; width_index < WIDTH_COUNT; width_index++) {
            planes[width_index] = get_result_address(
                verifier, results, results->widths >> width_index & 1 ? width_index : first, r,
                block);
        }
        differ = verifier->fast_check.simd->any_plane_differs(
            BLOCK_LANES * formats[signature->results[r]].size, planes);
    }
    return !differ;
}

/* Widths whose results are bitwise equal are verified once. */
static void verify_block(Verifier *verifier, const Results *results, size_t block) {
    const uint8_t *skip_mask = verifier->tile->skip_mask + block;
    if (!memchr(skip_mask, 0, BLOCK_LANES)) {
        return;
    }
    const void *operands[MAX_OPERANDS];
    get_input_planes(get_signature(verifier), verifier->tile, block, operands);
    start_block(&verifier->fast_check, operands);
    /* The cached reference is stale if a skipped lane's input was replaced after it was
     * computed. */
    if (verifier->fast_check.caches_reference && !memchr(skip_mask, 1, BLOCK_LANES)) {
        verifier->fast_check.cached_reference = verifier->tile->cached_reference + block;
    }
    hold_rounding(&verifier->fast_check);
    int verified_widths[WIDTH_COUNT];
    int verified_count = 0;
    for (int width_index = 0; width_index < WIDTH_COUNT; width_index++) {
        bool is_new = results->widths >> width_index & 1;
        for (int i = verified_count - 1; is_new && i >= 0; i--) {
            is_new =
                are_blocks_different(verifier, results, verified_widths[i], width_index, block);
        }
        if (is_new) {
            verified_widths[verified_count++] = width_index;
            const bool is_last =
                verified_count == 1 && are_all_widths_equal(verifier, results, width_index, block);
            verify_width(verifier, results, width_index, block);
            if (is_last) {
                return;
            }
        }
    }
}

void verify_results(Verifier *verifier, const Results *results) {
    record_executor_violation(verifier, results);
    if (results->guard_violation_widths) {
        record_guard_violation(verifier, results);
    }
    for (size_t done = 0; done < results->count; done += BLOCK_LANES) {
        verify_block(verifier, results, results->first + done);
    }
    release_rounding(&verifier->fast_check);
}
