/* The failures and warnings that come from a driver's errors rather than from its results. */
#ifndef PLUMBLINE_DRIVER_ERRORS_H
#define PLUMBLINE_DRIVER_ERRORS_H

#include "test_common/plan/plan.h"

/* Hashes the tokens of `error`, except the paths, line numbers, times and addresses that vary
 * between runs. */
uint64_t hash_error(const char *error);

/* In this function and the next, `tile_count` is the number of tiles that `record` covers. It
 * multiplies the fingerprint, so the fingerprints of a case's tile ranges sum to that of the case.
 */
FailureRecord *add_error(CaseRecord *record, const PlannedCase *planned_case, const char *rule,
                         const char *error, uint64_t tile_count);

/* Adds a failure for the widths that did not build, or a warning if the case built only in a split
 * program. */
void add_build_errors(CaseRecord *record, const PlannedCase *planned_case, uint64_t tile_count);

#endif
