#include "harness/report/record.h"

Verdict compute_verdict(const CaseRecord *record) {
    if (record->unfinished_cause) {
        return VERDICT_UNFINISHED;
    }
    for (int i = 0; i < record->failure_count; i++) {
        if (counts_as_failure(record, &record->failures[i])) {
            return VERDICT_FAIL;
        }
    }
    return record->skip_reason     ? VERDICT_SKIP
           : record->failure_count ? VERDICT_WARNING
                                   : VERDICT_PASS;
}

void free_case_record(CaseRecord *record) {
    for (int i = 0; i < record->failure_count; i++) {
        FailureRecord *failure = &record->failures[i];
        free_string(&failure->reason);
        free_string(&failure->call);
        free_string(&failure->lanes);
        free_string(&failure->allowed);
        free_string(&failure->isolated_result);
        free_string(&failure->rerun);
        free_string(&failure->reproducer);
    }
    free_string(&record->limit);
}
