#include "test_common/inputs/edge_cases.h"

#include "test_common/exact.h"

static void add_value(InputList *directed, const mpfr_t value) {
    const Type source = directed->spec->signature.operands[0];
    add_neighbors(directed, (Input){{round_to_bits(source, value, kRoundTowardZero)}}, 0, 1);
}

/* Adds the destination value `bits` and the rounding ties on both sides of it. Next to each tie,
 * adds the adjacent source values, and a value that double rounding through float or double would
 * round incorrectly. */
static void add_ties_around(InputList *directed, Bits bits) {
    const Type destination = directed->spec->signature.results[0];
    MPFR_DECL_INIT(value, EXACT_PRECISION);
    MPFR_DECL_INIT(tie, EXACT_PRECISION);
    MPFR_DECL_INIT(offset, EXACT_PRECISION);
    set_from_bits(value, destination, bits);
    add_value(directed, value);
    const long half_ulp_exponent =
        formats[destination].is_float ? get_ulp_exponent(destination, value) - 1 : -1;
    for (int side = -1; side <= 1; side += 2) {
        mpfr_set_si_2exp(offset, side, half_ulp_exponent, MPFR_RNDN);
        mpfr_add(tie, value, offset, MPFR_RNDN);
        add_value(directed, tie);
        mpfr_set_si_2exp(offset, side,
                         half_ulp_exponent - get_random_between(&directed->random, 1, 40),
                         MPFR_RNDN);
        mpfr_add(tie, tie, offset, MPFR_RNDN);
        add_value(directed, tie);
    }
}

void add_conversion_edges(InputList *directed) {
    const Type destination = directed->spec->signature.results[0];
    const NumberFormat *destination_format = &formats[destination];
    const NumberFormat *source_format = &formats[directed->spec->signature.operands[0]];
    const int lowest = MAX(destination_format->min_exponent - destination_format->precision,
                           source_format->min_exponent);
    const int highest = MIN(destination_format->max_exponent, source_format->max_exponent);
    for (int exponent = MAX(lowest, -160); exponent <= MIN(highest, 160); exponent++) {
        Bits bits = get_random_value(&directed->random, destination, exponent, exponent);
        if (destination_format->is_float && exponent < destination_format->min_exponent) {
            bits = get_magnitude_bits(destination, bits) >>
                   (destination_format->min_exponent - 1 - exponent);
        }
        const Bits negated =
            destination_format->is_float ? bits ^ get_sign_bit(destination) : ~bits;
        for (Bits parity = 0; parity < 2; parity++) {
            add_ties_around(directed, bits ^ parity);
            add_ties_around(directed, (negated ^ parity) & get_bit_mask(destination));
        }
    }
    const Ordinal last = get_highest_ordinal(destination) - destination_format->is_float;
    const Ordinal normal =
        destination_format->is_float ? (Ordinal)get_smallest_normal_bits(destination) : 2;
    const Ordinal ordinals[] = {0, 1, normal - 1, normal, last - 1, last};
    for (size_t i = 0; i < COUNT_OF(ordinals); i++) {
        add_ties_around(directed, ordinal_to_bits(destination, ordinals[i]));
        add_ties_around(directed, ordinal_to_bits(destination, -1 - ordinals[i]));
    }
}

void add_multiply_add_edges(InputList *directed) {
    const Type type = directed->spec->signature.operands[0];
    const NumberFormat *format = &formats[type];
    const int center_exponents[] = {0, 0, format->max_exponent / 2, format->min_exponent / 2,
                                    (format->min_exponent + format->precision) / 2};
    MPFR_DECL_INIT(product, EXACT_PRECISION);
    MPFR_DECL_INIT(scratch, EXACT_PRECISION);
    for (size_t i = 0; i < 2000; i++) {
        const int center = center_exponents[i % COUNT_OF(center_exponents)];
        const Bits x = get_random_value(&directed->random, type, center - 2, center + 2);
        const Bits y = get_random_value(&directed->random, type, center - 2, center + 2);
        set_from_bits(product, type, x);
        set_from_bits(scratch, type, y);
        mpfr_mul(product, product, scratch, MPFR_RNDN);
        const Bits rounded = round_to_bits(type, product, kRoundTowardZero);
        const Bits sign = i & 1 ? get_sign_bit(type) : 0;
        add_neighbors(directed, (Input){{x, y, rounded ^ sign}}, 2, 1);

        /* An addend near the distance from the product to a tie detects double rounding. */
        set_from_bits(scratch, type, rounded);
        mpfr_sub(scratch, scratch, product, MPFR_RNDN);
        mpfr_set_si_2exp(product, 1, get_ulp_exponent(type, product) - 1, MPFR_RNDN);
        mpfr_add(scratch, scratch, product, MPFR_RNDN);
        add_neighbors(directed, (Input){{x, y, round_to_bits(type, scratch, kRoundUp) ^ sign}}, 2,
                      1);
    }
}
