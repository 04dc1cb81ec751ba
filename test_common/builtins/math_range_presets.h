/* Exponent ranges in which a function's results are finite and not trivial, for any floating-point
 * type. */
#ifndef PLUMBLINE_MATH_RANGE_PRESETS_H
#define PLUMBLINE_MATH_RANGE_PRESETS_H

#include "test_common/catalog/operation.h"

typedef enum RangePreset {
    PRESET_ANY,
    PRESET_POSITIVE,
    PRESET_UNIT,
    PRESET_ABOVE_ONE,
    PRESET_MODERATE,
    PRESET_LOGARITHM,
    PRESET_EXPONENT,
    PRESET_SIGMOID,
    PRESET_GAMMA,
    PRESET_ANGLE,
    PRESET_SMALL_ANGLE,
    PRESET_INTEGERS,
    PRESET_SUM,
    PRESET_PRODUCT,
    PRESET_QUOTIENT,
    PRESET_MODULO,
    PRESET_MULTIPLY_ADD,
    PRESET_POWER,
    PRESET_INTEGER_POWER,
    PRESET_SCALE,
    PRESET_COUNT
} RangePreset;

void apply_range_preset(ExponentRange exponent_ranges[MAX_OPERANDS], RangePreset range_preset,
                        Type type);

/* Restricts the exponent ranges of float operands to magnitudes of at most `largest`. */
void limit_exponent_ranges(ExponentRange exponent_ranges[MAX_OPERANDS], int operand_count,
                           double largest);

#endif
