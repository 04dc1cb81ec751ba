/* The state that the threads of run_sweep share, and the jobs that they run. */
#ifndef PLUMBLINE_SWEEP_STATE_H
#define PLUMBLINE_SWEEP_STATE_H

#include "test_common/execute/worker_context.h"
#include "test_common/plan/recovery.h"

typedef enum JobKind { JOB_BUILD, JOB_TILE, JOB_END_CASE } JobKind;

typedef struct Job {
    JobKind kind;
    size_t index; /* into Plan.batches for JOB_BUILD, otherwise into Plan.planned_cases */
    uint64_t tile;
    CaseStatistics statistics;
} Job;

typedef struct Sweep {
    Plan plan;
    const Catalog *catalog;
    Report *report;
    WorkerContext **worker_contexts;

    Recovery recovery;

    /* Used only by dequeue_job while jobs run. */
    size_t end_case;
    uint64_t resumed_tiles; /* tiles of the range's first case that were done before the device was
                               lost */
    size_t next_case;
    uint64_t next_tile;
    bool case_has_started;
    size_t next_batch;
    size_t builds_ahead;

    /* Used only by finish_job while jobs run. */
    size_t ended_count;
    CaseStatistics statistics;
    uint64_t tiles_done;
    bool has_probed; /* for the current case */
    double case_start_time;
    const char *stop_cause; /* if not NULL, the remaining cases are unfinished */
    StringBuffer stop_reason;
    StringBuffer loss_reason; /* if not empty, the device is lost */
    const Case *plain_case;   /* the last plain case that ended */
    Violation plain_violations[VIOLATION_COUNT];

    uv_mutex_t lock;
    size_t first_active_case; /* the remaining tiles of earlier cases are canceled */
    bool is_interrupted;      /* by a lost device, so the range's remaining cases will run again */
} Sweep;

/* These lock Sweep.lock, so any thread may call them. */
bool is_case_active(Sweep *sweep, size_t index);
void cancel_cases_before(Sweep *sweep, size_t index);
bool is_interrupted(Sweep *sweep);
void interrupt_range(Sweep *sweep);

#endif
