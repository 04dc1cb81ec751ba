/* Checks the outcomes of given results, with the oracle and with FastCheck at every instruction
 * set. */
#ifndef PLUMBLINE_OUTCOMES_H
#define PLUMBLINE_OUTCOMES_H

#include "harness/tests/unit.h"
#include "test_conformance/tests/devices.h"

/* BLOCKS is a warning that blocks certification. */
typedef enum Outcome { PASSES, WARNS, BLOCKS, FAILS } Outcome;

typedef struct ExpectedOutcome {
    const char *case_name;
    double operands[MAX_OPERANDS];
    double results[MAX_RESULTS];
    Outcome expected;
} ExpectedOutcome;

/* `vectors` is NULL unless the operation mixes lanes. Fails the test if FastCheck accepts a result
 * that the oracle rejects, with or without the waivers. */
Outcome compute_outcome(const AccuracySpec *accuracy, const Bits operands[MAX_OPERANDS],
                        const Bits results[MAX_RESULTS], const Vectors *vectors);

void check_outcome(TestDevice device, const ExpectedOutcome *expectation);

#define CHECK_OUTCOMES(device, ...)                                                                \
    do {                                                                                           \
        const ExpectedOutcome outcomes[] = {__VA_ARGS__};                                          \
        for (size_t row = 0; row < COUNT_OF(outcomes); row++) {                                    \
            check_outcome(device, &outcomes[row]);                                                 \
        }                                                                                          \
    } while (false)

#endif
