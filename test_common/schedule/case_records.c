#include "test_common/schedule/case_records.h"

#include "test_common/diagnose/driver_errors.h"
#include "test_common/diagnose/failure_format.h"
#include "test_common/diagnose/reproducer.h"
#include "test_common/diagnose/rerun.h"

CaseRecord make_case_record(const Catalog *catalog, const Case *spec, const InputSource *source) {
    return (CaseRecord){.name = spec->name,
                        .test = catalog->tests[spec->test].name,
                        .type = spec->type,
                        .route = spec->route,
                        .is_khronos_route = is_khronos_case(spec),
                        .tiles = count_tiles(source),
                        .first_tile = spec->tiles.first};
}

static CaseRecord make_progress_record(Sweep *sweep, const PlannedCase *planned_case,
                                       WorkerContext *worker_context) {
    CaseRecord record = make_case_record(sweep->catalog, planned_case->spec, &planned_case->source);
    const Options *options = sweep->plan.options;
    record.is_strict = options->report.is_strict;
    record.settings =
        (CaseSettings){.seed = options->inputs.seed,
                       .sample_size = planned_case->source.sweep_count,
                       .widths = planned_case->widths,
                       .denorms_are_zero = options->accuracy.denorms_are_zero,
                       .rejects_derived = planned_case->accuracy.tolerance.get_formula_error &&
                                          !planned_case->accuracy.allows_formula,
                       .compilation = compilation_modes[options->compilation.mode]};
    record.next_tile = planned_case->first_tile + sweep->tiles_done;
    record.seconds = get_seconds() - sweep->case_start_time;
    describe_statistics(&record, &planned_case->spec->operation, &planned_case->accuracy,
                        &sweep->statistics, &worker_context->verifier.evaluation);
    return record;
}

void finish_tile(Sweep *sweep, WorkerContext *worker_context, Job *job) {
    const PlannedCase *planned_case = &sweep->plan.planned_cases[job->index];
    if (!is_case_active(sweep, job->index)) {
        return;
    }
    merge_statistics(&sweep->statistics, &job->statistics);
    if (sweep->statistics.api_error.length || !planned_case->entry.program) {
        cancel_cases_before(sweep, job->index + 1);
        return;
    }
    sweep->tiles_done++;
    if (report_tile_done(sweep->report, planned_case->spec->name) &&
        job->tile + 1 < planned_case->end_tile) {
        CaseRecord record = make_progress_record(sweep, planned_case, worker_context);
        add_build_errors(&record, planned_case, sweep->tiles_done);
        add_reruns(&record, &sweep->plan, planned_case, &sweep->statistics, NULL);
        report_case_advance(sweep->report, &record);
        free_case_record(&record);
    }
}

/* Adds the errors that are not violations, or a skip reason. A case that checked no input never
 * passes. */
static void add_case_errors(CaseRecord *record, const Sweep *sweep,
                            const PlannedCase *planned_case) {
    const Options *options = sweep->plan.options;
    const uint64_t tile_count = planned_case->end_tile - planned_case->first_tile;
    if (sweep->loss_reason.length) {
        /* Which call first notices a loss depends on timing, so the fingerprint leaves it out. */
        FailureRecord *failure = add_error(record, planned_case, "api",
                                           "the device was lost twice in this case", tile_count);
        append_format(&failure->reason, ": %s", sweep->loss_reason.data);
        return;
    }
    if (sweep->statistics.api_error.length) {
        add_error(record, planned_case, "api", sweep->statistics.api_error.data, tile_count);
    } else if (get_unbuilt_widths(planned_case)) {
        /* add_build_errors reports these below. */
    } else if (options->execution.builds_only) {
        record->skip_reason = "the kernels built, and -l does not run them";
    } else if (options->execution.skips_verification) {
        record->skip_reason = "--floor runs the kernels without verifying their results";
    } else if (record->inputs == 0 && !record->failure_count) {
        if (options->selection.has_single_input || sweep->tiles_done < record->tiles) {
            record->skip_reason = "none of the selected inputs has a defined result";
        } else {
            add_error(record, planned_case, "no-input", "no input could be checked", tile_count);
        }
    }
    add_build_errors(record, planned_case, tile_count);
}

/* Most failures of the plain route recur on the others. Sets FailureRecord.same_as on each that has
 * the same input and result, so that it is explained only once. */
static void link_duplicate_failures(Sweep *sweep, const Case *spec, CaseRecord *record) {
    if (strcmp(spec->route, "plain") == 0) {
        sweep->plain_case = spec;
        memcpy(sweep->plain_violations, sweep->statistics.violations,
               sizeof sweep->plain_violations);
        return;
    }
    if (!sweep->plain_case ||
        strncmp(spec->name, sweep->plain_case->name, strlen(sweep->plain_case->name)) != 0) {
        return;
    }
    for (int i = 0; i < record->failure_count; i++) {
        const int index = record->failures[i].violation_index;
        if (index == NO_VIOLATION || !sweep->plain_violations[index].count) {
            continue;
        }
        const Sample *own = &sweep->statistics.violations[index].first;
        const Sample *plain = &sweep->plain_violations[index].first;
        if (memcmp(own->operands, plain->operands, sizeof own->operands) == 0 &&
            memcmp(own->actual, plain->actual, sizeof own->actual) == 0) {
            record->failures[i].same_as = sweep->plain_case->name;
        }
    }
}

void finish_case(Sweep *sweep, WorkerContext *worker_context, size_t index) {
    PlannedCase *planned_case = &sweep->plan.planned_cases[index];
    CaseRecord record = make_progress_record(sweep, planned_case, worker_context);
    const bool has_lost_device = sweep->loss_reason.length > 0;
    if (planned_case->skip_reason.length) {
        record.skip_reason = planned_case->skip_reason.data;
    } else if (sweep->stop_cause) {
        record.unfinished_cause = sweep->stop_cause;
        record.unfinished_reason = sweep->stop_reason.data;
        add_reruns(&record, &sweep->plan, planned_case, &sweep->statistics, NULL);
    } else {
        if (is_candidate(&sweep->recovery, index)) {
            record_isolated_run(&sweep->recovery, index, sweep->loss_reason.data);
        }
        add_case_errors(&record, sweep, planned_case);
        link_duplicate_failures(sweep, planned_case->spec, &record);
        add_reruns(&record, &sweep->plan, planned_case, &sweep->statistics,
                   has_lost_device ? NULL : worker_context);
        if (!has_lost_device) {
            add_reproducers(&record, &sweep->plan, planned_case, &sweep->statistics,
                            worker_context);
        }
        release_case_program(&sweep->plan, planned_case);
    }
    record.verdict = compute_verdict(&record);
    report_case_end(sweep->report, &record);
    free_case_record(&record);
    free_string(&sweep->statistics.api_error);
    sweep->statistics = (CaseStatistics){0};
    sweep->tiles_done = 0;
    sweep->has_probed = false;
    sweep->ended_count++;
    sweep->case_start_time = get_seconds();

    const bool ends_test = index + 1 == sweep->plan.planned_case_count ||
                           planned_case[1].spec->test != planned_case->spec->test;
    if (ends_test && report_test_end(sweep->report) == VERDICT_FAIL &&
        sweep->plan.options->execution.stops_on_failure && !sweep->stop_cause) {
        sweep->stop_cause = "stop_on_failure";
        append_format(&sweep->stop_reason, "-s stopped the run at an earlier failure");
        cancel_cases_before(sweep, SIZE_MAX);
    }
}
