#include "test_conformance/workloads/intervals.h"

#include <math.h>

#include "test_common/builtins/math_operations.h"

IntervalWorkspace *create_workspace(Instance *instance, Type type) {
    IntervalWorkspace *workspace = allocate_aligned(sizeof(IntervalWorkspace));
    workspace->instance = instance;
    workspace->shape = instance->shape;
    workspace->output_count = (size_t)instance->shape[0];
    workspace->type = type;
    const Type *types = get_workload(instance)->arrays;
    for (size_t i = 0; i < GRANULE_LANES; i += BLOCK_LANES) {
        instance->simd->widen(types[0], get_lane_address(types[0], instance->arrays[0], i),
                              workspace->x + i);
        instance->simd->widen(types[1], get_lane_address(types[1], instance->arrays[1], i),
                              workspace->y + i);
    }
    return workspace;
}

static void narrow_array(const IntervalWorkspace *workspace, const double *values,
                         RoundingMode mode, void *plane) {
    const Type type = get_workload(workspace->instance)->result;
    const RoundingMode previous = set_round(mode, type);
    for (size_t i = 0; i < GRANULE_LANES; i += BLOCK_LANES) {
        workspace->instance->simd->narrow(type, values + i, (char *)plane + i * formats[type].size);
    }
    set_round(previous, type);
}

void finish_workspace(IntervalWorkspace *workspace) {
    narrow_array(workspace, workspace->intervals.lower, kRoundUp,
                 workspace->instance->lower_bounds);
    narrow_array(workspace, workspace->intervals.upper, kRoundDown,
                 workspace->instance->upper_bounds);
    free_aligned(workspace);
}

void finish_workspace_exact(IntervalWorkspace *workspace, const double *exact) {
    set_point_intervals(&workspace->intervals, exact);
    finish_workspace(workspace);
}

#define WITH_DEVICE_ROUNDING(workspace, statement)                                                 \
    const RoundingMode previous = set_round(                                                       \
        get_default_rounding((workspace)->type, (workspace)->instance->accuracy->capabilities),    \
        (workspace)->type);                                                                        \
    statement;                                                                                     \
    set_round(previous, (workspace)->type)

void multiply_add(const IntervalWorkspace *workspace, double *sums, double factor,
                  const double *row, size_t stride, size_t count) {
    WITH_DEVICE_ROUNDING(workspace, workspace->instance->simd->multiply_add(
                                        workspace->type, sums, factor, row, stride, count));
}

void apply_operator(const IntervalWorkspace *workspace, double *results, const double *left,
                    char operator_symbol, const double *right) {
    WITH_DEVICE_ROUNDING(workspace, workspace->instance->simd->apply_operator(
                                        workspace->type, results, left, operator_symbol, right,
                                        workspace->output_count));
}

static void fill_array(double *array, double value) {
    for (size_t i = 0; i < GRANULE_LANES; i++) {
        array[i] = value;
    }
}

void apply_scalar_operator(const IntervalWorkspace *workspace, double *results, const double *left,
                           char operator_symbol, double right) {
    DoubleArray right_array;
    fill_array(right_array, right);
    apply_operator(workspace, results, left, operator_symbol, right_array);
}

void set_point_intervals(IntervalArray *intervals, const double *exact) {
    memcpy(intervals->lower, exact, sizeof(DoubleArray));
    memcpy(intervals->upper, exact, sizeof(DoubleArray));
}

/* Widens each interval by the ulp limit of the built-in `name`. Both bounds use the larger of their
 * two ulps, since the result may be anywhere between them. The bounds are then rounded inward to
 * float. */
static void widen_by_tolerance(const IntervalWorkspace *workspace, IntervalArray *intervals,
                               const char *name) {
    const Tolerance tolerance = make_math_operation(find_function(name), kfloat).tolerance;
    const double ulps =
        tolerance.ulps[workspace->instance->accuracy->capabilities->embedded] + NARROW_MARGIN;
    for (size_t i = 0; i < workspace->output_count; i++) {
        const double magnitude =
            fmax(fabs(intervals->lower[i]), fabs(intervals->upper[i])) * (1 + 0x1p-40);
        const double error = ldexp(ulps, ilogb(fmax(magnitude, 0x1p-126)) - 23);
        intervals->lower[i] -= error;
        intervals->upper[i] += error;
    }
    for (int is_upper = 0; is_upper < 2; is_upper++) {
        static const DoubleArray zeros;
        double *values = is_upper ? intervals->upper : intervals->lower;
        const RoundingMode previous = set_round(is_upper ? kRoundDown : kRoundUp, kfloat);
        workspace->instance->simd->apply_operator(kfloat, values, values, '+', zeros,
                                                  workspace->output_count);
        set_round(previous, kfloat);
    }
}

void apply_built_in(const IntervalWorkspace *workspace, IntervalArray *intervals,
                    const char *name) {
    ReferenceFunction *compute =
        get_reference_function(find_function(name)->reference, workspace->instance->simd->isa);
    const AccuracySpec float_accuracy = {.signature.operands = {kfloat}};
    for (size_t i = 0; i < workspace->output_count; i += BLOCK_LANES) {
        for (int is_upper = 0; is_upper < 2; is_upper++) {
            double *values = (is_upper ? intervals->upper : intervals->lower) + i;
            double results[BLOCK_LANES];
            compute(&(ReferenceArgs){
                .accuracy = &float_accuracy, .x = values, .y = values, .values_f64 = {results}});
            memcpy(values, results, sizeof results);
        }
    }
    widen_by_tolerance(workspace, intervals, name);
}

void divide_intervals(const IntervalWorkspace *workspace, IntervalArray *intervals,
                      const IntervalArray *divisors) {
    const Simd *simd = workspace->instance->simd;
    simd->apply_operator(kdouble, intervals->lower, intervals->lower, '/', divisors->upper,
                         workspace->output_count);
    simd->apply_operator(kdouble, intervals->upper, intervals->upper, '/', divisors->lower,
                         workspace->output_count);
    widen_by_tolerance(workspace, intervals, "divide");
}

void divide_intervals_by_scalar(IntervalWorkspace *workspace, IntervalArray *intervals,
                                double divisor) {
    fill_array(workspace->scratch_intervals.lower, divisor);
    fill_array(workspace->scratch_intervals.upper, divisor);
    divide_intervals(workspace, intervals, &workspace->scratch_intervals);
}

void fill_random_array(Instance *instance, int array, int min_exponent, int max_exponent) {
    const Type type = get_workload(instance)->arrays[array];
    for (size_t i = 0; i < GRANULE_LANES; i++) {
        store_bits(type, instance->arrays[array], i,
                   get_random_value(&instance->random, type, min_exponent, max_exponent));
    }
}
