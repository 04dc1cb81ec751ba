/* The selected cases as they will run on one device, and the batches that they are built in. */
#ifndef PLUMBLINE_PLAN_H
#define PLUMBLINE_PLAN_H

#include "harness/report/report.h"
#include "test_common/catalog/catalog.h"
#include "test_common/execute/launcher.h"

typedef struct Batch Batch;

typedef struct PlannedCase {
    const Case *spec;
    KernelSpec kernel_spec;
    AccuracySpec accuracy;
    InputSource source;
    StringBuffer skip_reason;
    unsigned widths;
    uint64_t first_tile;
    uint64_t end_tile;

    Batch *batch; /* NULL if there is nothing to build */
    /* The remaining fields are set by build_batch. */
    KernelEntry entry;                      /* entry.widths are the widths that built */
    StringBuffer build_errors[WIDTH_COUNT]; /* of the widths that did not build */
    StringBuffer split_error; /* of a program that failed, though each of its parts built */
} PlannedCase;

struct Batch {
    size_t index; /* batches are in the order of their first cases */
    PlannedCase **cases;
    size_t case_count;
    size_t call_count;
    bool is_full;
    uv_mutex_t lock;
    bool is_built;
};

typedef struct Plan {
    Device *device;
    const Options *options;
    Report *report;
    ProgramBuilder *program_builder;
    PlannedCase *planned_cases;
    size_t planned_case_count;
    size_t calls_per_program;
    Batch *batches;
    size_t batch_count;
    uint64_t tile_count;
    DeviceQuery *completed_query; /* the last KernelSpec.query_device that succeeded */
} Plan;

Plan make_plan(const Suite *suite, const Options *options, const Catalog *catalog, Device *device,
               Report *report);
void free_plan(Plan *plan);

/* Groups the cases in [first, end) into batches. */
void open_batches(Plan *plan, size_t first, size_t end);
/* Releases the programs of the cases in [first, end), and clears their build errors. */
void close_batches(Plan *plan, size_t first, size_t end);

unsigned get_unbuilt_widths(const PlannedCase *planned_case);

/* Builds `batch` unless it is built already. Thread-safe. A batch that fails is bisected down to
 * single cases, and a case that fails is built one width at a time. */
void build_batch(const Plan *plan, Batch *batch);

/* Call as each case ends, in order. A shared program is released with its last case. */
void release_case_program(const Plan *plan, PlannedCase *planned_case);

ProgramEntry make_program_entry(const PlannedCase *planned_case);

/* Builds a program with only `planned_case`. KernelEntry.program is NULL on failure. */
KernelEntry build_isolated_program(const Plan *plan, const PlannedCase *planned_case,
                                   StringBuffer *error);

#endif
