#include "test_common/inputs/specials.h"

#include <math.h>

#include "test_common/inputs/operand_mode.h"

static size_t list_special_floats(Type type, Bits *specials) {
    const NumberFormat *format = &formats[type];
    const Bits normal = get_smallest_normal_bits(type);
    const Bits one = value_to_bits(type, 1);
    const Bits last_fraction = value_to_bits(type, (double)normal) - 1;
    /* clang-format off */
    const Bits patterns[] = {
        0, one, get_infinity_bits(type), get_quiet_nan_bits(type), 1, normal - 1, normal,
        get_infinity_bits(type) - 1, one + 1, one - 1, get_infinity_bits(type) + 1, normal / 2,
        normal + 1, get_infinity_bits(type) - normal, get_sign_bit(type) - 1, 2, 3, 2 * normal,
        last_fraction, last_fraction + 2, last_fraction + normal, last_fraction + normal + 1};
    const double root = sqrt(format->largest);
    const double values[] = {0.5, 2, 3, 1.5, root, sqrt(format->smallest_normal),
                             0.5 / (double)normal, 0.25, 0.75, 2.5, 4, 5, 7, 10, 0.1, 1.0 / 3, 100,
                             127, 128, 129, 255.5, 1000, 0x1p31, 0x1p32, 0x1p63, 0x1p64, 2 * root,
                             format->max_exponent + 1, format->min_exponent};
    /* clang-format on */
    size_t count = 0;
    for (size_t i = 0; i < MAX(COUNT_OF(patterns), 2 * COUNT_OF(values)); i++) {
        if (i < COUNT_OF(patterns)) {
            specials[count++] = patterns[i];
            specials[count++] = patterns[i] ^ get_sign_bit(type);
        }
        if (i % 2 && i / 2 < COUNT_OF(values)) {
            specials[count++] = value_to_bits(type, values[i / 2]);
            specials[count++] = value_to_bits(type, -values[i / 2]);
        }
    }
    return count;
}

/* Small values, the limits of `type`, and the values that span the exponent range of
 * `float_type`. */
static size_t list_special_exponents(Type type, Type float_type, Bits *specials) {
    const NumberFormat *format = &formats[float_type];
    const double range = format->max_exponent - format->min_exponent;
    /* clang-format off */
    const double centers[] = {1, 4, 7, 32, format->precision, format->max_exponent,
                              format->max_exponent + format->precision - 2, range + 1,
                              range + format->precision, 0x1p16, 0x1p24,
                              formats[type].largest - 440, formats[type].largest};
    /* clang-format on */
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(centers); i++) {
        for (int steps = -1; steps <= 1; steps++) {
            specials[count++] = step_bits(type, value_to_bits(type, centers[i]), steps);
            specials[count++] = step_bits(type, value_to_bits(type, -centers[i]), -steps);
        }
    }
    return count;
}

/* Lists each pattern and its complement, to cover the limits of both the signed and unsigned
 * range. */
static size_t list_special_integers(Type type, Bits *specials) {
    const Bits bits = 8 * formats[type].size;
    const Bits top_bit = get_sign_bit(type);
    const Bits middle_bit = (Bits)1 << bits / 2;
    const Bits root = (Bits)sqrt((double)top_bit);
    /* clang-format off */
    const Bits patterns[] = {
        0, 1, top_bit, 2, top_bit + 1, middle_bit, middle_bit - 1, top_bit / 2,
        get_bit_mask(type) / 3, bits - 1, bits, 3, root, root + 1, 0x7fffff, 0xffffff,
        middle_bit + 1, middle_bit / 2, 4, 7, 8, 10, bits + 1, bits / 2, 2 * bits, 31, 32, 127,
        128, 255, 256, 0x8000, 0xffff, 0x800000, 0x1000000, 0x1000001, top_bit / 2 - 1,
        top_bit + 2, get_bit_mask(type) / 255 * 0x7f, get_bit_mask(type) / 255};
    /* clang-format on */
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        specials[2 * i] = patterns[i] & get_bit_mask(type);
        specials[2 * i + 1] = ~patterns[i] & get_bit_mask(type);
    }
    return 2 * COUNT_OF(patterns);
}

size_t list_specials(const Signature *signature, int operand, Bits specials[MAX_SPECIALS]) {
    const Type type = signature->operands[operand];
    if (formats[type].is_float) {
        return list_special_floats(type, specials);
    }
    const bool is_exponent =
        signature->operand_count == 2 && formats[signature->operands[0]].is_float;
    return is_exponent ? list_special_exponents(type, signature->operands[0], specials)
                       : list_special_integers(type, specials);
}

Bits get_special_literal(Type type, size_t index) {
    const Bits bits = 8 * formats[type].size;
    /* clang-format off */
    const double floats[LITERAL_CALLS] = {
        0, -0.0, 0.5, -0.5, 1, -1, 2, -2, 3, 0.25, 8, 10, 1.0 / 3, -7, ldexp(1,
        formats[type].max_exponent), INFINITY};
    const Bits integers[LITERAL_CALLS] = {0, 1, ~(Bits)0, 2, ~(Bits)1, 3, 7, 8, 10, bits - 1, bits,
                                          bits + 1, (Bits)1 << bits / 2, get_sign_bit(type) - 1,
                                          get_sign_bit(type), ~(Bits)640};
    /* clang-format on */
    return formats[type].is_float ? value_to_bits(type, floats[index])
                                  : integers[index] & get_bit_mask(type);
}
