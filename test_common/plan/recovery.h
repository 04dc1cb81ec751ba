/* Recovery from a lost device. The cases that were in progress are the candidates of the loss. Each
 * then runs in isolation, and the loss is attributed to any that loses the device again. */
#ifndef PLUMBLINE_RECOVERY_H
#define PLUMBLINE_RECOVERY_H

#include "test_common/plan/plan.h"

typedef struct LossEvent {
    StringBuffer reason;
    size_t pending_count; /* candidates that have not yet run in isolation */
    bool is_attributed;
} LossEvent;

typedef struct Recovery {
    Plan *plan;
    LossEvent *losses;
    size_t loss_count;
    size_t *loss_numbers; /* for each case: 1 + its index into `losses`, or 0 */
} Recovery;

Recovery start_recovery(Plan *plan);

/* Reports the losses that no candidate repeated. */
void end_recovery(Recovery *recovery);

static inline bool is_candidate(const Recovery *recovery, size_t case_index) {
    return recovery->loss_numbers[case_index] != 0;
}

/* Returns the end of the range of cases from `first` that can run concurrently. */
size_t find_range_end(const Recovery *recovery, size_t first);

/* The candidates are the started cases, [first, started_end), and the later ones whose builds
 * failed. Call before close_batches. */
void record_loss(Recovery *recovery, const char *reason, size_t first, size_t started_end);

/* Call after a candidate ran in isolation. `loss_reason` is NULL if it did not lose the device. */
void record_isolated_run(Recovery *recovery, size_t case_index, const char *loss_reason);

/* After any loss, probes the device and recreates its context if necessary. Returns false if the
 * device stays lost. No batch may be open. */
bool restore_device(Recovery *recovery, bool is_known_lost, StringBuffer *error);

#endif
