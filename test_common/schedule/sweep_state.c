#include "test_common/schedule/sweep_state.h"

bool is_case_active(Sweep *sweep, size_t index) {
    uv_mutex_lock(&sweep->lock);
    const bool is_active = index >= sweep->first_active_case;
    uv_mutex_unlock(&sweep->lock);
    return is_active;
}

void cancel_cases_before(Sweep *sweep, size_t index) {
    uv_mutex_lock(&sweep->lock);
    sweep->first_active_case = MAX(sweep->first_active_case, index);
    uv_mutex_unlock(&sweep->lock);
}

bool is_interrupted(Sweep *sweep) {
    uv_mutex_lock(&sweep->lock);
    const bool interrupted = sweep->is_interrupted;
    uv_mutex_unlock(&sweep->lock);
    return interrupted;
}

void interrupt_range(Sweep *sweep) {
    uv_mutex_lock(&sweep->lock);
    sweep->is_interrupted = true;
    sweep->first_active_case = SIZE_MAX;
    uv_mutex_unlock(&sweep->lock);
}
