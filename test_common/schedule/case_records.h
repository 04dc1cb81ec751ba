/* Builds and reports a case's records as its jobs finish. */
#ifndef PLUMBLINE_CASE_RECORDS_H
#define PLUMBLINE_CASE_RECORDS_H

#include "test_common/schedule/sweep_state.h"

/* A record with only the fields that identify the case. */
CaseRecord make_case_record(const Catalog *catalog, const Case *spec, const InputSource *source);

/* Merges the statistics of a JOB_TILE into its case, and reports progress when it is due. */
void finish_tile(Sweep *sweep, WorkerContext *worker_context, Job *job);

/* Reports the verdict of case `index`, and resets `sweep` for the next case. */
void finish_case(Sweep *sweep, WorkerContext *worker_context, size_t index);

#endif
