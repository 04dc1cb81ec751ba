/* Matrix products. */
#include <assert.h>

#include "test_conformance/workloads/workloads.h"

enum { OUTPUT_COUNT, ROWS, DEPTH, LEFT_PITCH, RIGHT_PITCH, COLUMNS };
static_assert(ROWS == 1 && DEPTH == 2 && LEFT_PITCH == 3 && RIGHT_PITCH == 4 && COLUMNS == 5,
              "the kernel source reads Instance.shape as zs[] at these indexes");

static void choose_shape(Instance *instance, int columns) {
    int32_t *shape = instance->shape;
    shape[COLUMNS] = columns;
    shape[ROWS] = get_random_between(&instance->random, 17, 47);
    shape[DEPTH] = get_random_between(&instance->random, 65, 150);
    shape[LEFT_PITCH] = shape[DEPTH] + get_random_between(&instance->random, 0, 5);
    shape[OUTPUT_COUNT] = shape[ROWS] * columns;
}

static void generate_floating_inputs(Instance *instance) {
    static const int group_sizes[] = {61, 32, 7, 75};
    const int group_size = group_sizes[instance->number % COUNT_OF(group_sizes)];
    choose_shape(instance, group_size);
    instance->group = (size_t)group_size;
    instance->shape[RIGHT_PITCH] = group_size + get_random_between(&instance->random, 0, 5);
    fill_random_array(instance, 0, -4, 4);
    fill_random_array(instance, 1, -4, 4);
}

/* Each work-group computes one row, whose length is the work-group size actually launched. */
static void compute_floating_product(Instance *instance) {
    IntervalWorkspace *workspace = create_workspace(instance, get_workload(instance)->result);
    const int32_t *shape = workspace->shape;
    for (size_t row = 0; row * instance->group < workspace->output_count; row++) {
        const double *left = workspace->x + row % (size_t)shape[ROWS] * (size_t)shape[LEFT_PITCH];
        for (int k = 0; k < shape[DEPTH]; k++) {
            multiply_add(workspace, workspace->a + row * instance->group, left[k],
                         workspace->y + k * shape[RIGHT_PITCH], 1, instance->group);
        }
    }
    finish_workspace_exact(workspace, workspace->a);
}

static const char staged_body[] =
    "        const int depth = zs[2], column = get_local_id(0), size = get_local_size(0);\n"
    "        global const $R *left = xs + get_group_id(0) % zs[1] * zs[3];\n"
    "        local $R *staged = (local $R *)scratch;\n"
    "        $R sum = 0;\n"
    "        for (int first = 0; first < depth; first += size) {\n"
    "            barrier(CLK_LOCAL_MEM_FENCE);\n"
    "            staged[column] = left[min(first + column, depth - 1)];\n"
    "            barrier(CLK_LOCAL_MEM_FENCE);\n"
    "            for (int k = 0; k < min(size, depth - first); k++)\n"
    "                sum += staged[k] * ys[(first + k) * zs[4] + column];\n"
    "        }\n"
    "        rs[i] = sum;\n";

/* Adjacent runs of extreme bytes give pairs of products whose sum overflows a short. */
static void generate_byte_inputs(Instance *instance) {
    static const uint8_t extremes[] = {0xff, 0x7f, 0x80, 0xfe};
    choose_shape(instance, get_random_between(&instance->random, 17, 67));
    instance->shape[RIGHT_PITCH] =
        instance->shape[DEPTH] + get_random_between(&instance->random, 0, 5);
    for (size_t i = 0; i < 2 * (size_t)GRANULE_LANES; i += 8) {
        const uint64_t bits = get_next_random(&instance->random);
        for (size_t j = 0; j < 8; j++) {
            ((uint8_t *)instance->arrays[i / GRANULE_LANES])[i % GRANULE_LANES + j] =
                bits % 3 ? extremes[bits >> 62] : (uint8_t)(bits >> 8 * j);
        }
    }
}

static void compute_byte_product(Instance *instance) {
    IntervalWorkspace *workspace = create_workspace(instance, kdouble);
    const int32_t *shape = workspace->shape;
    for (int row = 0; row < shape[ROWS]; row++) {
        for (int k = 0; k < shape[DEPTH]; k++) {
            multiply_add(workspace, workspace->a + row * shape[COLUMNS],
                         workspace->x[row * shape[LEFT_PITCH] + k], workspace->y + k,
                         (size_t)shape[RIGHT_PITCH], (size_t)shape[COLUMNS]);
        }
    }
    finish_workspace_exact(workspace, workspace->a);
}

/* The right matrix is transposed, so the loop matches the dot-product pattern that compilers
 * optimize. */
static const char dot_body[] = OUTPUT_BOUNDS_CHECK
    "        const int left = i / zs[5] * zs[3], right = i % zs[5] * zs[4], depth = zs[2];\n"
    "        int sum = 0;\n"
    "        for (int k = 0; k + 1 < depth; k += 2)\n"
    "            sum += xs[left + k] * ys[right + k] + xs[left + k + 1] * ys[right + k + 1];\n"
    "        if (depth % 2)\n"
    "            sum += xs[left + depth - 1] * ys[right + depth - 1];\n"
    "        rs[i] = sum;\n";

#define FLOATING_GEMM(type)                                                                        \
    {{type, type},                                                                                 \
     type,                                                                                         \
     .local_bytes = sizeof(double),                                                                \
     .body = staged_body,                                                                          \
     .generate_inputs = generate_floating_inputs,                                                  \
     .compute_bounds = compute_floating_product}
#define BYTE_GEMM(left, right)                                                                     \
    {{left, right},                                                                                \
     kint,                                                                                         \
     .body = dot_body,                                                                             \
     .generate_inputs = generate_byte_inputs,                                                      \
     .compute_bounds = compute_byte_product}

const Workload float_gemm = FLOATING_GEMM(kfloat);
const Workload double_gemm = FLOATING_GEMM(kdouble);
const Workload u8s8_gemm = BYTE_GEMM(kuchar, kchar);
const Workload u8u8_gemm = BYTE_GEMM(kuchar, kuchar);
const Workload s8s8_gemm = BYTE_GEMM(kchar, kchar);
