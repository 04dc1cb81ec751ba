/* Forwards each event of a run to the console, the record stream and the results file. */
#ifndef PLUMBLINE_REPORT_H
#define PLUMBLINE_REPORT_H

#include "harness/cli/options.h"
#include "harness/opencl/device.h"
#include "harness/report/record.h"

typedef struct TestLabel {
    const char *name;
    const char *heading; /* the call as the Khronos conversions suite prints it, or "" */
    unsigned number;
} TestLabel;

typedef struct Report Report;

/* `overall` names a verdict on all the tests together, or is NULL. The results file lists every
 * test as failed until close_report, so that a crash leaves no stale pass. */
Report *open_report(const Options *options, const char *overall, const TestLabel *tests,
                    size_t test_count, StringBuffer *error);

void report_setup_failure(const char *cause);
void report_run_start(Report *report, const Device *device, unsigned thread_count,
                      uint64_t tile_count);

/* report_case_start and report_build are thread-safe. Calls to the other functions must be
 * serialized and in order.
 */
void report_case_start(Report *report, const CaseRecord *record);
/* Call when a build starts, and again with `count` 0 when it ends. */
void report_build(Report *report, size_t batch, const char *const *cases, size_t count);

/* Counts one tile. Returns true when report_case_advance is due. */
bool report_tile_done(Report *report, const char *case_name);
void report_case_advance(Report *report, const CaseRecord *record);
void report_case_end(Report *report, const CaseRecord *record);

void report_device_loss(Report *report, const DeviceLoss *loss);
/* Reports a device loss that no candidate case reproduced in isolation, as a warning for the run.
 */
void report_unattributed_loss(Report *report, const char *reason);

/* Ends the current test and starts the next. */
Verdict report_test_end(Report *report);

/* Returns the process's exit code. */
int close_report(Report *report);

#endif
