/* The directed inputs, which run at every coverage level: special values, edge cases and vectors
 * of mixed magnitudes. */
#ifndef PLUMBLINE_DIRECTED_H
#define PLUMBLINE_DIRECTED_H

#include "test_common/inputs/input_spec.h"
#include "test_common/inputs/random.h"

struct InputList {
    const InputSpec *spec;
    Random random;
    Input *inputs;
    size_t count;
};

/* Fills directed->inputs, padding the count to a multiple of `multiple`. The caller frees the
 * array. */
void list_directed_inputs(InputList *directed, size_t multiple);

void add_input(InputList *directed, Input input);

/* Adds `input`, and the `radius` adjacent values on each side of the operand at index
 * `operand`. */
void add_neighbors(InputList *directed, Input input, int operand, int radius);

/* Adds the nearest neighbors of `input`, and one on each side for every power-of-two
 * distance. */
void add_log_spaced_neighbors(InputList *directed, Input input, int operand);

/* Adds the inputs at which the result overflows, underflows, saturates or becomes NaN. */
void add_thresholds(InputList *directed);

/* Adds vectors with one outlier lane, for every lane index and every pair of magnitude
 * classes. */
void add_mixed_lanes(InputList *directed);

#endif
