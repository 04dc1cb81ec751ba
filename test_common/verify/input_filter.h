/* Finds the lanes of a tile whose result is undefined or unspecified, and sets
 * Tile.skip_mask. */
#ifndef PLUMBLINE_INPUT_FILTER_H
#define PLUMBLINE_INPUT_FILTER_H

#include "test_common/inputs/tiles.h"
#include "test_common/verify/fast_check.h"

void mark_undefined_lanes(FastCheck *fast_check, const InputSpec *spec, Tile *tile);

/* Calls mark_undefined_lanes. If InputSpec.replaces_undefined is set, also replaces those
 * inputs, because undefined behavior lets the compiler corrupt adjacent lanes. Returns the number
 * of lanes in [first_checked, end_checked) that remain to be verified. */
size_t filter_inputs(FastCheck *fast_check, const InputSource *source, Tile *tile);

#endif
