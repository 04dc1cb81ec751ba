/* Linear quantization to bytes, with a scale and a zero point. */
#include <assert.h>
#include <math.h>

#include "test_conformance/workloads/workloads.h"

/* Indexes into Instance.shape. There are three scales and three zero points: for the two input
 * arrays, then for the result. */
enum { OUTPUT_COUNT, SCALES, ZERO_POINTS = SCALES + 3 };
static_assert(SCALES == 1 && ZERO_POINTS == 4,
              "the kernel source reads Instance.shape as zs[] at these indexes");

#define PARAMETERS                                                                                 \
    OUTPUT_BOUNDS_CHECK                                                                            \
    "        const float3 scale = as_float3(vload3(0, zs + 1));\n        const "                   \
    "int3 zero = vload3(0, zs + 4);\n"

static double get_scale(const int32_t *shape, int array_index) {
    return bits_to_value(kfloat, (Bits)shape[SCALES + array_index]);
}

static void generate_byte_inputs(Instance *instance) {
    instance->shape[OUTPUT_COUNT] = get_random_between(&instance->random, 5000, MAX_OUTPUTS) | 1;
    for (int array_index = 0; array_index < 3; array_index++) {
        const int exponent = array_index == 2 ? 4 : -5;
        instance->shape[SCALES + array_index] = (int32_t)get_magnitude_bits(
            kfloat, get_random_value(&instance->random, kfloat, exponent, exponent));
        instance->shape[ZERO_POINTS + array_index] = get_random_between(&instance->random, 64, 192);
    }
    for (size_t i = 0; i < 2 * (size_t)GRANULE_LANES; i++) {
        store_bits(kuchar, instance->arrays[i / GRANULE_LANES], i % GRANULE_LANES,
                   get_next_random(&instance->random));
    }
}

/* Most values are within a few ulps of a rounding tie, and some saturate at each end of the
 * range. */
static void generate_float_inputs(Instance *instance) {
    generate_byte_inputs(instance);
    for (size_t i = 0; i < GRANULE_LANES; i++) {
        const double tie = get_random_between(&instance->random, -200, 200) + 0.5;
        const int max_ulps = i % 4 ? 12 : 1 << 16;
        store_bits(kfloat, instance->arrays[0], i,
                   step_bits(kfloat, value_to_bits(kfloat, tie * get_scale(instance->shape, 0)),
                             get_random_between(&instance->random, -max_ulps, max_ulps)));
    }
}

/* Rounds the bounds to integers and adds the zero point. finish_workspace saturates them to
 * bytes. */
static void finish_workspace_quantized(IntervalWorkspace *workspace, int array_index) {
    for (size_t i = 0; i < workspace->output_count; i++) {
        workspace->intervals.lower[i] =
            nearbyint(workspace->intervals.lower[i]) + workspace->shape[ZERO_POINTS + array_index];
        workspace->intervals.upper[i] =
            nearbyint(workspace->intervals.upper[i]) + workspace->shape[ZERO_POINTS + array_index];
    }
    finish_workspace(workspace);
}

static void compute_quantize_bounds(Instance *instance) {
    IntervalWorkspace *workspace = create_workspace(instance, kfloat);
    set_point_intervals(&workspace->intervals, workspace->x);
    divide_intervals_by_scalar(workspace, &workspace->intervals, get_scale(workspace->shape, 0));
    finish_workspace_quantized(workspace, 0);
}

static void dequantize_array(IntervalWorkspace *workspace, double *bytes, int array_index) {
    apply_scalar_operator(workspace, bytes, bytes, '-',
                          workspace->shape[ZERO_POINTS + array_index]);
    apply_scalar_operator(workspace, bytes, bytes, '*', get_scale(workspace->shape, array_index));
}

static void compute_dequantize_bounds(Instance *instance) {
    IntervalWorkspace *workspace = create_workspace(instance, kfloat);
    dequantize_array(workspace, workspace->x, 0);
    finish_workspace_exact(workspace, workspace->x);
}

static void compute_add_bounds(Instance *instance) {
    IntervalWorkspace *workspace = create_workspace(instance, kfloat);
    dequantize_array(workspace, workspace->x, 0);
    dequantize_array(workspace, workspace->y, 1);
    apply_operator(workspace, workspace->a, workspace->x, '+', workspace->y);
    apply_scalar_operator(workspace, workspace->a, workspace->a, '*',
                          get_scale(workspace->shape, 2));
    set_point_intervals(&workspace->intervals, workspace->a);
    finish_workspace_quantized(workspace, 2);
}

const Workload quantize = {
    {kfloat, kuchar},
    kuchar,
    .is_bounded = true,
    .generate_inputs = generate_float_inputs,
    .compute_bounds = compute_quantize_bounds,
    .body =
        PARAMETERS "        rs[i] = convert_uchar_sat(convert_int_rte(x / scale.x) + zero.x);\n"};
const Workload dequantize = {{kuchar, kuchar},
                             kfloat,
                             .generate_inputs = generate_byte_inputs,
                             .compute_bounds = compute_dequantize_bounds,
                             .body = PARAMETERS "        rs[i] = (x - zero.x) * scale.x;\n"};
const Workload quantized_add = {
    {kuchar, kuchar},
    kuchar,
    .generate_inputs = generate_byte_inputs,
    .compute_bounds = compute_add_bounds,
    .body =
        PARAMETERS "        const float sum = (x - zero.x) * scale.x + (y - zero.y) * scale.y;\n"
                   "        rs[i] = convert_uchar_sat(rint(sum * scale.z) + zero.z);\n"};
