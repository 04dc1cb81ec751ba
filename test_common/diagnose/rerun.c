#include "test_common/diagnose/rerun.h"

#include <inttypes.h>
#include <stdio.h>

#include "test_common/execute/executor.h"

static void append_executable(StringBuffer *command, const Options *options) {
    char path[4096];
    size_t size = sizeof path;
    append_shell_word(command, uv_exepath(path, &size) == 0 ? path : options->command);
}

static void append_case_names(StringBuffer *command, const PlannedCase *planned_case,
                              bool with_batch) {
    const Batch *batch = planned_case->batch;
    for (size_t i = 0; with_batch && i < batch->case_count; i++) {
        append_shell_word(command, batch->cases[i]->spec->name);
    }
    if (!with_batch) {
        append_shell_word(command, planned_case->spec->name);
    }
}

static void append_input_address(StringBuffer *command, const Signature *signature,
                                 const Sample *sample) {
    append_format(command, " --only %" PRIu64 ":%zu", sample->tile.number, sample->offset);
    for (int k = 0; sample->tile.is_search && k < signature->operand_count; k++) {
        append_format(command, "%s0x%" PRIx64, k ? "," : " --around ", sample->tile.center[k]);
    }
}

static void write_command(StringBuffer *command, const Plan *plan, const PlannedCase *planned_case,
                          const Sample *sample, bool with_batch) {
    append_executable(command, plan->options);
    append_case_names(command, planned_case, with_batch);
    if (sample) {
        append_input_address(command, &planned_case->accuracy.signature, sample);
    }
    append_rerun_options(command, plan->options, planned_case->source.sweep_count,
                         &plan->device->address);
}

static bool fails_in_program(KernelEntry entry, const PlannedCase *planned_case,
                             const Sample *sample, WorkerContext *worker_context) {
    CaseStatistics statistics = {0};
    run_one_input(worker_context, &planned_case->source, entry, sample->tile, sample->offset,
                  &statistics);
    const bool fails = has_violation(&statistics);
    free_string(&statistics.api_error);
    return fails;
}

void add_reruns(CaseRecord *record, const Plan *plan, const PlannedCase *planned_case,
                const CaseStatistics *statistics, WorkerContext *worker_context) {
    const Program *batched = planned_case->entry.program;
    const bool was_batched =
        batched && batched->entry_count > 1 && !has_own_program(&planned_case->kernel_spec);
    KernelEntry isolated = {0};
    StringBuffer error = {0};
    for (int i = 0; i < record->failure_count; i++) {
        FailureRecord *failure = &record->failures[i];
        if (failure->violation_index == NO_VIOLATION) {
            write_command(&failure->rerun, plan, planned_case, NULL,
                          planned_case->split_error.length > 0);
            continue;
        }
        const Sample *sample = &statistics->violations[failure->violation_index].first;
        const bool tries_isolation = was_batched && worker_context && !failure->same_as;
        if (tries_isolation && !isolated.program && !error.length) {
            isolated = build_isolated_program(plan, planned_case, &error);
        }
        const bool needs_batch =
            tries_isolation &&
            !(isolated.program && fails_in_program(isolated, planned_case, sample, worker_context));
        if (tries_isolation) {
            append_format(&failure->isolated_result, "%s",
                          !isolated.program ? "a program with only this call does not build"
                          : needs_batch ? "passes in a program with only this call, so the rerun "
                                          "builds the others too"
                                        : "also fails in a program with only this call");
        }
        write_command(&failure->rerun, plan, planned_case, sample, needs_batch);
    }
    if (isolated.program) {
        defer_program_release(plan->program_builder, isolated.program);
    }
    free_string(&error);
}
