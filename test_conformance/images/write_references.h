/* The channel values that write_image and clEnqueueFillImage may store for a color. */
#ifndef PLUMBLINE_WRITE_REFERENCES_H
#define PLUMBLINE_WRITE_REFERENCES_H

#include "test_common/exact.h"
#include "test_common/verify/verifier.h"
#include "test_conformance/images/image_formats.h"

/* The references for unnormalized integer channels and for normalized channels. */
ExactFunction exact_integer_write;
ExactFunction exact_normalized_write;

void add_write_waivers(Operation *operation, const ImageConfig *config);

/* write_imagef may round each half to nearest even or toward zero. Returns a warning for the
 * truncated lanes if other lanes of the same launch were rounded away from zero. */
ExecutorViolation find_mixed_rounding(const Tile *tile, const Results *results, int width_index);

#endif
