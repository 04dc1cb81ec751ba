/* The rerun command of each failure, and whether the failure also occurs outside its batch. */
#ifndef PLUMBLINE_RERUN_H
#define PLUMBLINE_RERUN_H

#include "harness/report/record.h"
#include "test_common/execute/worker_context.h"
#include "test_common/plan/plan.h"

/* Sets `rerun` and `isolated_result` in each failure of `record`. If `worker_context` is NULL, no
 * failure is tried in isolation. */
void add_reruns(CaseRecord *record, const Plan *plan, const PlannedCase *planned_case,
                const CaseStatistics *statistics, WorkerContext *worker_context);

#endif
