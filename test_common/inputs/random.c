#include "test_common/inputs/random.h"

Bits get_random_value(Random *random, Type type, int lowest_exponent, int highest_exponent) {
    const NumberFormat *format = &formats[type];
    const int bottom = format->min_exponent - format->is_float;
    const int exponent =
        get_random_between(random, MAX(bottom, MIN(lowest_exponent, format->max_exponent)),
                           MAX(bottom, MIN(highest_exponent, format->max_exponent)));
    const Bits bits = get_next_random(random);
    if (format->is_float) {
        return (bits & get_bit_mask(type) & ~get_infinity_bits(type)) |
               (Bits)(exponent - bottom) * get_smallest_normal_bits(type);
    }
    const Bits magnitude = (bits | (Bits)1 << 63) >> (63 - exponent);
    return (format->is_signed && bits & 1 ? 0 - magnitude : magnitude) & get_bit_mask(type);
}
