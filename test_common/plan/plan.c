#include "test_common/plan/plan.h"

#include <inttypes.h>
#include <stdlib.h>

#include "harness/base/workers.h"
#include "test_common/codegen/literals.h"
#include "test_common/execute/executor.h"
#include "test_common/inputs/operand_mode.h"
#include "test_common/plan/requirements.h"

/* From this tile count, the run time that a separate program saves exceeds its build time. */
static const uint64_t MIN_TILES_FOR_OWN_PROGRAM = 1024;

static PlannedCase plan_case(const Suite *suite, const Options *options, const Catalog *catalog,
                             const Case *spec, const Device *device) {
    const Capabilities *capabilities = &device->capabilities;
    const Operation *operation = &spec->operation;
    PlannedCase planned_case = {
        .spec = spec,
        .kernel_spec = make_kernel_spec(operation),
        .accuracy = make_accuracy_spec(operation, capabilities, &options->accuracy),
        .widths = operation->widths & options->selection.widths,
    };
    if (operation->kernel.default_widths && !options->selection.has_explicit_widths) {
        planned_case.widths = operation->kernel.default_widths;
    }
    StringBuffer *skip_reason = &planned_case.skip_reason;
    const KernelSpec *kernel_spec = &planned_case.kernel_spec;
    const Requirements requirements = make_requirements(operation, &kernel_spec->signature);
    get_skip_reason(skip_reason, &requirements, capabilities, &options->accuracy);
    if (!skip_reason->length && kernel_spec->executor && kernel_spec->executor->get_skip_reason) {
        kernel_spec->executor->get_skip_reason(skip_reason, kernel_spec, device);
        reset_fp_state();
    }
    planned_case.source = make_input_source(
        make_input_spec(operation, NULL), get_case_prefix(&catalog->tests[spec->test]), spec->type,
        &options->inputs, suite->dialect.wimpy_factor);
    const uint64_t tiles = count_tiles(&planned_case.source);
    if (!skip_reason->length && !planned_case.widths) {
        append_format(skip_reason, "it has none of the chosen widths");
    }
    if (!skip_reason->length && spec->tiles.first >= tiles) {
        append_format(skip_reason,
                      "the first selected tile is %" PRIu64 ", but the case has only %" PRIu64
                      " tiles",
                      spec->tiles.first, tiles);
    }
    planned_case.first_tile = planned_case.end_tile = spec->tiles.first;
    if (!skip_reason->length && !options->execution.builds_only) {
        planned_case.end_tile = MIN(spec->tiles.last, tiles - 1) + 1;
    }
    return planned_case;
}

/* In units of Suite.calls_per_program. A call with a literal counts a quarter: it shares its planes
 * and its switch case, and is often constant-folded. */
static size_t estimate_build_cost(const PlannedCase *planned_case) {
    const KernelSpec *kernel_spec = &planned_case->kernel_spec;
    const bool counts_lanes =
        kernel_spec->build_cost == BUILD_COST_PER_LANE || is_costly_to_build(kernel_spec);
    size_t cost = 0;
    for (int w = 0; w < WIDTH_COUNT; w++) {
        const size_t calls = planned_case->widths >> w & 1
                                 ? get_calls_per_item(&kernel_spec->signature, get_width(w))
                                 : 0;
        cost += counts_lanes ? calls * (size_t)get_width(w) / 2 : (calls + 3) / 4;
    }
    return cost;
}

static void add_to_batch(Plan *plan, PlannedCase *planned_case) {
    const bool needs_own_program = count_tiles(&planned_case->source) >= MIN_TILES_FOR_OWN_PROGRAM;
    Batch *batch = NULL;
    for (size_t i = 0; i < plan->batch_count && !batch && !needs_own_program; i++) {
        Batch *candidate = &plan->batches[i];
        if (!candidate->is_full &&
            can_share_program(&candidate->cases[0]->kernel_spec, &planned_case->kernel_spec)) {
            batch = candidate;
        }
    }
    if (!batch) {
        batch = &plan->batches[plan->batch_count];
        batch->index = plan->batch_count++;
        check_lock_init(uv_mutex_init(&batch->lock));
    }
    batch->cases = grow_array(batch->cases, batch->case_count, sizeof(PlannedCase *));
    batch->cases[batch->case_count++] = planned_case;
    batch->call_count += estimate_build_cost(planned_case);
    batch->is_full = needs_own_program || batch->call_count >= plan->calls_per_program ||
                     batch->case_count == plan->options->execution.max_batch_size;
    planned_case->batch = batch;
}

