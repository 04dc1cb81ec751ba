#include "test_common/builtins/math_range_presets.h"

#include <math.h>

void apply_range_preset(ExponentRange exponent_ranges[MAX_OPERANDS], RangePreset range_preset,
                        Type type) {
    const int precision = formats[type].precision;
    const int max_exponent = formats[type].max_exponent;
    const int min_exponent = formats[type].min_exponent;
    /* Below 2^linear_exponent, a Taylor series rounds to its first term. From 2^overflow_exponent,
     * an exponential overflows. */
    const int linear_exponent = -precision / 2 - 1;
    const int overflow_exponent = ilogb(max_exponent + 1);
    const ExponentRange factor = {.from = (min_exponent - precision) / 2,
                                  .to = max_exponent / 2 + 1};
    const ExponentRange presets[PRESET_COUNT][MAX_OPERANDS] = {
        [PRESET_POSITIVE] = {{.positive = true}},
        [PRESET_UNIT] = {{.from = linear_exponent / 2, .to = -1}},
        [PRESET_ABOVE_ONE] = {{.from = 0, .to = -linear_exponent / 2, .positive = true}},
        [PRESET_MODERATE] = {{.from = linear_exponent, .to = -linear_exponent}},
        [PRESET_LOGARITHM] = {{.from = -4, .to = 3, .positive = true}},
        [PRESET_EXPONENT] = {{.from = linear_exponent / 2, .to = overflow_exponent}},
        [PRESET_SIGMOID] = {{.from = linear_exponent / 2, .to = overflow_exponent / 2}},
        [PRESET_GAMMA] = {{.from = -4, .to = overflow_exponent - 2}},
        [PRESET_ANGLE] = {{.from = linear_exponent / 2, .to = precision}},
        [PRESET_SMALL_ANGLE] = {{.from = linear_exponent / 2, .to = 15}},
        [PRESET_INTEGERS] = {{.from = -3, .to = precision}},
        [PRESET_SUM] = {{0}, {.from = -precision - 1, .to = precision + 3, .relative = true}},
        [PRESET_PRODUCT] = {factor, factor},
        [PRESET_QUOTIENT] =
            {{0}, {.from = -max_exponent, .to = precision - min_exponent, .relative = true}},
        [PRESET_MODULO] = {{0}, {.from = -precision - 8, .to = 3, .relative = true}},
        [PRESET_MULTIPLY_ADD] = {{.from = min_exponent / 2 - 1, .to = max_exponent / 2},
                                 {.from = min_exponent / 2 - 1, .to = max_exponent / 2},
                                 {.from = -precision - 1, .to = precision / 2, .relative = true}},
        [PRESET_POWER] = {{.from = -4, .to = 3, .positive = true},
                          {.from = -4, .to = overflow_exponent - 1}},
        [PRESET_INTEGER_POWER] = {{.from = -3, .to = 2}, {.from = 2, .to = overflow_exponent + 1}},
        [PRESET_SCALE] = {{0}, {.from = 2, .to = overflow_exponent + 2}},
    };
    memcpy(exponent_ranges, presets[range_preset], sizeof presets[range_preset]);
}

void limit_exponent_ranges(ExponentRange exponent_ranges[MAX_OPERANDS], int operand_count,
                           double largest) {
    const int max_exponent = ilogb(nextafter(largest, 0));
    for (int k = 0; k < operand_count; k++) {
        exponent_ranges[k] = (ExponentRange){.from = MIN(-max_exponent, -12), .to = max_exponent};
    }
}
