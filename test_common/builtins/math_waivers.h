/* Math results on which the specification is unclear, or disagrees with the Khronos CTS. */
#ifndef PLUMBLINE_MATH_WAIVERS_H
#define PLUMBLINE_MATH_WAIVERS_H

#include "test_common/accuracy/waiver.h"

/* For fmax, fmin, maxmag and minmag. */
extern const Waiver flushing_comparison_waiver;

extern const Waiver nextafter_zero_waiver;

/* For Tolerance.get_plausible_error. */
double get_plausible_native_error(const double operands[MAX_OPERANDS], double result);
double get_plausible_lgamma_error(const double operands[MAX_OPERANDS], double result);
double get_plausible_mad_error(const double operands[MAX_OPERANDS], double result);

#endif
