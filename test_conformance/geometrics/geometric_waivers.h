/* Results of the geometric functions that are warnings rather than failures. */
#ifndef PLUMBLINE_GEOMETRIC_WAIVERS_H
#define PLUMBLINE_GEOMETRIC_WAIVERS_H

#include "test_common/accuracy/waiver.h"

extern const Waiver cross_bound_waiver, half_cross_bound_waiver, zero_length_waiver;
extern const Waiver subnormal_vector_waiver, underflowed_squares_waiver, fast_nan_waiver;
extern const Waiver embedded_half_waiver;

#endif
