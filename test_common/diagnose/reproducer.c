#include "test_common/diagnose/reproducer.h"

#include <stdlib.h>

#include "harness/base/files.h"
#include "test_common/diagnose/reproducer_source.h"
#include "test_common/execute/executor.h"
#include "test_common/inputs/operand_mode.h"

typedef struct Reducer {
    const Plan *plan;
    const PlannedCase *planned_case;
    WorkerContext *worker_context;
    const Sample *sample; /* NULL for a build failure */
    Rule rule;
    ReproducerSpec reproducer;
} Reducer;

/* Selects the `count` lanes around the failing input, and fills them by repeating the
 * `distinct_count` lanes that contain it. */
static void choose_lanes(Reducer *reducer, size_t count, size_t distinct_count) {
    const Signature *signature = &reducer->planned_case->accuracy.signature;
    const size_t offset = reducer->sample ? reducer->sample->offset : 0;
    Tile *tile = &reducer->worker_context->tile;
    ReproducerSpec *reproducer = &reducer->reproducer;
    prepare_tile(reducer->worker_context, &reducer->planned_case->source,
                 reducer->sample ? reducer->sample->tile : (TileId){0});
    reproducer->first_lane = offset / count * count;
    reproducer->lane_count = count;
    reproducer->distinct_lane_count = distinct_count;
    reproducer->failing_lane = offset - reproducer->first_lane;
    for (size_t lane = 0; lane < count; lane++) {
        Bits operands[MAX_OPERANDS];
        load_input(signature, tile,
                   offset / distinct_count * distinct_count + lane % distinct_count, operands);
        store_input(signature, tile, reproducer->first_lane + lane, operands);
    }
}

static bool reproduces_failure(Reducer *reducer, KernelEntry entry) {
    const AccuracySpec *accuracy = &reducer->planned_case->accuracy;
    WorkerContext *worker_context = reducer->worker_context;
    ReproducerSpec *reproducer = &reducer->reproducer;
    Results results = {.first = reproducer->first_lane,
                       .count = reproducer->lane_count,
                       .poison = reproducer->poison};
    StringBuffer error = {0};
    const bool ok = execute_lanes(&worker_context->launcher, accuracy, entry, &worker_context->tile,
                                  &results, &error);
    reset_fp_state();
    free_string(&error);
    if (!ok || !reducer->sample) {
        return false;
    }
    reproducer->launch_config = worker_context->launcher.last_config;
    if (reducer->rule == RULE_STRAY_STORE) {
        return results.guard_violation_widths;
    }
    Sample rerun_sample = *reducer->sample;
    int w = 0;
    while (!(entry.widths >> w & 1)) {
        w++;
    }
    for (int r = 0; r < accuracy->signature.result_count; r++) {
        rerun_sample.actual[r] = load_bits(accuracy->signature.results[r], results.planes[w][r],
                                           reproducer->failing_lane);
    }
    return memcmp(rerun_sample.actual, reducer->sample->actual, sizeof rerun_sample.actual) == 0 ||
           !check_sample(&worker_context->verifier.evaluation, accuracy, &rerun_sample).is_allowed;
}

/* Tries one work-item, then enough for a driver to vectorize, then the original lane count. */
static bool reduce_lanes(Reducer *reducer, KernelEntry entry) {
    const Signature *signature = &reducer->planned_case->accuracy.signature;
    if (entry.kernel_spec->executor) {
        choose_lanes(reducer, GRANULE_LANES, GRANULE_LANES);
        return reproduces_failure(reducer, entry);
    }
    const size_t item_lanes =
        signature->operand_mode.literals
            ? get_literal_period(signature)
            : (size_t)get_lanes_per_call(signature, reducer->reproducer.width);
    const size_t max_lanes =
        MIN((size_t)GRANULE_LANES, get_lanes_per_launch(reducer->plan->device, entry.kernel_spec));
    const size_t attempts[][2] = {{item_lanes, item_lanes},
                                  {MAX_LITERAL_LANES, item_lanes},
                                  {MAX_LITERAL_LANES, MAX_LITERAL_LANES},
                                  {max_lanes, item_lanes},
                                  {max_lanes, max_lanes}};
    for (size_t i = 0; i < COUNT_OF(attempts); i++) {
        choose_lanes(reducer, attempts[i][0], attempts[i][1]);
        if (reproduces_failure(reducer, entry)) {
            return true;
        }
    }
    return false;
}

static bool reproduces_with_entries(Reducer *reducer, const ProgramEntry *entries, size_t count,
                                    unsigned number) {
    const Plan *plan = reducer->plan;
    StringBuffer *source = &reducer->reproducer.source;
    StringBuffer error = {0};
    free_string(source);
    write_program(source, entries, count);
    Program *program = make_program(plan->program_builder, entries, count, &error);
    free_string(&error);
    if (!program) {
        return !reducer->sample;
    }
    const bool fails =
        reduce_lanes(reducer, (KernelEntry){.kernel_spec = entries[number].kernel_spec,
                                            .program = program,
                                            .index = number,
                                            .widths = entries[number].widths});
    defer_program_release(plan->program_builder, program);
    return fails;
}

