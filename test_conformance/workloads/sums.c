/* Loops that optimizers tend to reorder: minimum and maximum, and error-free transformations, whose
 * results change under any reassociation or contraction. */
#include <math.h>

#include "test_conformance/workloads/workloads.h"

enum { OUTPUT_COUNT, LENGTH };

/* Each output reads LENGTH consecutive elements, which overlap those of the adjacent outputs. */
static void generate_inputs(Instance *instance) {
    instance->shape[OUTPUT_COUNT] = get_random_between(&instance->random, 1000, 2000) | 1;
    instance->shape[LENGTH] = get_random_between(&instance->random, 33, 131);
    fill_random_array(instance, 0, -12, 12);
    fill_random_array(instance, 1, -12, 12);
}

static void compute_min_max(Instance *instance) {
    IntervalWorkspace *workspace =
        create_workspace(instance, get_workload(instance)->result == kfloat ? kfloat : kdouble);
    for (size_t i = 0; i < workspace->output_count; i++) {
        workspace->a[i] = workspace->b[i] = -INFINITY;
    }
    for (int k = 0; k < workspace->shape[LENGTH]; k++) {
        instance->simd->accumulate_max(workspace->a, 1, workspace->x + k, 5,
                                       workspace->output_count);
        instance->simd->accumulate_max(workspace->b, -1, workspace->x + k, 5,
                                       workspace->output_count);
    }
    for (size_t i = 1; i < workspace->output_count; i += 2) {
        workspace->a[i] = -workspace->b[i];
    }
    finish_workspace_exact(workspace, workspace->a);
}

#define MIN_MAX(type, max_function, min_function)                                                  \
    {{type, type},                                                                                 \
     type,                                                                                         \
     .generate_inputs = generate_inputs,                                                           \
     .compute_bounds = compute_min_max,                                                            \
     .body =                                                                                       \
         OUTPUT_BOUNDS_CHECK "        $R largest = xs[5 * i], smallest = largest;\n"               \
                             "        for (int k = 1; k < zs[1]; k++) {\n"                         \
                             "            largest = " max_function "(largest, xs[5 * i + k]);\n"   \
                             "            smallest = " min_function "(smallest, xs[5 * i + k]);\n" \
                             "        }\n"                                                         \
                             "        rs[i] = i % 2 ? smallest : largest;\n"}

static void compute_compensated_sum(Instance *instance) {
    IntervalWorkspace *workspace = create_workspace(instance, get_workload(instance)->result);
    double *sum = workspace->a;
    double *compensation = workspace->b;
    double *term = workspace->c;
    double *next = workspace->d;
    for (int k = 0; k < workspace->shape[LENGTH]; k++) {
        apply_operator(workspace, term, workspace->x + k, '-', compensation);
        apply_operator(workspace, next, sum, '+', term);
        apply_operator(workspace, compensation, next, '-', sum);
        apply_operator(workspace, compensation, compensation, '-', term);
        memcpy(sum, next, workspace->output_count * sizeof(double));
    }
    finish_workspace_exact(workspace, sum);
}

static const char compensated_body[] =
    OUTPUT_BOUNDS_CHECK "        $R sum = 0, lost = 0;\n"
                        "        for (int k = 0; k < zs[1]; k++) {\n"
                        "            const $R term = xs[i + k] - lost, next = sum + term;\n"
                        "            lost = (next - sum) - term;\n"
                        "            sum = next;\n"
                        "        }\n"
                        "        rs[i] = sum;\n";

/* Veltkamp's split: stores the high part in `high`, and replaces `value` with the low part. */
static void split_significands(IntervalWorkspace *workspace, double *value, double *high) {
    double *scaled = workspace->d;
    apply_scalar_operator(workspace, scaled, value, '*',
                          workspace->type == kfloat ? 4097 : 134217729);
    apply_operator(workspace, high, scaled, '-', value);
    apply_operator(workspace, high, scaled, '-', high);
    apply_operator(workspace, value, value, '-', high);
}

static void compute_two_product(Instance *instance) {
    IntervalWorkspace *workspace = create_workspace(instance, get_workload(instance)->result);
    double *error = workspace->c;
    apply_operator(workspace, error, workspace->x, '*', workspace->y);
    apply_scalar_operator(workspace, error, error, '*', -1);
    split_significands(workspace, workspace->x, workspace->a);
    split_significands(workspace, workspace->y, workspace->b);
    for (int part = 0; part < 4; part++) {
        apply_operator(workspace, workspace->d, part & 2 ? workspace->x : workspace->a, '*',
                       part & 1 ? workspace->y : workspace->b);
        apply_operator(workspace, error, workspace->d, '+', error);
    }
    finish_workspace_exact(workspace, error);
}

#define TWO_PRODUCT(type, splitter)                                                                \
    {{type, type},                                                                                 \
     type,                                                                                         \
     .generate_inputs = generate_inputs,                                                           \
     .compute_bounds = compute_two_product,                                                        \
     .body = OUTPUT_BOUNDS_CHECK                                                                   \
     "        const $R x_high = x * " splitter " - (x * " splitter " - x), x_low = x - x_high;\n"  \
     "        const $R y_high = y * " splitter " - (y * " splitter " - y), y_low = y - y_high;\n"  \
     "        rs[i] = x_high * y_high - x * y + x_high * y_low + "                                 \
     "x_low * y_high + x_low * y_low;\n"}
#define COMPENSATED(type)                                                                          \
    {{type, type},                                                                                 \
     type,                                                                                         \
     .generate_inputs = generate_inputs,                                                           \
     .compute_bounds = compute_compensated_sum,                                                    \
     .body = compensated_body}

const Workload float_min_max = MIN_MAX(kfloat, "fmax", "fmin");
const Workload integer_min_max = MIN_MAX(kshort, "max", "min");
const Workload float_compensated_sum = COMPENSATED(kfloat);
const Workload double_compensated_sum = COMPENSATED(kdouble);
const Workload float_two_product = TWO_PRODUCT(kfloat, "4097");
const Workload double_two_product = TWO_PRODUCT(kdouble, "134217729");
