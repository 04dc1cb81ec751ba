#include "test_common/schedule/sweep.h"

#include <stdlib.h>

#include "harness/base/workers.h"
#include "test_common/schedule/case_records.h"
#include "test_common/schedule/loss_detection.h"

/* Each thread allocates tens of megabytes, and each build in progress more. */
enum { MAX_DEFAULT_THREADS = 64, MAX_BUILDS_AHEAD = 3, EXTRA_THREADS_FOR_DEVICE_WAITS = 2 };
enum { DEVICE_BYTES_PER_THREAD = 128 << 20 };

static DequeueResult dequeue_job(void *context, void *memory) {
    Sweep *sweep = context;
    Job *job = memory;
    if (sweep->next_case == sweep->end_case || is_interrupted(sweep)) {
        return DEQUEUED_NOTHING;
    }
    const PlannedCase *planned_case = &sweep->plan.planned_cases[sweep->next_case];
    const bool is_active = is_case_active(sweep, sweep->next_case);
    if (is_active && planned_case->batch && sweep->next_batch < sweep->plan.batch_count &&
        sweep->next_batch <= planned_case->batch->index + sweep->builds_ahead) {
        job->kind = JOB_BUILD;
        job->index = sweep->next_batch++;
        return DEQUEUED_BACKGROUND;
    }
    if (!sweep->case_has_started) {
        const CaseRecord record =
            make_case_record(sweep->catalog, planned_case->spec, &planned_case->source);
        report_case_start(sweep->report, &record);
        sweep->case_has_started = true;
        sweep->next_tile = planned_case->first_tile + sweep->resumed_tiles;
        sweep->resumed_tiles = 0;
    }
    job->index = sweep->next_case;
    if (is_active && planned_case->batch && sweep->next_tile < planned_case->end_tile) {
        job->kind = JOB_TILE;
        job->tile = sweep->next_tile++;
    } else {
        job->kind = JOB_END_CASE;
        sweep->next_case++;
        sweep->case_has_started = false;
    }
    return DEQUEUED_ORDERED;
}

static WorkerContext *get_worker_context(Sweep *sweep, unsigned worker) {
    if (!sweep->worker_contexts[worker]) {
        sweep->worker_contexts[worker] =
            open_worker_context(sweep->plan.device, sweep->plan.options);
    }
    return sweep->worker_contexts[worker];
}

static TileId get_selected_tile(const Options *options) {
    TileId id = {.number = options->selection.tiles.first,
                 .is_search = options->selection.search_center.count > 0};
    for (size_t k = 0; k < MIN(options->selection.search_center.count, (size_t)MAX_OPERANDS); k++) {
        parse_number(options->selection.search_center.items[k], &id.center[k]);
    }
    return id;
}

static void run_job(void *context, unsigned worker, void *memory) {
    Sweep *sweep = context;
    Job *job = memory;
    if (job->kind == JOB_BUILD) {
        build_batch(&sweep->plan, &sweep->plan.batches[job->index]);
        return;
    }
    const Options *options = sweep->plan.options;
    const PlannedCase *planned_case = &sweep->plan.planned_cases[job->index];
    if (!planned_case->batch || !is_case_active(sweep, job->index)) {
        return;
    }
    build_batch(&sweep->plan, planned_case->batch);
    if (job->kind != JOB_TILE || !planned_case->entry.program) {
        return;
    }
    WorkerContext *worker_context = get_worker_context(sweep, worker);
    if (options->selection.has_single_input) {
        run_one_input(worker_context, &planned_case->source, planned_case->entry,
                      get_selected_tile(options),
                      (size_t)MIN(options->selection.input_offset, SIZE_MAX), &job->statistics);
    } else {
        run_tile(worker_context, &planned_case->source, planned_case->entry, job->tile,
                 &job->statistics);
    }
}

