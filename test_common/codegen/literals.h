/* Chooses the literal operands that are written into a kernel's source. */
#ifndef PLUMBLINE_LITERALS_H
#define PLUMBLINE_LITERALS_H

#include "test_common/inputs/tiles.h"

/* Returns get_literal_period() inputs, which the caller frees, or NULL if the operation has no
 * literal operand. Each has all its operands and a defined result, so it can replace an input that
 * has the same literal and an undefined result. */
Input *choose_literals(const InputSource *source, const Simd *simd);

#endif
