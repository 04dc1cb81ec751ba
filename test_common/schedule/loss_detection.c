#include "test_common/schedule/loss_detection.h"

#include "harness/opencl/program.h"
#include "test_common/execute/probe.h"

int get_summary_length(const StringBuffer *error) {
    const char *log = strstr(error->data, BUILD_LOG_HEADING);
    return (int)(log ? (size_t)(log - error->data) : strcspn(error->data, "\n"));
}

/* Probes the device after an error, and returns whether it is lost. */
static bool detect_loss(Sweep *sweep, const PlannedCase *planned_case,
                        const StringBuffer *api_error) {
    StringBuffer probe_error = {0};
    sweep->has_probed = true;
    if (probe_device(sweep->plan.device, sweep->plan.program_builder, &probe_error)) {
        return false;
    }
    const StringBuffer *error = api_error;
    for (int w = 0; w < WIDTH_COUNT && !error->length; w++) {
        error = &planned_case->build_errors[w];
    }
    if (error->length) {
        append_format(&sweep->loss_reason, "%.*s; then ", get_summary_length(error), error->data);
    }
    append_format(&sweep->loss_reason, "in a trivial test of the device, %.*s",
                  get_summary_length(&probe_error), probe_error.data);
    free_string(&probe_error);
    return true;
}

bool check_for_loss(Sweep *sweep, const Job *job) {
    const PlannedCase *planned_case = &sweep->plan.planned_cases[job->index];
    const bool is_isolated = is_candidate(&sweep->recovery, job->index);
    if (sweep->loss_reason.length || sweep->stop_cause ||
        (job->kind == JOB_TILE && !is_case_active(sweep, job->index))) {
        return is_interrupted(sweep);
    }
    const bool needs_probe = job->statistics.api_error.length ||
                             (is_isolated && job->kind == JOB_END_CASE) ||
                             (!sweep->has_probed && get_unbuilt_widths(planned_case));
    if (needs_probe && detect_loss(sweep, planned_case, &job->statistics.api_error)) {
        if (is_isolated) {
            cancel_cases_before(sweep, job->index + 1);
        } else {
            interrupt_range(sweep);
        }
    }
    return is_interrupted(sweep);
}