Plan make_plan(const Suite *suite, const Options *options, const Catalog *catalog, Device *device,
               Report *report) {
    Plan plan = {.device = device,
                 .report = report,
                 .program_builder =
                     open_program_builder(device, options->accuracy.denorms_are_zero),
                 .options = options,
                 .calls_per_program = suite->calls_per_program,
                 .planned_cases = allocate_zeroed(catalog->case_count, sizeof(PlannedCase)),
                 .planned_case_count = catalog->case_count,
                 .batches = allocate_zeroed(catalog->case_count, sizeof(Batch))};
    for (size_t i = 0; i < catalog->case_count; i++) {
        PlannedCase *planned_case = &plan.planned_cases[i];
        *planned_case = plan_case(suite, options, catalog, &catalog->cases[i], device);
        planned_case->source.spec.accuracy = &planned_case->accuracy;
        plan.tile_count += planned_case->end_tile - planned_case->first_tile;
    }
    return plan;
}

void free_plan(Plan *plan) {
    for (size_t i = 0; i < plan->planned_case_count; i++) {
        free_string(&plan->planned_cases[i].skip_reason);
    }
    close_program_builder(plan->program_builder);
    free(plan->planned_cases);
    free(plan->batches);
}

static void fail_every_width(PlannedCase *planned_case, const StringBuffer *error) {
    for (int w = 0; w < WIDTH_COUNT; w++) {
        if (planned_case->widths >> w & 1) {
            append_format(&planned_case->build_errors[w], "%s", get_string(error));
        }
    }
}

unsigned get_unbuilt_widths(const PlannedCase *planned_case) {
    unsigned widths = 0;
    for (int w = 0; w < WIDTH_COUNT; w++) {
        widths |= planned_case->build_errors[w].length ? 1U << w : 0;
    }
    return widths;
}

void open_batches(Plan *plan, size_t first, size_t end) {
    for (PlannedCase *planned_case = plan->planned_cases + first;
         planned_case < plan->planned_cases + end; planned_case++) {
        if (planned_case->skip_reason.length) {
            continue;
        }
        StringBuffer error = {0};
        DeviceQuery *query = planned_case->kernel_spec.query_device;
        if (query && query != plan->completed_query &&
            query(plan->device, plan->program_builder, &error)) {
            plan->completed_query = query;
        }
        if (error.length) {
            fail_every_width(planned_case, &error);
        } else {
            add_to_batch(plan, planned_case);
        }
        free_string(&error);
    }
}

void close_batches(Plan *plan, size_t first, size_t end) {
    for (PlannedCase *planned_case = plan->planned_cases + first;
         planned_case < plan->planned_cases + end; planned_case++) {
        release_case_program(plan, planned_case);
        for (int w = 0; w < WIDTH_COUNT; w++) {
            free_string(&planned_case->build_errors[w]);
        }
        free_string(&planned_case->split_error);
        planned_case->batch = NULL;
    }
    for (size_t i = 0; i < plan->batch_count; i++) {
        uv_mutex_destroy(&plan->batches[i].lock);
        free(plan->batches[i].cases);
        plan->batches[i] = (Batch){0};
    }
    plan->batch_count = 0;
    release_deferred_programs(plan->program_builder);
}

ProgramEntry make_program_entry(const PlannedCase *planned_case) {
    return (ProgramEntry){planned_case->spec->name, &planned_case->kernel_spec,
                          planned_case->widths, planned_case->source.literals, SIZE_MAX};
}

static Program *build_cases(const Plan *plan, PlannedCase *const *planned_cases, size_t count,
                            StringBuffer *error) {
    ProgramEntry *entries = allocate_zeroed(count, sizeof(ProgramEntry));
    for (size_t i = 0; i < count; i++) {
        entries[i] = make_program_entry(planned_cases[i]);
    }
    Program *program = make_program(plan->program_builder, entries, count, error);
    free(entries);
    return program;
}

