/* The executor that reads, writes or fills an image. Each pixel holds four lanes, in the order red,
 * green, blue and alpha. */
#ifndef PLUMBLINE_IMAGE_EXECUTOR_H
#define PLUMBLINE_IMAGE_EXECUTOR_H

#include "test_common/execute/executor.h"

/* The number of lanes in one row of pixels. Every device supports images this wide. */
enum { ROW_LANES = GRANULE_LANES / 2 };

extern const Executor image_executor;

#endif
