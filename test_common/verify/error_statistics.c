#include "test_common/verify/error_statistics.h"

#include "test_common/verify/violations.h"

OracleResult check_and_record_error(Verifier *verifier, const Sample *sample) {
    CaseStatistics *statistics = verifier->statistics;
    const AccuracySpec *accuracy = verifier->fast_check.accuracy;
    const OracleResult oracle_result = check_sample(&verifier->evaluation, accuracy, sample);
    const double error = oracle_result.waiver ? oracle_result.waived_error : oracle_result.error;
    statistics->oracle_count++;
    record_error_magnitude(
        statistics, bits_to_value(accuracy->signature.operands[0], sample->operands[0]), error);
    if (is_approximate(accuracy, 0) &&
        (!statistics->has_worst || error > statistics->worst_error)) {
        statistics->has_worst = true;
        statistics->worst_error = error;
        statistics->worst = *sample;
    }
    return oracle_result;
}

void add_worst_error_candidate(Verifier *verifier, const Results *results, int width_index,
                               size_t block, const uint8_t *skip_mask) {
    const FastCheck *fast_check = &verifier->fast_check;
    const int capacity = get_candidate_capacity(fast_check);
    const double estimate = fast_check->largest_error;
    Candidate *candidates = verifier->candidates;
    const int last_result =
        is_approximate(fast_check->accuracy, get_signature(verifier)->result_count - 1)
            ? get_signature(verifier)->result_count - 1
            : 0;
    for (size_t i = 0; i < BLOCK_LANES; i++) {
        if (skip_mask[i] || fast_check->inconclusive_mask[i] ||
            (fast_check->errors[0][i] != estimate &&
             fast_check->errors[last_result][i] != estimate)) {
            continue;
        }
        verifier->candidate_count =
            verifier->candidate_count < capacity ? verifier->candidate_count + 1 : capacity;
        int index = verifier->candidate_count - 1;
        for (; index > 0 && candidates[index - 1].estimate < estimate; index--) {
            candidates[index] = candidates[index - 1];
        }
        candidates[index] =
            (Candidate){estimate, get_sample(verifier, results, width_index, block + i)};
        return;
    }
}

void add_block_to_profile(Verifier *verifier, const uint8_t *skip_mask) {
    const FastCheck *fast_check = &verifier->fast_check;
    for (size_t i = 0; i < BLOCK_LANES; i++) {
        if (!skip_mask[i]) {
            record_error_magnitude(verifier->statistics, fast_check->unflushed.lanes.x[i],
                                   fast_check->errors[0][i]);
        }
    }
}

void finish_verification(Verifier *verifier) {
    for (int i = 0; i < verifier->candidate_count; i++) {
        const Sample *sample = &verifier->candidates[i].sample;
        const OracleResult oracle_result = check_and_record_error(verifier, sample);
        /* The oracle's result overrides the fast check, even for a lane that was accepted. */
        if (!oracle_result.is_allowed) {
            record_confirmed_violation(verifier, oracle_result.violated_rule, oracle_result.waiver,
                                       sample);
        }
    }
    if (verifier->candidate_count) {
        const double ceiling =
            verifier->candidates[0].estimate + get_fast_check_margin(&verifier->fast_check);
        verifier->statistics->error_ceiling = MAX(verifier->statistics->error_ceiling, ceiling);
    }
}
