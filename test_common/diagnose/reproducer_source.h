/* The C source of a reproducer. */
#ifndef PLUMBLINE_REPRODUCER_SOURCE_H
#define PLUMBLINE_REPRODUCER_SOURCE_H

#include "harness/report/record.h"
#include "test_common/execute/launcher.h"

/* One launch that reproduces a failure. If launch_config.global_size is 0, the build fails. */
typedef struct ReproducerSpec {
    const char *name;
    const Device *device;
    const KernelSpec *kernel_spec;
    const FailureRecord *failure;
    StringBuffer source;
    StringBuffer options;
    int width;
    LaunchConfig launch_config;
    uint8_t poison;

    const Tile *tile;
    size_t first_lane;
    size_t lane_count;
    size_t distinct_lane_count; /* later lanes repeat these */
    size_t failing_lane;        /* relative to first_lane */
    const Bits *actual;         /* NULL if only the guard bytes are checked */
    OracleResult oracle_result;
} ReproducerSpec;

void write_reproducer(StringBuffer *text, const char *file_name, const ReproducerSpec *reproducer);

#endif