static void finish_job(void *context, unsigned worker, void *memory) {
    Sweep *sweep = context;
    Job *job = memory;
    if (!check_for_loss(sweep, job)) {
        WorkerContext *worker_context = get_worker_context(sweep, worker);
        if (job->kind == JOB_TILE) {
            finish_tile(sweep, worker_context, job);
        } else {
            finish_case(sweep, worker_context, job->index);
        }
    }
    free_string(&job->statistics.api_error);
}

static void on_thread_exit(void *context, unsigned worker) {
    Sweep *sweep = context;
    if (sweep->worker_contexts[worker]) {
        suspend_worker_context(sweep->worker_contexts[worker]);
    }
}

/* Runs the next cases, up to a candidate of an earlier loss or up to a new loss. */
static void run_next_range(Sweep *sweep, unsigned thread_count) {
    StringBuffer error = {0};
    if (!sweep->stop_cause &&
        !restore_device(&sweep->recovery, sweep->loss_reason.length > 0, &error)) {
        sweep->stop_cause = "device_lost";
        append_format(&sweep->stop_reason, "the device was lost, and did not reopen: %.*s",
                      get_summary_length(&error), error.data);
    }
    free_string(&error);
    free_string(&sweep->loss_reason);
    const size_t first = sweep->next_case = sweep->ended_count;
    sweep->end_case = find_range_end(&sweep->recovery, first);
    sweep->resumed_tiles = sweep->tiles_done;
    sweep->next_batch = sweep->first_active_case = 0;
    sweep->case_has_started = sweep->has_probed = sweep->is_interrupted = false;
    if (!sweep->stop_cause) {
        open_batches(&sweep->plan, first, sweep->end_case);
    }
    run_jobs(&(JobCallbacks){sweep, sizeof(Job), dequeue_job, run_job, finish_job, on_thread_exit},
             thread_count);
    if (sweep->is_interrupted) {
        record_loss(&sweep->recovery, sweep->loss_reason.data, sweep->ended_count,
                    sweep->next_case + sweep->case_has_started);
    }
    close_batches(&sweep->plan, first, sweep->end_case);
}

static unsigned count_threads(const Suite *suite, const Options *options, const Device *device) {
    if (suite->captures_output || !mpfr_buildopt_tls_p()) {
        return 1;
    }
    /* A thread that waits for a device outside the CPU leaves its core free for another. */
    const uint64_t preferred =
        count_available_cores() + (device->is_cpu ? 0 : EXTRA_THREADS_FOR_DEVICE_WAITS);
    const uint64_t memory_limit = device->limits.global_bytes / DEVICE_BYTES_PER_THREAD;
    const uint64_t per_process =
        (MIN(preferred, memory_limit) + options->execution.process_count - 1) /
        options->execution.process_count;
    return options->execution.thread_count
               ? options->execution.thread_count
               : (unsigned)MAX(2, MIN(per_process, MAX_DEFAULT_THREADS));
}

void run_sweep(const Suite *suite, const Options *options, const Catalog *catalog, Device *device,
               Report *report) {
    const unsigned thread_count = count_threads(suite, options, device);
    Sweep state = {.plan = make_plan(suite, options, catalog, device, report),
                   .catalog = catalog,
                   .report = report,
                   .worker_contexts = allocate_zeroed(thread_count, sizeof(WorkerContext *)),
                   .builds_ahead = MIN(thread_count - 1, MAX_BUILDS_AHEAD),
                   .case_start_time = get_seconds()};
    check_lock_init(uv_mutex_init(&state.lock));
    report_run_start(report, device, thread_count, state.plan.tile_count);
    state.recovery = start_recovery(&state.plan);
    while (state.ended_count < catalog->case_count) {
        run_next_range(&state, thread_count);
    }
    /* A lost device may still read a tile, since clFinish could not wait for its upload. */
    for (unsigned i = 0; i < thread_count && !state.recovery.loss_count; i++) {
        free_worker_context(state.worker_contexts[i]);
    }
    end_recovery(&state.recovery);
    free_string(&state.stop_reason);
    free_string(&state.loss_reason);
    uv_mutex_destroy(&state.lock);
    free(state.worker_contexts);
    free_plan(&state.plan);
}
