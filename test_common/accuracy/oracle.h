/* The oracle: computes with MPFR the set of results that an AccuracySpec allows, and tests
 * whether the actual result is a member. No value is reported as wrong without the oracle. */
#ifndef PLUMBLINE_ORACLE_H
#define PLUMBLINE_ORACLE_H

#include "test_common/accuracy/allowed_set.h"
#include "test_common/accuracy/waiver.h"
#include "test_common/exact.h"

/* The kinds of violation. */
typedef enum Rule {
    RULE_EXACT,
    RULE_ERROR_LIMIT,
    RULE_PRESCRIBED,
    RULE_PRESCRIBED_FLUSHED,
    RULE_ZERO_SIGN,
    RULE_SPURIOUS_NAN,
    RULE_FLUSHED,
    RULE_MISSING_STORE,
    RULE_STRAY_STORE,
    RULE_SPELLING,
    RULE_MINIMUM,
    RULE_COUNT
} Rule;

typedef struct OracleResult {
    bool is_allowed;
    Rule violated_rule;
    const Waiver *waiver; /* if not NULL, the violation is only a warning */
    double waived_error;  /* `error`, as measured under that waiver */
    /* The largest error of the approximate results against the unflushed answer, in ulps or as a
     * fraction of a varying bound. 0 if the results are unspecified, or allowed only by
     * flushing. */
    double error;
    AllowedSet allowed[MAX_RESULTS]; /* complete only if is_allowed is false */
} OracleResult;

OracleResult run_oracle(Evaluation *evaluation, const AccuracySpec *accuracy,
                        const Bits operands[MAX_OPERANDS], const Bits actual[MAX_RESULTS]);

#endif
