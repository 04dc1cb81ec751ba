/* Verifies a tile's results: first with the fast check, then with the oracle for inconclusive
 * lanes. */
#ifndef PLUMBLINE_VERIFIER_H
#define PLUMBLINE_VERIFIER_H

#include "test_common/verify/case_statistics.h"
#include "test_common/verify/fast_check.h"

/* A violation that an Executor detected in `count` lanes. `offset` and `detail` describe the
 * first. */
typedef struct ExecutorViolation {
    Rule rule;
    uint64_t count;
    size_t offset;
    int width_index;
    char detail[DETAIL_BYTES];
    uint64_t fingerprint; /* the sum of the hashes of the violating lanes */
    const Waiver *waiver; /* if not NULL, the violation is only a warning */
} ExecutorViolation;

/* The output of one launch, for lanes [first, first + count) of a tile. */
typedef struct Results {
    size_t first;
    size_t count;
    unsigned widths;
    unsigned guard_violation_widths; /* bit mask of the widths that stored out of bounds */
    uint8_t poison;                  /* the byte written to the planes before the launch */
    const void *planes[WIDTH_COUNT][MAX_RESULTS];
    ExecutorViolation executor_violation;
} Results;

enum { MAX_CANDIDATES = 12, VALUE_CLASS_PAIRS = CLASS_COUNT * CLASS_COUNT };

/* A sample that may have the worst error, with the fast check's estimate of that error. */
typedef struct Candidate {
    double estimate;
    Sample sample;
} Candidate;

/* The violations already recorded for one input, so that none is counted twice. */
typedef struct LaneState {
    uint32_t violations; /* bit mask of violation indexes */
    uint8_t failed_widths;
    uint8_t warned_widths;
} LaneState;

typedef struct Verifier {
    FastCheck fast_check;
    /* Accepts warnings in SIMD, once the oracle has confirmed enough of them in this tile. */
    FastCheck waived_fast_check;
    WaivedSpec waived;
    unsigned confirmed_warnings;
    int last_warning_index;
    Evaluation evaluation;
    const Tile *tile;
    CaseStatistics *statistics;
    size_t capacity;
    LaneState *lane_states;
    bool lane_states_are_clear;
    uint16_t *poisoned_planes; /* per lane, a bit mask of the planes that held the first poison */
    unsigned confirmed_failures[VALUE_CLASS_PAIRS];
    Rule last_violated_rule[VALUE_CLASS_PAIRS];
    int candidate_count;
    Candidate candidates[MAX_CANDIDATES]; /* sorted by descending estimate */
} Verifier;

void init_verifier(Verifier *verifier);
void free_verifier(Verifier *verifier);

/* Requires a prior call to set_up_fast_check on verifier->fast_check. */
void start_verification(Verifier *verifier, const Tile *tile, CaseStatistics *statistics);
void verify_results(Verifier *verifier, const Results *results);

/* Call twice for the same lanes, the second time with the complement of the first poison. A
 * result that equals the poison in both passes was never stored, which is a failure even if the
 * result is unspecified. */
void find_missing_stores(Verifier *verifier, const Results *results, bool is_second_pass);

/* Measures the worst-error candidates with the oracle. */
void finish_verification(Verifier *verifier);

#endif
