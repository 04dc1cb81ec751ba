/* Results of the common functions that are warnings rather than failures. */
#ifndef PLUMBLINE_COMMON_WAIVERS_H
#define PLUMBLINE_COMMON_WAIVERS_H

#include "test_common/accuracy/waiver.h"

extern const Waiver tied_operand_waiver, sign_of_nan_waiver, sign_of_subnormal_waiver;
extern const Waiver missing_nan_support_waiver, exact_blend_waiver, inexact_one_waiver;

#endif
