/* Tracks the worst error and the error profile of a tile. Internal to verify/. */
#ifndef PLUMBLINE_ERROR_STATISTICS_H
#define PLUMBLINE_ERROR_STATISTICS_H

#include "test_common/verify/verifier.h"

/* Runs the oracle on `sample`, and updates the worst error and the error profile. */
OracleResult check_and_record_error(Verifier *verifier, const Sample *sample);

/* Inserts the accepted lane with the block's largest error into Verifier.candidates. */
void add_worst_error_candidate(Verifier *verifier, const Results *results, int width_index,
                               size_t block, const uint8_t *skip_mask);

void add_block_to_profile(Verifier *verifier, const uint8_t *skip_mask);

/* If the fast check's margin is wide, its largest estimate may not be the largest true error, so
 * more candidates are kept. */
static inline int get_candidate_capacity(const FastCheck *fast_check) {
    return get_fast_check_margin(fast_check) > NARROW_MARGIN ? MAX_CANDIDATES : 2;
}

/* Call after run_fast_check. Inline, because it runs for every block and usually does nothing. */
static inline void record_block_errors(Verifier *verifier, const Results *results, int width_index,
                                       size_t block, const uint8_t *skip_mask) {
    /* A sample of the tiles is enough for the profile, which also gets each tile's worst error. */
    enum { PROFILED_TILE_INTERVAL = 128 };
    const FastCheck *fast_check = &verifier->fast_check;
    const int capacity = get_candidate_capacity(fast_check);
    const bool is_below_candidates =
        verifier->candidate_count == capacity &&
        fast_check->largest_error <= verifier->candidates[capacity - 1].estimate;
    if (!is_below_candidates) {
        add_worst_error_candidate(verifier, results, width_index, block, skip_mask);
    }
    if (verifier->tile->id.number % PROFILED_TILE_INTERVAL == 0 &&
        fast_check->accuracy->records_error_profile) {
        add_block_to_profile(verifier, skip_mask);
    }
}

#endif
