/* Detects, after an OpenCL error, whether the device is lost. plan/recovery.h handles the loss. */
#ifndef PLUMBLINE_LOSS_DETECTION_H
#define PLUMBLINE_LOSS_DETECTION_H

#include "test_common/schedule/sweep_state.h"

/* The length of `error` without its build log. */
int get_summary_length(const StringBuffer *error);

/* Returns whether `job` must be discarded because the device is lost. An isolated case is also
 * probed at its end, since the driver may report a loss only in a later call. */
bool check_for_loss(Sweep *sweep, const Job *job);

#endif
