/* Vectors of mixed magnitudes. One outlier lane can make an entire vector, or a group of
 * work-items, take a different code path. */
#include "test_common/inputs/directed.h"

typedef enum MagnitudeClass {
    MAGNITUDE_ORDINARY,
    MAGNITUDE_ZERO,
    MAGNITUDE_LARGE,
    MAGNITUDE_HUGE,
    MAGNITUDE_INFINITE, /* for an integer, the type's minimum or maximum */
    INTEGER_MAGNITUDE_COUNT,
    MAGNITUDE_NAN = INTEGER_MAGNITUDE_COUNT,
    MAGNITUDE_SMALL,
    MAGNITUDE_TINY,
    MAGNITUDE_SUBNORMAL,
    FLOAT_MAGNITUDE_COUNT
} MagnitudeClass;

enum { VECTOR_LANES = 16 };

static Bits generate_value(Random *random, Type type, MagnitudeClass magnitude) {
    const NumberFormat *format = &formats[type];
    const int large_exponent = format->is_float ? format->precision + 6 : format->precision / 2;
    const Bits bits = get_next_random(random) & get_bit_mask(type);
    switch (format->is_float ? magnitude : magnitude % INTEGER_MAGNITUDE_COUNT) {
    case MAGNITUDE_ZERO:
        return format->is_float ? bits & get_sign_bit(type) : 0;
    case MAGNITUDE_LARGE:
        return get_random_value(random, type, 3, large_exponent);
    case MAGNITUDE_HUGE:
        return get_random_value(random, type, large_exponent, format->max_exponent);
    case MAGNITUDE_INFINITE:
        return ordinal_to_bits(type,
                               bits & 1 ? get_highest_ordinal(type) : get_lowest_ordinal(type));
    case MAGNITUDE_NAN:
        return bits | get_infinity_bits(type) | 1;
    case MAGNITUDE_SMALL:
        return get_random_value(random, type, -format->precision, -2);
    case MAGNITUDE_TINY:
        return get_random_value(random, type, format->min_exponent, -format->precision);
    case MAGNITUDE_SUBNORMAL:
        return get_random_value(random, type, format->min_exponent - 1, format->min_exponent - 1);
    default:
        return get_random_value(random, type, -1, 2);
    }
}

/* The operands in the bit mask `operands` get `magnitude`; the others get MAGNITUDE_ORDINARY. */
static Input generate_input(InputList *directed, int operands, MagnitudeClass magnitude) {
    const Signature *signature = &directed->spec->signature;
    Input input = {{0}};
    for (int k = 0; k < signature->operand_count; k++) {
        input.operands[k] = generate_value(&directed->random, signature->operands[k],
                                           operands >> k & 1 ? magnitude : MAGNITUDE_ORDINARY);
    }
    return input;
}

void add_mixed_lanes(InputList *directed) {
    const Signature *signature = &directed->spec->signature;
    const int class_count =
        formats[signature->operands[0]].is_float ? FLOAT_MAGNITUDE_COUNT : INTEGER_MAGNITUDE_COUNT;
    for (int pair = 0; pair < class_count * class_count; pair++) {
        const MagnitudeClass background_class = (MagnitudeClass)(pair / class_count);
        const MagnitudeClass outlier_class = (MagnitudeClass)(pair % class_count);
        for (int position = 0; position < VECTOR_LANES; position++) {
            const int operands = get_random_between(
                &directed->random, 1, (int)get_all_operands(signature->operand_count));
            for (int lane = 0; lane < VECTOR_LANES; lane++) {
                add_input(directed,
                          generate_input(directed, operands,
                                         lane == position ? outlier_class : background_class));
            }
        }
    }
}
