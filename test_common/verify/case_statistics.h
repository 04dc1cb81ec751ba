/* The violations and error statistics of one tile, or of all tiles of a case so far. */
#ifndef PLUMBLINE_CASE_STATISTICS_H
#define PLUMBLINE_CASE_STATISTICS_H

#include "harness/report/record.h"
#include "test_common/accuracy/oracle.h"
#include "test_common/inputs/tiles.h"

/* One input, and the device's results for it. */
typedef struct Sample {
    TileId tile;
    size_t offset;
    Bits operands[MAX_OPERANDS];
    Bits actual[MAX_RESULTS];
    unsigned widths; /* bit mask of the widths that returned `actual` */
    Vectors vectors; /* at the narrowest width; set for a violation, or if the call mixes lanes */
} Sample;

enum { DETAIL_BYTES = 200 };

/* Each Rule has two Violation entries: one for failures and one for warnings. */
enum { VIOLATION_COUNT = 2 * RULE_COUNT };

static inline int get_violation_index(Rule rule, const Waiver *waiver) {
    return (int)rule + (waiver ? RULE_COUNT : 0);
}

static inline Rule get_violation_rule(int violation_index) {
    return (Rule)(violation_index % RULE_COUNT);
}

/* A warning that blocks certification replaces any other warning as Violation.first. */
static inline bool is_more_severe(const Waiver *waiver, const Waiver *other) {
    return waiver && waiver->blocks_certification && !other->blocks_certification;
}

/* All inputs that violated one rule with one severity. `count` is those that the oracle
 * confirmed, and `unconfirmed` those that only failed the fast check, after the confirmation
 * limit. */
typedef struct Violation {
    uint64_t count;
    uint64_t unconfirmed;
    uint64_t fingerprint; /* see FailureRecord */
    unsigned widths;      /* at which any input violated the rule */
    const Waiver *waiver; /* of `first`; NULL for a failure */
    Sample first;
    char detail[DETAIL_BYTES]; /* see ExecutorViolation */
} Violation;

typedef struct CaseStatistics {
    uint64_t inputs;
    uint64_t oracle_count;
    uint64_t failed;     /* inputs with a failure; warnings do not count */
    double host_seconds; /* input generation and verification, summed over threads */
    bool stopped_confirming;
    Violation violations[VIOLATION_COUNT];
    bool has_worst;
    double worst_error;
    double error_ceiling; /* upper bound on the errors that the fast check accepted */
    Sample worst;
    float profile[MAGNITUDE_BIN_COUNT]; /* see record_error_magnitude */
    StringBuffer api_error;             /* the message of a failed OpenCL call */
} CaseStatistics;

/* Adds `later`, which covers later tiles of the case, to `statistics`. Frees
 * later->api_error. */
void merge_statistics(CaseStatistics *statistics, CaseStatistics *later);

/* Updates `profile`, the largest error in each bin of the exponent of x. Exponents near 0 have
 * one bin each; beyond them there are four bins for each doubling of the exponent. */
void record_error_magnitude(CaseStatistics *statistics, double x, double error);
int get_bin_exponent(int bin_index);

OracleResult check_sample(Evaluation *evaluation, const AccuracySpec *accuracy,
                          const Sample *sample);

/* Whether there is a failure or a warning. */
bool has_violation(const CaseStatistics *statistics);

#endif
