/* Activation functions and softmax. The input ranges prevent overflow and underflow in every
 * step. */
#include <math.h>

#include "test_conformance/workloads/workloads.h"

enum { OUTPUT_COUNT, LENGTH };

static void generate_inputs(Instance *instance) {
    const int length = get_random_between(&instance->random, 3, 67) | 1;
    instance->shape[LENGTH] = length;
    instance->shape[OUTPUT_COUNT] = 4000 / length * length;
    fill_random_array(instance, 0, -6, 3);
    fill_random_array(instance, 1, -2, 0);
}

static void add_to_intervals(IntervalWorkspace *workspace, IntervalArray *intervals,
                             double addend) {
    apply_scalar_operator(workspace, intervals->lower, intervals->lower, '+', addend);
    apply_scalar_operator(workspace, intervals->upper, intervals->upper, '+', addend);
}

static void compute_logistic_bounds(Instance *instance) {
    IntervalWorkspace *workspace = create_workspace(instance, kfloat);
    apply_scalar_operator(workspace, workspace->x, workspace->x, '*', -1);
    set_point_intervals(&workspace->scratch_intervals, workspace->x);
    apply_built_in(workspace, &workspace->scratch_intervals, "exp");
    add_to_intervals(workspace, &workspace->scratch_intervals, 1);
    add_to_intervals(workspace, &workspace->intervals, 1);
    divide_intervals(workspace, &workspace->intervals, &workspace->scratch_intervals);
    finish_workspace(workspace);
}

static void compute_tanh_bounds(Instance *instance) {
    IntervalWorkspace *workspace = create_workspace(instance, kfloat);
    apply_operator(workspace, workspace->a, workspace->x, '*', workspace->y);
    set_point_intervals(&workspace->intervals, workspace->a);
    apply_built_in(workspace, &workspace->intervals, "tanh");
    finish_workspace(workspace);
}

static void compute_erf_bounds(Instance *instance) {
    IntervalWorkspace *workspace = create_workspace(instance, kfloat);
    IntervalArray *intervals = &workspace->intervals;
    apply_scalar_operator(workspace, workspace->a, workspace->x, '*', 0x1.6a09e6p-1);
    set_point_intervals(intervals, workspace->a);
    apply_built_in(workspace, intervals, "erf");
    add_to_intervals(workspace, intervals, 1);
    apply_scalar_operator(workspace, workspace->x, workspace->x, '*', 0.5);
    apply_operator(workspace, workspace->a, workspace->x, '*', intervals->lower);
    apply_operator(workspace, workspace->b, workspace->x, '*', intervals->upper);
    for (size_t i = 0; i < workspace->output_count; i++) {
        intervals->lower[i] = fmin(workspace->a[i], workspace->b[i]);
        intervals->upper[i] = fmax(workspace->a[i], workspace->b[i]);
    }
    finish_workspace(workspace);
}

/* Sets each element of `results` to the sum (if is_sum) or the maximum of its row of `values`. */
static void reduce_rows(IntervalWorkspace *workspace, double *results, const double *values,
                        bool is_sum) {
    const size_t length = (size_t)workspace->shape[LENGTH];
    const size_t row_count = workspace->output_count / length;
    double *totals = workspace->d;
    for (size_t row = 0; row < row_count; row++) {
        totals[row] = is_sum ? 0 : -INFINITY;
    }
    for (size_t k = 0; k < length; k++) {
        if (is_sum) {
            multiply_add(workspace, totals, 1, values + k, length, row_count);
        } else {
            workspace->instance->simd->accumulate_max(totals, 1, values + k, length, row_count);
        }
    }
    for (size_t i = 0; i < workspace->output_count; i++) {
        results[i] = totals[i / length];
    }
}

static void compute_softmax_bounds(Instance *instance) {
    IntervalWorkspace *workspace = create_workspace(instance, kfloat);
    IntervalArray *intervals = &workspace->intervals;
    IntervalArray *sums = &workspace->scratch_intervals;
    reduce_rows(workspace, workspace->a, workspace->x, false);
    apply_operator(workspace, workspace->x, workspace->x, '-', workspace->a);
    set_point_intervals(intervals, workspace->x);
    apply_built_in(workspace, intervals, "exp");
    reduce_rows(workspace, sums->lower, intervals->lower, true);
    reduce_rows(workspace, sums->upper, intervals->upper, true);
    if (get_workload(instance) == &softmax) {
        divide_intervals(workspace, intervals, sums);
    } else {
        apply_built_in(workspace, sums, "log");
        apply_operator(workspace, intervals->lower, workspace->x, '-', sums->upper);
        apply_operator(workspace, intervals->upper, workspace->x, '-', sums->lower);
    }
    finish_workspace(workspace);
}

#define ROW_MAX_AND_SUM                                                                            \
    "        global const float *row = xs + i / zs[1] * zs[1];\n"                                  \
    "        float largest = -FLT_MAX, sum = 0;\n"                                                 \
    "        for (int k = 0; k < zs[1]; k++)\n"                                                    \
    "            largest = fmax(largest, row[k]);\n"                                               \
    "        for (int k = 0; k < zs[1]; k++)\n"                                                    \
    "            sum += exp(row[k] - largest);\n"
#define ACTIVATION(bounds_function, prologue, expression)                                          \
    {{kfloat, kfloat},                                                                             \
     kfloat,                                                                                       \
     .is_bounded = true,                                                                           \
     .generate_inputs = generate_inputs,                                                           \
     .compute_bounds = (bounds_function),                                                          \
     .body = OUTPUT_BOUNDS_CHECK prologue "        rs[i] = " expression ";\n"}

const Workload softmax =
    ACTIVATION(compute_softmax_bounds, ROW_MAX_AND_SUM, "exp(x - largest) / sum");
const Workload log_softmax =
    ACTIVATION(compute_softmax_bounds, ROW_MAX_AND_SUM, "(x - largest) - log(sum)");
const Workload logistic = ACTIVATION(compute_logistic_bounds, "", "1 / (1 + exp(-x))");
const Workload tanh_activation = ACTIVATION(compute_tanh_bounds, "", "tanh(x * y)");
const Workload erf_activation =
    ACTIVATION(compute_erf_bounds, "", "0.5f * x * (1 + erf(x * 0x1.6a09e6p-1f))");
