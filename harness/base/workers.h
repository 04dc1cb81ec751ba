/* A thread pool that runs jobs concurrently, but finishes them in dequeue order. */
#ifndef PLUMBLINE_WORKERS_H
#define PLUMBLINE_WORKERS_H

#include "harness/base/base.h"

typedef enum DequeueResult {
    DEQUEUED_NOTHING,    /* no job is left */
    DEQUEUED_ORDERED,    /* call `run`, then `finish` in dequeue order */
    DEQUEUED_BACKGROUND, /* call only `run`; later jobs do not wait for this one */
} DequeueResult;

typedef struct JobCallbacks {
    void *context;
    size_t job_size;
    /* Writes the next job into the zeroed `job`. Calls are serialized. */
    DequeueResult (*dequeue_job)(void *context, void *job);
    void (*run)(void *context, unsigned worker, void *job);
    /* Calls are serialized, but may overlap `dequeue_job` and `run`. */
    void (*finish)(void *context, unsigned worker, void *job);
    /* Called on each thread as it ends. */
    void (*on_thread_exit)(void *context, unsigned worker);
} JobCallbacks;

/* The number of cores in this process's affinity mask. From libuv 1.49, a cgroup's CPU quota caps
 * it. */
unsigned count_available_cores(void);

/* Calls fatal if `status`, the result of a uv_*_init function, is an error. */
void check_lock_init(int status);

/* Returns when every job has finished. The calling thread is worker 0. */
void run_jobs(const JobCallbacks *callbacks, unsigned worker_count);

#endif
