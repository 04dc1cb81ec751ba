#include "test_common/plan/recovery.h"

#include <stdlib.h>

#include "test_common/execute/probe.h"

Recovery start_recovery(Plan *plan) {
    return (Recovery){.plan = plan,
                      .loss_numbers = allocate_zeroed(plan->planned_case_count, sizeof(size_t))};
}

void end_recovery(Recovery *recovery) {
    for (size_t i = 0; i < recovery->loss_count; i++) {
        LossEvent *loss = &recovery->losses[i];
        if (!loss->is_attributed && !loss->pending_count) {
            report_unattributed_loss(recovery->plan->report, loss->reason.data);
        }
        free_string(&loss->reason);
    }
    free(recovery->losses);
    free(recovery->loss_numbers);
}

size_t find_range_end(const Recovery *recovery, size_t first) {
    size_t end = first + 1;
    while (!is_candidate(recovery, first) && end < recovery->plan->planned_case_count &&
           !is_candidate(recovery, end)) {
        end++;
    }
    return end;
}

void record_loss(Recovery *recovery, const char *reason, size_t first, size_t started_end) {
    const Plan *plan = recovery->plan;
    recovery->losses = grow_array(recovery->losses, recovery->loss_count, sizeof(LossEvent));
    LossEvent *loss = &recovery->losses[recovery->loss_count++];
    *loss = (LossEvent){0};
    append_format(&loss->reason, "%s", reason);
    const char **names = allocate_zeroed(plan->planned_case_count, sizeof(char *));
    for (size_t i = first; i < plan->planned_case_count; i++) {
        const PlannedCase *planned_case = &plan->planned_cases[i];
        if (!planned_case->skip_reason.length &&
            (i < started_end || get_unbuilt_widths(planned_case))) {
            recovery->loss_numbers[i] = recovery->loss_count;
            names[loss->pending_count++] = planned_case->spec->name;
        }
    }
    report_device_loss(plan->report, &(DeviceLoss){reason, names, loss->pending_count, false});
    free(names);
}

void record_isolated_run(Recovery *recovery, size_t case_index, const char *loss_reason) {
    LossEvent *loss = &recovery->losses[recovery->loss_numbers[case_index] - 1];
    loss->pending_count--;
    if (loss_reason) {
        loss->is_attributed = true;
        const char *name = recovery->plan->planned_cases[case_index].spec->name;
        report_device_loss(recovery->plan->report, &(DeviceLoss){loss_reason, &name, 1, true});
    }
}

bool restore_device(Recovery *recovery, bool is_known_lost, StringBuffer *error) {
    const Plan *plan = recovery->plan;
    StringBuffer probe_error = {0};
    const bool is_healthy =
        !recovery->loss_count ||
        (!is_known_lost && probe_device(plan->device, plan->program_builder, &probe_error));
    free_string(&probe_error);
    release_deferred_programs(plan->program_builder);
    return is_healthy || (recreate_context(plan->device, error) &&
                          probe_device(plan->device, plan->program_builder, error));
}
