#include "test_common/verify/violations.h"

#include <assert.h>

static_assert(VIOLATION_COUNT <= 32, "LaneState.violations needs a bit for each violation index");

Sample get_sample(const Verifier *verifier, const Results *results, int width_index,
                  size_t offset) {
    const Signature *signature = get_signature(verifier);
    Sample sample = {.tile = verifier->tile->id, .offset = offset, .widths = 1U << width_index};
    load_input(signature, verifier->tile, offset, sample.operands);
    load_vectors(signature, verifier->tile, offset, 1, &sample.vectors);
    for (int r = 0; r < signature->result_count; r++) {
        sample.actual[r] = load_bits(signature->results[r], results->planes[width_index][r],
                                     offset - results->first);
    }
    return sample;
}

/* The sign and payload of a NaN result are never verified, so they are excluded from the
 * hash. */
static uint64_t hash_sample(const Signature *signature, const Sample *sample, unsigned widths) {
    Random hash = {0};
    for (int k = 0; k < signature->operand_count; k++) {
        hash = derive_stream(hash, sample->operands[k]);
        for (int lane = 0; lane < signature->vector_lanes; lane++) {
            hash = derive_stream(hash, sample->vectors.operands[k][lane]);
        }
    }
    for (int r = 0; r < signature->result_count; r++) {
        const Type type = signature->results[r];
        const bool is_nan = classify_bits(type, sample->actual[r]) == CLASS_NAN;
        hash = derive_stream(hash, is_nan ? get_quiet_nan_bits(type) : sample->actual[r]);
    }
    uint64_t sum = 0;
    for (unsigned w = 0; w < WIDTH_COUNT; w++) {
        sum += widths >> w & 1 ? derive_stream(hash, w).state : 0;
    }
    return sum;
}

static void set_example(const Verifier *verifier, Violation *violation, const Sample *sample) {
    violation->first = *sample;
    violation->detail[0] = '\0';
    load_vectors(get_signature(verifier), verifier->tile, sample->offset,
                 get_first_width(sample->widths), &violation->first.vectors);
}

static void count_violation(Verifier *verifier, Violation *violation, const Sample *sample) {
    if (!violation->count++) {
        set_example(verifier, violation, sample);
    }
}

void record_violation(Verifier *verifier, int violation_index, const Sample *sample,
                      bool is_confirmed) {
    const bool is_warning = violation_index >= RULE_COUNT;
    LaneState *state = &verifier->lane_states[sample->offset];
    uint8_t *recorded_widths = is_warning ? &state->warned_widths : &state->failed_widths;
    const unsigned new_widths = sample->widths & ~(unsigned)*recorded_widths;
    if (!new_widths) {
        return;
    }
    verifier->statistics->failed += !is_warning && is_confirmed && !state->failed_widths;
    verifier->lane_states_are_clear = false;
    *recorded_widths |= (uint8_t)new_widths;
    Violation *violation = &verifier->statistics->violations[violation_index];
    violation->widths |= new_widths;
    violation->fingerprint += hash_sample(get_signature(verifier), sample, new_widths);
    if (state->violations >> violation_index & 1) {
        return;
    }
    state->violations |= UINT32_C(1) << violation_index;
    if (is_confirmed) {
        count_violation(verifier, violation, sample);
    } else {
        violation->unconfirmed++;
    }
}

void record_confirmed_violation(Verifier *verifier, Rule rule, const Waiver *waiver,
                                const Sample *sample) {
    const int violation_index = get_violation_index(rule, waiver);
    Violation *violation = &verifier->statistics->violations[violation_index];
    if (!violation->count || is_more_severe(waiver, violation->waiver)) {
        violation->waiver = waiver;
        set_example(verifier, violation, sample);
    }
    record_violation(verifier, violation_index, sample, true);
}

void record_executor_violation(Verifier *verifier, const Results *results) {
    const ExecutorViolation *executor_violation = &results->executor_violation;
    Violation *violation = &verifier->statistics->violations[get_violation_index(
        executor_violation->rule, executor_violation->waiver)];
    if (!executor_violation->count) {
        return;
    }
    const uint64_t previous_count = violation->count;
    const bool is_example =
        !previous_count || is_more_severe(executor_violation->waiver, violation->waiver);
    const Sample sample =
        get_sample(verifier, results, executor_violation->width_index, executor_violation->offset);
    record_confirmed_violation(verifier, executor_violation->rule, executor_violation->waiver,
                               &sample);
    /* The second pass over the directed tile reports the same violation again. */
    if (violation->count == previous_count) {
        return;
    }
    if (is_example) {
        memcpy(violation->detail, executor_violation->detail, sizeof violation->detail);
    }
    violation->fingerprint += executor_violation->fingerprint;
    violation->count += executor_violation->count - 1;
    verifier->statistics->failed += executor_violation->waiver ? 0 : executor_violation->count - 1;
}

void record_guard_violation(Verifier *verifier, const Results *results) {
    const Sample launch = {.tile = verifier->tile->id,
                           .offset = results->first,
                           .widths = results->guard_violation_widths};
    Violation *violation = &verifier->statistics->violations[RULE_STRAY_STORE];
    count_violation(verifier, violation, &launch);
    violation->widths |= launch.widths;
    violation->fingerprint += derive_stream((Random){launch.tile.number}, launch.widths).state;
}
