/* Reduces each failure, and writes a stand-alone OpenCL program that reproduces it. */
#ifndef PLUMBLINE_REPRODUCER_H
#define PLUMBLINE_REPRODUCER_H

#include "harness/report/record.h"
#include "test_common/execute/worker_context.h"
#include "test_common/plan/plan.h"

/* Does nothing without --repro. FailureRecord.violation_index indexes statistics->violations. */
void add_reproducers(CaseRecord *record, const Plan *plan, const PlannedCase *planned_case,
                     const CaseStatistics *statistics, WorkerContext *worker_context);

#endif
