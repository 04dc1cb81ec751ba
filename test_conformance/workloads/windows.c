/* Convolution and pooling: a window slides over planes with irregular sizes, pitches and
 * strides. */
#include <assert.h>
#include <math.h>

#include "test_conformance/workloads/workloads.h"

enum { OUTPUT_COUNT, CHANNELS, WIDTH, HEIGHT, STRIDE, PITCH, ROWS };
static_assert(CHANNELS == 1 && WIDTH == 2 && HEIGHT == 3 && STRIDE == 4 && PITCH == 5 && ROWS == 6,
              "the kernel source reads Instance.shape as zs[] at these indexes");

#define WINDOW_LOOP(side, first_channel, end_channel, start, statement)                            \
    OUTPUT_BOUNDS_CHECK                                                                            \
    "        const int channels = zs[1], width = zs[2], height = zs[3];\n"                         \
    "        const int step = zs[4], pitch = zs[5], rows = zs[6];\n"                               \
    "        const int column = i % width, row = i / width % height, filter = i / width / "        \
    "height;\n"                                                                                    \
    "        global const float *weight = ys + filter * (" end_channel " - " first_channel         \
    ") * " side " * " side ";\n"                                                                   \
    "        float sum = " start ";\n"                                                             \
    "        for (int c = " first_channel "; c < " end_channel "; c++)\n"                          \
    "            for (int v = 0; v < " side "; v++)\n"                                             \
    "                for (int u = 0; u < " side "; u++) {\n"                                       \
    "                    const float value = xs[(c * rows + row * step + v) * pitch + column * "   \
    "step + u];\n"                                                                                 \
    "                    " statement ";\n"                                                         \
    "                }\n"
#define SINGLE_CHANNEL_LOOP(start, statement)                                                      \
    WINDOW_LOOP("3", "filter", "(filter + 1)", start, statement)

static void generate_inputs(Instance *instance) {
    int32_t *shape = instance->shape;
    Random *random = &instance->random;
    shape[CHANNELS] = get_random_between(random, 3, 7);
    shape[WIDTH] = get_random_between(random, 7, 23) | 1;
    shape[HEIGHT] = get_random_between(random, 5, 13);
    shape[STRIDE] = 1 + (int)(instance->number % 2);
    shape[PITCH] = shape[WIDTH] * shape[STRIDE] + get_random_between(random, 4, 7);
    shape[ROWS] = shape[HEIGHT] * shape[STRIDE] + 4;
    shape[OUTPUT_COUNT] = shape[CHANNELS] * shape[HEIGHT] * shape[WIDTH];
    fill_random_array(instance, 0, -4, 4);
    fill_random_array(instance, 1, -6, 0);
}

/* The parameters of a kernel's window, for the host's reference. */
typedef struct Window {
    int side;
    bool spans_channels;
    bool has_weights;
    bool is_max_pool;
    int divisor; /* 0 for none */
} Window;

static void compute_output_row(IntervalWorkspace *workspace, Window window, int filter, int row) {
    const int32_t *shape = workspace->shape;
    const int side = window.side;
    const int tap_count = (window.spans_channels ? shape[CHANNELS] : 1) * side * side;
    const size_t stride = (size_t)shape[STRIDE];
    const size_t width = (size_t)shape[WIDTH];
    double *sums = workspace->a + (size_t)(filter * shape[HEIGHT] + row) * width;
    for (size_t i = 0; window.is_max_pool && i < width; i++) {
        sums[i] = -INFINITY;
    }
    for (int tap = 0; tap < tap_count; tap++) {
        const int channel = window.spans_channels ? tap / side / side : filter;
        const double *values =
            workspace->x +
            (channel * shape[ROWS] + row * shape[STRIDE] + tap / side % side) * shape[PITCH] +
            tap % side;
        if (window.is_max_pool) {
            workspace->instance->simd->accumulate_max(sums, 1, values, stride, width);
        } else {
            multiply_add(workspace, sums,
                         window.has_weights ? workspace->y[filter * tap_count + tap] : 1, values,
                         stride, width);
        }
    }
}

static void compute_window_bounds(Instance *instance, Window window) {
    IntervalWorkspace *workspace = create_workspace(instance, kfloat);
    for (int row = 0; row < workspace->shape[CHANNELS] * workspace->shape[HEIGHT]; row++) {
        compute_output_row(workspace, window, row / workspace->shape[HEIGHT],
                           row % workspace->shape[HEIGHT]);
    }
    set_point_intervals(&workspace->intervals, workspace->a);
    if (window.divisor) {
        divide_intervals_by_scalar(workspace, &workspace->intervals, window.divisor);
    }
    finish_workspace(workspace);
}

static void compute_convolution(Instance *instance) {
    compute_window_bounds(instance,
                          (Window){.side = 5, .spans_channels = true, .has_weights = true});
}

static void compute_depthwise_convolution(Instance *instance) {
    compute_window_bounds(instance, (Window){.side = 3, .has_weights = true});
}

static void compute_max_pool(Instance *instance) {
    compute_window_bounds(instance, (Window){.side = 3, .is_max_pool = true});
}

static void compute_average_pool(Instance *instance) {
    compute_window_bounds(instance, (Window){.side = 3, .divisor = 9});
}

#define FLOAT_WORKLOAD_FIELDS(bounds_function)                                                     \
    .arrays = {kfloat, kfloat}, .result = kfloat, .generate_inputs = generate_inputs,              \
    .compute_bounds = (bounds_function)
#define STORE_SUM "        rs[i] = sum;\n"

const Workload convolution = {
    FLOAT_WORKLOAD_FIELDS(compute_convolution),
    .body = WINDOW_LOOP("5", "0", "channels", "0", "sum += value * *weight++") STORE_SUM};
const Workload depthwise_convolution = {FLOAT_WORKLOAD_FIELDS(compute_depthwise_convolution),
                                        .body = SINGLE_CHANNEL_LOOP("0", "sum += value * *weight++")
                                            STORE_SUM};
const Workload max_pool = {FLOAT_WORKLOAD_FIELDS(compute_max_pool),
                           .body =
                               SINGLE_CHANNEL_LOOP("-FLT_MAX", "sum = fmax(sum, value)") STORE_SUM};
const Workload average_pool = {
    FLOAT_WORKLOAD_FIELDS(compute_average_pool), .is_bounded = true,
    .body = SINGLE_CHANNEL_LOOP("0", "sum += value") "        rs[i] = sum / 9.0f;\n"};
