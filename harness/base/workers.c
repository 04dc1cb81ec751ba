#include "harness/base/workers.h"

#include <stdlib.h>
#include <string.h>
#include <uv.h>

/* Limits the ordered jobs that are dequeued but not finished, while an earlier job is slow. */
enum { SLOTS_PER_WORKER = 64 };

/* Drivers compile on the calling thread, and some hosts give new threads a small stack. */
enum { STACK_BYTES = 16 << 20 };

typedef struct Pool {
    const JobCallbacks *callbacks;
    uv_mutex_t lock;
    uv_cond_t slot_freed;
    size_t slot_count;
    char *slots;
    bool *has_run;
    uint64_t dequeued_count;
    uint64_t finished_count;
    bool is_finishing;
} Pool;

typedef struct Worker {
    Pool *pool;
    unsigned index;
    uv_thread_t thread;
} Worker;

unsigned count_available_cores(void) {
    return uv_available_parallelism();
}

void check_lock_init(int status) {
    if (status) {
        fatal("cannot create a lock: %s", uv_strerror(status));
    }
}

/* Called with the lock held. */
static void finish_in_order(Pool *pool, unsigned worker) {
    if (pool->is_finishing) {
        return;
    }
    pool->is_finishing = true;
    while (pool->has_run[pool->finished_count % pool->slot_count]) {
        const size_t slot = (size_t)(pool->finished_count % pool->slot_count);
        uv_mutex_unlock(&pool->lock);
        pool->callbacks->finish(pool->callbacks->context, worker,
                                pool->slots + slot * pool->callbacks->job_size);
        uv_mutex_lock(&pool->lock);
        pool->has_run[slot] = false;
        pool->finished_count++;
        uv_cond_broadcast(&pool->slot_freed);
    }
    pool->is_finishing = false;
}

static void run_worker(void *argument) {
    const Worker *worker = argument;
    Pool *pool = worker->pool;
    const JobCallbacks *callbacks = pool->callbacks;
    void *job = allocate_zeroed(1, callbacks->job_size);
    uv_mutex_lock(&pool->lock);
    for (;;) {
        while (pool->dequeued_count - pool->finished_count == pool->slot_count) {
            uv_cond_wait(&pool->slot_freed, &pool->lock);
        }
        const DequeueResult result =
            callbacks->dequeue_job(callbacks->context, memset(job, 0, callbacks->job_size));
        if (result == DEQUEUED_NOTHING) {
            break;
        }
        const size_t slot = (size_t)(pool->dequeued_count % pool->slot_count);
        pool->dequeued_count += result == DEQUEUED_ORDERED;
        uv_mutex_unlock(&pool->lock);
        callbacks->run(callbacks->context, worker->index, job);
        uv_mutex_lock(&pool->lock);
        if (result == DEQUEUED_ORDERED) {
            memcpy(pool->slots + slot * callbacks->job_size, job, callbacks->job_size);
            pool->has_run[slot] = true;
            finish_in_order(pool, worker->index);
        }
    }
    uv_mutex_unlock(&pool->lock);
    callbacks->on_thread_exit(callbacks->context, worker->index);
    free(job);
}

void run_jobs(const JobCallbacks *callbacks, unsigned worker_count) {
    Pool pool = {.callbacks = callbacks, .slot_count = (size_t)SLOTS_PER_WORKER * worker_count};
    pool.slots = allocate_zeroed(pool.slot_count, callbacks->job_size);
    pool.has_run = allocate_zeroed(pool.slot_count, sizeof(bool));
    check_lock_init(uv_mutex_init(&pool.lock));
    check_lock_init(uv_cond_init(&pool.slot_freed));
    Worker *workers = allocate_zeroed(worker_count, sizeof(Worker));
    const uv_thread_options_t stack = {UV_THREAD_HAS_STACK_SIZE, STACK_BYTES};
    for (unsigned i = 0; i < worker_count; i++) {
        workers[i] = (Worker){.pool = &pool, .index = i};
        if (i > 0 && uv_thread_create_ex(&workers[i].thread, &stack, run_worker, workers + i)) {
            fatal("cannot start thread %u of %u; lower the thread count with -t", i + 1,
                  worker_count);
        }
    }
    run_worker(workers);
    for (unsigned i = 1; i < worker_count; i++) {
        uv_thread_join(&workers[i].thread);
    }
    uv_cond_destroy(&pool.slot_freed);
    uv_mutex_destroy(&pool.lock);
    free(workers);
    free(pool.has_run);
    free(pool.slots);
}
