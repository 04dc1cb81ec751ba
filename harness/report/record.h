/* The result of a case: the data for every output format. */
#ifndef PLUMBLINE_RECORD_H
#define PLUMBLINE_RECORD_H

#include "harness/base/string_buffer.h"

/* Ordered so that a test's verdict is the maximum of its cases' verdicts. */
typedef enum Verdict {
    VERDICT_SKIP,
    VERDICT_PASS,
    VERDICT_WARNING,
    VERDICT_UNFINISHED,
    VERDICT_FAIL
} Verdict;

static inline const char *get_verdict_name(Verdict verdict) {
    static const char *const names[] = {"skip", "pass", "warning", "unfinished", "fail"};
    _Static_assert(COUNT_OF(names) == VERDICT_FAIL + 1, "one name for each Verdict");
    return names[verdict];
}

/* Whether `verdict` makes the exit status nonzero. */
static inline bool is_unsuccessful(Verdict verdict) {
    return verdict >= VERDICT_UNFINISHED;
}

enum {
    MAX_RECORDED_VALUES = 3,
    MAX_RECORDED_FAILURES = 32,
    MAGNITUDE_BIN_COUNT = 96,
    NO_VIOLATION = -1
};

typedef struct Value {
    const char *name;
    const char *type;
    char number[40]; /* a hex-float or an integer */
    char bits[20];
} Value;

typedef struct Values {
    int count;
    Value items[MAX_RECORDED_VALUES];
} Values;

/* A failure or a warning: the violations of one rule, with the first input as an example. */
typedef struct FailureRecord {
    const char *rule;           /* a stable name, stored in baselines */
    int violation_index;        /* in CaseStatistics.violations; NO_VIOLATION if no input applies */
    const char *warning_reason; /* why this is only a warning; NULL for a failure */
    bool blocks_certification;  /* a warning for a result that the Khronos CTS rejects */
    /* The sum, modulo 2^64, of a hash of each violating input, its result and its width. The sums
     * of a case's tile ranges therefore add up to the same value however the case is split. */
    uint64_t fingerprint;
    unsigned violating_widths; /* of all violating inputs; `widths` is of the example only */
    uint64_t count;
    uint64_t unconfirmed; /* similar inputs that the fast check flagged and the oracle skipped */
    StringBuffer reason;  /* what the rule requires, or what the driver reported */
    StringBuffer call;
    unsigned widths;
    Values inputs;
    StringBuffer lanes; /* the entire vectors, if the input fails only as part of one */
    Values actual;
    StringBuffer allowed;
    StringBuffer isolated_result; /* the outcome in a program with only this case */
    StringBuffer rerun;
    StringBuffer reproducer; /* the file's path */
    const char *same_as;     /* an earlier case with the same result for the same input */
} FailureRecord;

typedef struct WorstError {
    bool known;
    double lower_bound; /* measured with MPFR, at `inputs` */
    double upper_bound; /* larger if the fast reference's own error could hide a worse one */
    Values inputs;
} WorstError;

/* The options that decide a case's inputs, kernels and rules. */
typedef struct CaseSettings {
    uint64_t seed;
    uint64_t sample_size; /* inputs beyond the directed ones */
    unsigned widths;
    bool denorms_are_zero; /* -z */
    bool rejects_derived;  /* -e, on a case that it affects */
    const char *compilation;
} CaseSettings;

typedef struct CaseRecord {
    const char *name;
    const char *test;
    const char *type;
    const char *route;
    bool is_khronos_route;
    uint64_t tiles;      /* in the entire case */
    uint64_t first_tile; /* of this run */
    uint64_t next_tile;  /* all earlier tiles are done */
    CaseSettings settings;
    bool is_strict; /* warnings count as failures */

    Verdict verdict;
    const char *skip_reason;
    const char *unfinished_cause; /* a stable name; NULL if the case ran to its end */
    const char *unfinished_reason;
    const char *note;
    uint64_t inputs; /* inputs with a specified result, each checked at every width */
    uint64_t oracle_count;
    uint64_t failed;
    bool failed_is_lower_bound;
    StringBuffer limit;
    const char *error_unit;
    WorstError worst;
    /* The largest error seen in each magnitude bin of the first operand. */
    int profile_count;
    struct {
        int exponent;
        double error;
    } profile[MAGNITUDE_BIN_COUNT];
    double seconds;
    double host_seconds;
    int failure_count;
    FailureRecord failures[MAX_RECORDED_FAILURES];
} CaseRecord;

typedef struct DeviceLoss {
    const char *reason;
    const char *const *cases; /* the cases that may have caused the loss */
    size_t case_count;
    bool is_repeated; /* a candidate of an earlier loss caused this one in isolation */
} DeviceLoss;

static inline bool counts_as_failure(const CaseRecord *record, const FailureRecord *failure) {
    return !failure->warning_reason || record->is_strict;
}

/* Uses the record's failures, warnings, skip_reason and unfinished_cause. */
Verdict compute_verdict(const CaseRecord *record);

void free_case_record(CaseRecord *record);

#endif
