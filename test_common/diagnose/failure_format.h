/* Formats CaseStatistics as the text and numbers of a CaseRecord. */
#ifndef PLUMBLINE_FAILURE_FORMAT_H
#define PLUMBLINE_FAILURE_FORMAT_H

#include "harness/report/record.h"
#include "test_common/verify/case_statistics.h"

/* Sets the counts, the limit and the worst error of `record`, and adds a failure for each violated
 * rule, in the order of Rule. */
void describe_statistics(CaseRecord *record, const Operation *operation,
                         const AccuracySpec *accuracy, const CaseStatistics *statistics,
                         Evaluation *evaluation);

/* Adds a failure that is not associated with an input. */
FailureRecord *add_failure(CaseRecord *record, const Operation *operation, const char *rule,
                           const char *reason);

#endif
