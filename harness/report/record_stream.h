/* Writes the JSON Lines output of --records and --plan. */
#ifndef PLUMBLINE_RECORD_STREAM_H
#define PLUMBLINE_RECORD_STREAM_H

#include <stdio.h>

#include "harness/cli/options.h"
#include "harness/opencl/device.h"
#include "harness/report/record.h"

typedef struct RecordStream {
    FILE *file; /* NULL without --records */
    const char *path;
} RecordStream;

typedef enum CaseEvent { CASE_STARTED, CASE_ADVANCED, CASE_ENDED } CaseEvent;

/* For --plan. `partial` says which part of the Khronos suite is covered, or is NULL for all. */
void print_plan_start(const char *overall, const char *partial);
void print_planned_case(const CaseRecord *record);

bool open_record_stream(RecordStream *stream, const char *path, StringBuffer *error);
void close_record_stream(RecordStream *stream);

/* The stream_* functions are thread-safe, and call fatal if a write fails. */
void stream_run_start(RecordStream *stream, const Options *options, const Device *device);
void stream_case(RecordStream *stream, CaseEvent event, const CaseRecord *record);
void stream_build(RecordStream *stream, size_t batch, const char *const *cases, size_t count);
void stream_device_loss(RecordStream *stream, const DeviceLoss *loss);
void stream_run_end(RecordStream *stream, Verdict verdict, const char *const *unattributed_losses,
                    size_t loss_count);

#endif
