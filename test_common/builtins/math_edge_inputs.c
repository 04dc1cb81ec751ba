#include "test_common/builtins/math_edge_inputs.h"

#include <math.h>

#include "test_common/exact.h"

static Type get_operand_type(const InputList *list) {
    return list->spec->signature.operands[0];
}

static Bits round_to_nearest(Type type, const mpfr_t value) {
    return round_to_bits(type, value, kRoundToNearestEven);
}

/* The denominators of the continued fraction of `ratio` are the integers whose products with
 * `ratio` come closest to an integer. Returns the last denominator below 2^digits. */
static uint64_t find_best_multiplier(mpfr_t ratio, int digits) {
    const uint64_t limit = UINT64_C(1) << digits;
    uint64_t previous = 0;
    uint64_t best = 1;
    for (;;) {
        mpfr_frac(ratio, ratio, MPFR_RNDN);
        mpfr_ui_div(ratio, 1, ratio, MPFR_RNDN);
        const uint64_t term = mpfr_get_uj(ratio, MPFR_RNDZ);
        if (term > (limit - 1 - previous) / best) {
            return best;
        }
        const uint64_t next = term * best + previous;
        previous = best;
        best = next;
    }
}

void add_half_pi_multiples(InputList *list) {
    enum { FIRST_MULTIPLES = 256, FRACTION_BITS = 192, PI_BITS = 1024 + FRACTION_BITS };
    const Type type = get_operand_type(list);
    const NumberFormat *format = &formats[type];
    MPFR_DECL_INIT(half_pi, PI_BITS);
    MPFR_DECL_INIT(scaled, PI_BITS);
    MPFR_DECL_INIT(ratio, FRACTION_BITS);
    MPFR_DECL_INIT(value, EXACT_PRECISION);
    mpfr_const_pi(half_pi, MPFR_RNDN);
    mpfr_div_2ui(half_pi, half_pi, 1, MPFR_RNDN);
    for (long k = -FIRST_MULTIPLES; k <= FIRST_MULTIPLES; k++) {
        mpfr_mul_si(value, half_pi, k, MPFR_RNDN);
        add_neighbors(list, (Input){{round_to_nearest(type, value)}}, 0, 1);
        if (k > 0 && k <= 4) {
            add_log_spaced_neighbors(list, (Input){{round_to_nearest(type, value)}}, 0);
        }
    }
    mpfr_ui_div(half_pi, 1, half_pi, MPFR_RNDN);
    for (int ulp_exponent = 1 - format->precision;
         ulp_exponent <= format->max_exponent + 1 - format->precision; ulp_exponent++) {
        mpfr_mul_2si(scaled, half_pi, ulp_exponent, MPFR_RNDN);
        mpfr_frac(ratio, scaled, MPFR_RNDN);
        mpfr_set_uj_2exp(value, find_best_multiplier(ratio, format->precision), ulp_exponent,
                         MPFR_RNDN);
        add_input(list, (Input){{round_to_nearest(type, value)}});
        add_input(list, (Input){{round_to_nearest(type, value) ^ get_sign_bit(type)}});
    }
}

void add_half_integers(InputList *list) {
    const Type type = get_operand_type(list);
    for (int i = 0; i < 16 * (formats[type].precision + 2); i++) {
        const double value =
            bits_to_value(type, get_random_value(&list->random, type, i / 16, i / 16));
        add_neighbors(list, (Input){{value_to_bits(type, floor(2 * value) / 2)}}, 0, 1);
    }
}

void add_arithmetic_ties(InputList *list) {
    const Type type = get_operand_type(list);
    const NumberFormat *format = &formats[type];
    MPFR_DECL_INIT(tie, EXACT_PRECISION);
    MPFR_DECL_INIT(other, EXACT_PRECISION);
    for (int i = 0; i < 1024; i++) {
        const int lowest = i % 4 ? format->min_exponent / 2 : format->min_exponent - 1;
        const Bits x = get_random_value(&list->random, type, lowest,
                                        i % 4 ? format->max_exponent / 2 - 1 : lowest + 2);
        set_from_bits(tie, type, x);
        mpfr_set_si_2exp(other, i & 4 ? 1 : -1, get_ulp_exponent(type, tie) - 1, MPFR_RNDN);
        mpfr_add(tie, tie, other, MPFR_RNDN);
        if (list->spec->signature.operand_count == 1) {
            mpfr_sqr(other, tie, MPFR_RNDN);
            add_neighbors(list, (Input){{round_to_nearest(type, other)}}, 0, 1);
            continue;
        }
        add_neighbors(list, (Input){{x, round_to_nearest(type, other)}}, 1, 1);
        static const double simple_operands[] = {0.5, 2, 1.5};
        add_neighbors(list, (Input){{x, value_to_bits(type, simple_operands[i % 3])}}, 1, 1);
        const Bits y = get_random_value(&list->random, type, -1, 1);
        set_from_bits(other, type, y);
        (i & 8 ? mpfr_mul : mpfr_div)(other, tie, other, MPFR_RNDN);
        add_neighbors(list, (Input){{round_to_nearest(type, other), y}}, 0, 1);
    }
}

void add_half_divisor_multiples(InputList *list) {
    const Type type = get_operand_type(list);
    const NumberFormat *format = &formats[type];
    MPFR_DECL_INIT(multiple, EXACT_PRECISION);
    for (int i = 0; i < 2048; i++) {
        /* The divisor's low `digits` bits are zero, so that most products are exact. */
        const int digits = get_random_between(&list->random, 1, MIN(format->precision - 2, 30));
        const int highest = i % 4 ? format->max_exponent - digits : format->min_exponent;
        const Bits y = get_random_value(&list->random, type, format->min_exponent - 1, highest) &
                       ~(Bits)0 << digits;
        set_from_bits(multiple, type, y);
        mpfr_mul_si(multiple, multiple,
                    get_random_between(&list->random, 1 - (1 << digits), (1 << digits) - 1),
                    MPFR_RNDN);
        mpfr_div_2ui(multiple, multiple, 1, MPFR_RNDN);
        add_neighbors(list, (Input){{round_to_nearest(type, multiple), y}}, 0, 1);
    }
}

void add_power_edges(InputList *list) {
    const Type type = get_operand_type(list);
    const Type power_type = list->spec->signature.operands[1];
    const NumberFormat *format = &formats[type];
    Random *random = &list->random;
    MPFR_DECL_INIT(power, EXACT_PRECISION);
    for (int i = 0; i < 4096; i++) {
        const int scale = get_random_between(random, 0, format->precision);
        const int64_t steps = 1 + (int64_t)(get_next_random(random) >> (63 - scale));
        const Bits x = step_bits(type, value_to_bits(type, 1), i & 1 ? steps : -steps);
        set_from_bits(power, type, x);
        mpfr_log2(power, power, MPFR_RNDN);
        mpfr_si_div(power,
                    get_random_between(random, format->min_exponent - format->precision,
                                       format->max_exponent + 1),
                    power, MPFR_RNDN);
        if (i & 2) {
            mpfr_trunc(power, power);
        }
        add_input(list, (Input){{i & 2 ? x ^ get_sign_bit(type) : x,
                                 round_to_nearest(power_type, power)}});
    }
}
