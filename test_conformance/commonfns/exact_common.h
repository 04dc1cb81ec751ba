/* The exact reference of each common function. */
#ifndef PLUMBLINE_EXACT_COMMON_H
#define PLUMBLINE_EXACT_COMMON_H

#include "test_common/exact.h"

ExactFunction exact_clamp, exact_degrees, exact_radians, exact_sign, exact_max, exact_min;
ExactFunction exact_mix, exact_step, exact_smoothstep;

#endif