static Program *build_widths(const Plan *plan, const PlannedCase *planned_case, unsigned widths,
                             StringBuffer *error) {
    ProgramEntry program_entry = make_program_entry(planned_case);
    program_entry.widths = widths;
    return make_program(plan->program_builder, &program_entry, 1, error);
}

KernelEntry build_isolated_program(const Plan *plan, const PlannedCase *planned_case,
                                   StringBuffer *error) {
    const unsigned widths = planned_case->entry.widths;
    return (KernelEntry){.kernel_spec = &planned_case->kernel_spec,
                         .program = build_widths(plan, planned_case, widths, error),
                         .widths = widths};
}

/* `error` is that of the program with all the widths. Returns whether every width was built. */
static bool build_each_width(const Plan *plan, PlannedCase *planned_case,
                             const StringBuffer *error) {
    const unsigned widths = planned_case->widths;
    planned_case->entry = (KernelEntry){.kernel_spec = &planned_case->kernel_spec};
    /* An executor's own source is the same for any set of widths. */
    if (!(widths & (widths - 1)) || has_own_program(&planned_case->kernel_spec)) {
        fail_every_width(planned_case, error);
        return false;
    }
    KernelEntry *entry = &planned_case->entry;
    for (int w = 0; w < WIDTH_COUNT; w++) {
        Program *program = widths >> w & 1 ? build_widths(plan, planned_case, 1U << w,
                                                          &planned_case->build_errors[w])
                                           : NULL;
        if (program && entry->program) {
            merge_width(entry->program, program, w);
        } else if (program) {
            entry->program = program;
        }
        entry->widths |= program ? 1U << w : 0;
    }
    return entry->widths == widths;
}

/* Returns whether all `cases` were built, at every width. */
static bool build_or_split(const Plan *plan, PlannedCase **cases, size_t count) {
    StringBuffer error = {0};
    Program *program = build_cases(plan, cases, count, &error);
    for (size_t i = 0; program && i < count; i++) {
        cases[i]->entry = (KernelEntry){.kernel_spec = &cases[i]->kernel_spec,
                                        .program = program,
                                        .index = (unsigned)i,
                                        .widths = cases[i]->widths};
    }
    if (program) {
        return true;
    }
    bool ok = count == 1 ? build_each_width(plan, cases[0], &error)
                         : build_or_split(plan, cases, count / 2);
    ok &= count == 1 || build_or_split(plan, cases + count / 2, count - count / 2);
    for (size_t i = 0; ok && i < count; i++) {
        if (!cases[i]->split_error.length) {
            append_format(&cases[i]->split_error, "%s", get_string(&error));
        }
    }
    free_string(&error);
    return ok;
}

static void report_build_start(const Plan *plan, const Batch *batch) {
    const char **names = allocate_zeroed(batch->case_count, sizeof(char *));
    for (size_t i = 0; i < batch->case_count; i++) {
        names[i] = batch->cases[i]->spec->name;
    }
    report_build(plan->report, batch->index, names, batch->case_count);
    free(names);
}

void build_batch(const Plan *plan, Batch *batch) {
    uv_mutex_lock(&batch->lock);
    if (!batch->is_built) {
        report_build_start(plan, batch);
        for (size_t i = 0; i < batch->case_count; i++) {
            InputSource *source = &batch->cases[i]->source;
            source->literals = choose_literals(source, get_simd(plan->options->execution.isa));
        }
        build_or_split(plan, batch->cases, batch->case_count);
        batch->is_built = true;
        report_build(plan->report, batch->index, NULL, 0);
    }
    uv_mutex_unlock(&batch->lock);
}

void release_case_program(const Plan *plan, PlannedCase *planned_case) {
    Program *program = planned_case->entry.program;
    const size_t entry_index = planned_case->entry.index;
    planned_case->entry.program = NULL;
    free(planned_case->source.literals);
    planned_case->source.literals = NULL;
    if (program && entry_index + 1 == program->entry_count) {
        defer_program_release(plan->program_builder, program);
    }
}