/* Literals are freed as their cases end, so a batch that had any cannot be rebuilt. */
static bool reproduces_in_batch(Reducer *reducer, unsigned width) {
    const Batch *batch = reducer->planned_case->batch;
    const KernelEntry *entry = &reducer->planned_case->entry;
    if (!reducer->sample || reducer->planned_case->accuracy.signature.operand_mode.literals) {
        return false;
    }
    /* If the batch was split, the case's program holds only some of its cases. */
    PlannedCase *const *first = batch->cases;
    while (first[entry->index] != reducer->planned_case) {
        first++;
    }
    const size_t case_count = entry->program->entry_count;
    ProgramEntry *entries = allocate_zeroed(case_count, sizeof(ProgramEntry));
    for (size_t i = 0; i < case_count; i++) {
        entries[i] = make_program_entry(first[i]);
        entries[i].widths &= width;
    }
    const bool fails = reproduces_with_entries(reducer, entries, case_count, entry->index);
    free(entries);
    return fails;
}

/* Tries each failing width in isolation, first with one literal call and then with all of them.
 * Then tries the entire batch. */
static bool reduce_failure(Reducer *reducer) {
    const Signature *signature = &reducer->planned_case->accuracy.signature;
    const unsigned widths =
        reducer->sample ? reducer->sample->widths : get_unbuilt_widths(reducer->planned_case);
    ProgramEntry program_entry = make_program_entry(reducer->planned_case);
    for (int w = 0; w < WIDTH_COUNT; w++) {
        if (!(widths >> w & 1)) {
            continue;
        }
        reducer->reproducer.width = get_width(w);
        program_entry.widths = 1U << w;
        ProgramEntry one_call = program_entry;
        if (program_entry.literals && reducer->sample && reducer->rule != RULE_MISSING_STORE) {
            one_call.selected_call = reducer->sample->offset % get_literal_period(signature) /
                                     get_lanes_per_literal(signature, get_width(w));
        }
        if (reproduces_with_entries(reducer, &one_call, 1, 0) ||
            (one_call.selected_call != SIZE_MAX &&
             reproduces_with_entries(reducer, &program_entry, 1, 0))) {
            return true;
        }
    }
    reducer->reproducer.width = get_first_width(widths);
    return reproduces_in_batch(reducer, widths & (0 - widths));
}

/* Another suite may have a case of the same name, and another run other settings, so an existing
 * file with different content is kept and the new file's name gets a number. */
static void save_reproducer(StringBuffer *path, const char *directory,
                            const ReproducerSpec *reproducer) {
    CreateResult result = FILE_HAS_OTHER_CONTENT;
    for (unsigned number = 1; result == FILE_HAS_OTHER_CONTENT; number++) {
        free_string(path);
        append_format(path, "%s/%s.%s%s", directory, reproducer->name, reproducer->failure->rule,
                      reproducer->failure->warning_reason ? ".warning" : "");
        append_format(path, number > 1 ? ".%u.c" : ".c", number);
        StringBuffer source = {0};
        StringBuffer error = {0};
        write_reproducer(&source, path->data + strlen(directory) + 1, reproducer);
        result = create_file_once(path->data, source.data, &error);
        if (result == FILE_ERROR) {
            fatal("%s", error.data);
        }
        free_string(&source);
    }
}

static void add_reproducer(FailureRecord *failure, Reducer *reducer) {
    const Plan *plan = reducer->plan;
    const PlannedCase *planned_case = reducer->planned_case;
    const Sample *sample = reducer->sample;
    ReproducerSpec *reproducer = &reducer->reproducer;
    KernelSpec kernel_spec = planned_case->kernel_spec;
    kernel_spec.signature.result_count = planned_case->accuracy.signature.result_count;
    *reproducer = (ReproducerSpec){
        .name = planned_case->spec->name,
        .device = plan->device,
        .kernel_spec = &kernel_spec,
        .failure = failure,
        .tile = kernel_spec.executor ? &reducer->worker_context->launcher.scratch_tile
                                     : &reducer->worker_context->tile,
        .poison = sample && reducer->rule == RULE_MISSING_STORE
                      ? (uint8_t)sample->actual[planned_case->accuracy.signature.result_count - 1]
                      : 0xa5};
    if (sample && reducer->rule != RULE_STRAY_STORE) {
        reproducer->actual = sample->actual;
        reproducer->oracle_result = check_sample(&reducer->worker_context->verifier.evaluation,
                                                 &planned_case->accuracy, sample);
    }
    if (reduce_failure(reducer)) {
        write_build_options(&reproducer->options, reproducer->kernel_spec,
                            &plan->device->capabilities, plan->options->accuracy.denorms_are_zero);
        save_reproducer(&failure->reproducer, plan->options->report.repro_directory, reproducer);
    } else {
        append_format(&failure->reproducer, "none: the failure did not recur in a reduced launch");
    }
    free_string(&reproducer->source);
    free_string(&reproducer->options);
}

void add_reproducers(CaseRecord *record, const Plan *plan, const PlannedCase *planned_case,
                     const CaseStatistics *statistics, WorkerContext *worker_context) {
    const Executor *executor = planned_case->kernel_spec.executor;
    for (int i = 0; plan->options->report.repro_directory && i < record->failure_count; i++) {
        FailureRecord *failure = &record->failures[i];
        const int index = failure->violation_index;
        if (plan->options->compilation.mode != COMPILE_ONLINE) {
            append_format(&failure->reproducer, "none: --compilation-mode is not online, so use "
                                                "the module in the compilation cache");
        } else if (executor && !executor->has_reproducer) {
            append_format(&failure->reproducer,
                          "none: this case does not support --repro, so use the rerun command");
        } else if (index != NO_VIOLATION) {
            add_reproducer(failure, &(Reducer){plan, planned_case, worker_context,
                                               &statistics->violations[index].first,
                                               .rule = get_violation_rule(index)});
        } else if (failure->violating_widths && planned_case->batch) {
            add_reproducer(
                failure, &(Reducer){plan, planned_case, worker_context, NULL, .rule = RULE_COUNT});
        }
    }
}
