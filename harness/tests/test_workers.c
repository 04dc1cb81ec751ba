#include <uv.h>

#include "harness/base/workers.h"
#include "harness/tests/unit.h"

enum { JOB_COUNT = 5000, WORKER_COUNT = 6 };

typedef struct JobCounters {
    unsigned dequeued_count;
    unsigned finished_count;
    unsigned out_of_order_count;
    bool has_run[JOB_COUNT];
    bool has_exited[WORKER_COUNT];
} JobCounters;

/* Every fifth job is DEQUEUED_BACKGROUND. */
static DequeueResult dequeue_job(void *context, void *job) {
    JobCounters *counters = context;
    if (counters->dequeued_count == JOB_COUNT) {
        return DEQUEUED_NOTHING;
    }
    *(unsigned *)job = counters->dequeued_count;
    return counters->dequeued_count++ % 5 == 4 ? DEQUEUED_BACKGROUND : DEQUEUED_ORDERED;
}

/* A few slow jobs make later jobs complete out of order. */
static void run_job(void *context, unsigned worker, void *job) {
    const unsigned number = *(unsigned *)job;
    (void)worker;
    if (number % 1000 == 0) {
        uv_sleep(10);
    }
    ((JobCounters *)context)->has_run[number] = true;
}

static void finish_job(void *context, unsigned worker, void *job) {
    JobCounters *counters = context;
    (void)worker;
    counters->out_of_order_count +=
        *(unsigned *)job != counters->finished_count + counters->finished_count / 4;
    counters->finished_count++;
}

static void record_thread_exit(void *context, unsigned worker) {
    ((JobCounters *)context)->has_exited[worker] = true;
}

UNIT_TEST(every_job_runs_and_ordered_jobs_finish_in_dequeue_order) {
    static JobCounters counters;
    run_jobs(&(JobCallbacks){&counters, sizeof(unsigned), dequeue_job, run_job, finish_job,
                             record_thread_exit},
             WORKER_COUNT);
    assert_int_equal(counters.finished_count, JOB_COUNT / 5 * 4);
    assert_int_equal(counters.out_of_order_count, 0);
    for (size_t i = 0; i < JOB_COUNT; i++) {
        assert_true(counters.has_run[i] && counters.has_exited[i % WORKER_COUNT]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_job_runs_and_ordered_jobs_finish_in_dequeue_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
