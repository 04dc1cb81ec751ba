/* Array arithmetic for computing workloads' expected outputs, and the fast references that check
 * those outputs. */
#include "test_common/simd/isa_common.h"

/* A double has enough precision that rounding its result to float equals rounding once. */
#define BY_PRECISION(type, LOOP)                                                                   \
    if ((type) == kfloat) {                                                                        \
        LOOP(float)                                                                                \
    } else {                                                                                       \
        LOOP(double)                                                                               \
    }

static void multiply_add(Type type, double *sums, double factor, const double *row, size_t stride,
                         size_t count) {
#define MULTIPLY_ADD(Real)                                                                         \
    EACH_INDEX(count) {                                                                            \
        sums[i] = (Real)sums[i] + (Real)(factor * row[i * stride]);                                \
    }
    BY_PRECISION(type, MULTIPLY_ADD)
}

static void accumulate_max(double *largest, double factor, const double *row, size_t stride,
                           size_t count) {
    EACH_INDEX(count) {
        largest[i] = MAX(largest[i], factor * row[i * stride]);
    }
}

static void apply_operator(Type type, double *results, const double *left, char operator_char,
                           const double *right, size_t count) {
#define COMBINE(Real)                                                                              \
    EACH_INDEX(count) {                                                                            \
        const double a = left[i];                                                                  \
        const double b = right[i];                                                                 \
        results[i] = (Real)(operator_char == '+'   ? a + b                                         \
                            : operator_char == '-' ? a - b                                         \
                            : operator_char == '*' ? a * b                                         \
                                                   : a / b);                                       \
    }
    BY_PRECISION(type, COMBINE)
}

/* Accepts the interval [x, y]. The bound is reduced by the midpoint's rounding error. */
static void compute_between(const ReferenceArgs *args) {
    EACH_LANE {
        const double midpoint = (args->x[i] + args->y[i]) / 2;
        const double bound = (args->y[i] - args->x[i]) / 2 - fabs(midpoint) * 0x1p-51;
        args->values_f64[0][i] = midpoint;
        args->bounds[i] = MAX(bound, 0);
    }
}

static void compute_either(const ReferenceArgs *args) {
    EACH_LANE {
        args->values_f64[0][i] = args->actual_values[0][i] == args->y[i] ? args->y[i] : args->x[i];
    }
}

/* clang-format off */
DEFINE_REFERENCE(between, .margin_ulps = NARROW_MARGIN)
DEFINE_REFERENCE(either, .flags = READS_RESULTS)
/* clang-format on */

void WITH_ISA_SUFFIX(install_arrays)(Simd *simd) {
    simd->multiply_add = multiply_add;
    simd->accumulate_max = accumulate_max;
    simd->apply_operator = apply_operator;
}
