/* Builds the Operation of a convert_ function. */
#ifndef PLUMBLINE_CONVERSION_H
#define PLUMBLINE_CONVERSION_H

#include "test_common/catalog/operation.h"

/* "_rte" and so on; "" for kDefaultRoundingMode. */
extern const char *const rounding_suffixes[kRoundingModeCount];

Operation make_conversion(Type to, Type from, bool saturates, RoundingMode rounding);

#endif
