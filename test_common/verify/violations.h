/* Records violations and their fingerprints in CaseStatistics. Internal to verify/. */
#ifndef PLUMBLINE_VIOLATIONS_H
#define PLUMBLINE_VIOLATIONS_H

#include "test_common/verify/verifier.h"

static inline const Signature *get_signature(const Verifier *verifier) {
    return &verifier->fast_check.accuracy->signature;
}

static inline const void *get_result_address(const Verifier *verifier, const Results *results,
                                             int width_index, int result, size_t offset) {
    return get_lane_address(get_signature(verifier)->results[result],
                            results->planes[width_index][result], offset - results->first);
}

Sample get_sample(const Verifier *verifier, const Results *results, int width_index, size_t offset);

/* An input is counted once per Violation, but the fingerprint covers its result at every
 * width. */
void record_violation(Verifier *verifier, int violation_index, const Sample *sample,
                      bool is_confirmed);

void record_confirmed_violation(Verifier *verifier, Rule rule, const Waiver *waiver,
                                const Sample *sample);

void record_executor_violation(Verifier *verifier, const Results *results);

void record_guard_violation(Verifier *verifier, const Results *results);

#endif
