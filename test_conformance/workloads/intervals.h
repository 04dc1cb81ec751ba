/* Emulation of the device's arithmetic on arrays, and interval arithmetic for built-ins that are
 * not correctly rounded. docs/judging.md derives the intervals. */
#ifndef PLUMBLINE_INTERVALS_H
#define PLUMBLINE_INTERVALS_H

#include <assert.h>

#include "test_common/suite/workload.h"

typedef double DoubleArray[GRANULE_LANES];
static_assert(GRANULE_LANES % BLOCK_LANES == 0, "a DoubleArray is converted in blocks");

typedef struct IntervalArray {
    DoubleArray lower;
    DoubleArray upper;
} IntervalArray;

/* The working memory of a Workload.compute_bounds function. */
typedef struct IntervalWorkspace {
    Instance *instance;
    const int32_t *shape;
    size_t output_count;
    Type type; /* of the arithmetic */
    DoubleArray x, y;
    DoubleArray a, b, c, d;
    IntervalArray intervals, scratch_intervals;
} IntervalWorkspace;

/* Copies the instance's input arrays to x and y, and zeroes the other arrays. */
IntervalWorkspace *create_workspace(Instance *instance, Type type);

/* Stores workspace->intervals, rounded inward to the result type, as the instance's bounds, and
 * frees `workspace`. finish_workspace_exact uses `exact` for both bounds. */
void finish_workspace(IntervalWorkspace *workspace);
void finish_workspace_exact(IntervalWorkspace *workspace, const double *exact);

/* The next three functions round to workspace->type in the device's default rounding mode.
 * `operator_symbol` is '+', '-', '*' or '/'. */
void multiply_add(const IntervalWorkspace *workspace, double *sums, double factor,
                  const double *row, size_t stride, size_t count);
void apply_operator(const IntervalWorkspace *workspace, double *results, const double *left,
                    char operator_symbol, const double *right);
void apply_scalar_operator(const IntervalWorkspace *workspace, double *results, const double *left,
                           char operator_symbol, double right);

void set_point_intervals(IntervalArray *intervals, const double *exact);

/* Applies the monotonically increasing built-in `name`, and widens `intervals` by its ulp limit. */
void apply_built_in(const IntervalWorkspace *workspace, IntervalArray *intervals, const char *name);

/* Divides by positive divisors, and widens `intervals` by the ulp limit of division. Dividends may
 * be negative only if the divisors are exact. */
void divide_intervals(const IntervalWorkspace *workspace, IntervalArray *intervals,
                      const IntervalArray *divisors);
void divide_intervals_by_scalar(IntervalWorkspace *workspace, IntervalArray *intervals,
                                double divisor);

/* Fills instance->arrays[array] with random values of either sign. */
void fill_random_array(Instance *instance, int array, int min_exponent, int max_exponent);

#endif
