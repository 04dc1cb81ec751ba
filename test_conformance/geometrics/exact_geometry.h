/* The exact reference of each geometric function, for one lane of its result. */
#ifndef PLUMBLINE_EXACT_GEOMETRY_H
#define PLUMBLINE_EXACT_GEOMETRY_H

#include "test_common/exact.h"

/* The specification does not limit the error of half in the embedded profile. An error above
 * EMBEDDED_HALF_FACTOR times the full profile's limit is a warning. */
enum { EMBEDDED_HALF_FACTOR = 16 };

/* length and fast_length use the distance references, with y taken as zero. */
ExactFunction exact_dot, exact_cross, exact_distance, exact_normalize;
ExactFunction exact_fast_distance, exact_fast_normalize;

#endif
