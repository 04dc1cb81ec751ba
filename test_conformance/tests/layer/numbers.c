#include "test_conformance/tests/layer/numbers.h"

#include <math.h>
#include <string.h>

ElementType find_element_type(const char *name) {
    static const struct {
        const char *name;
        ElementType type;
    } types[] = {{"half", {2, 11, 15, true}},     {"float", {4, 24, 127, true}},
                 {"double", {8, 53, 1023, true}}, {"char", {1, 0, 0, true}},
                 {"short", {2, 0, 0, true}},      {"int", {4, 0, 0, true}},
                 {"long", {8, 0, 0, true}}};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (strcmp(name + (*name == 'u'), types[i].name) == 0) {
            ElementType type = types[i].type;
            type.is_signed = *name != 'u';
            return type;
        }
    }
    return (ElementType){0};
}

void decode_mpfr(mpfr_t value, ElementType type, uint64_t bits) {
    const bool is_negative = type.is_signed && bits & get_sign_bit(type);
    uint64_t significand =
        !is_negative ? bits : (type.precision ? bits : ~bits) & (get_sign_bit(type) - 1);
    long exponent = 0;
    if (type.precision) {
        const uint64_t exponent_field = MAX(significand >> (type.precision - 1), 1);
        exponent = (long)exponent_field - type.bias - type.precision + 1;
        significand -= (exponent_field - 1) << (type.precision - 1);
    }
    mpfr_set_uj_2exp(value, significand + (is_negative && !type.precision), exponent, MPFR_RNDZ);
    if (type.precision && (bits & get_infinity_bits(type)) == get_infinity_bits(type)) {
        mpfr_set_nan(value);
    }
    mpfr_setsign(value, value, is_negative, MPFR_RNDZ);
}

uint64_t encode_mpfr(mpfr_t value, ElementType type, mpfr_rnd_t mode) {
    const uint64_t sign = mpfr_signbit(value) ? get_sign_bit(type) : 0;
    const long exponent_field =
        mpfr_zero_p(value) ? 1 : MAX(1, MIN(mpfr_get_exp(value) - 1 + type.bias, 2 * type.bias));
    mpfr_mul_2si(value, value, type.precision - 1 + type.bias - exponent_field, MPFR_RNDZ);
    mpfr_rint(value, value, mode);
    mpfr_abs(value, value, MPFR_RNDZ);
    const uint64_t significand = mpfr_get_uj(value, MPFR_RNDZ);
    return sign | ((uint64_t)(exponent_field - 1) * ((UINT64_C(1) << type.precision) / 2) +
                   MIN(significand, UINT64_C(1) << type.precision));
}

/* The biased exponent, which is 1 for zero and the subnormals too. */
static int get_exponent_field(ElementType type, double value) {
    return value == 0 ? 1 : MAX(ilogb(value) + type.bias, 1);
}

double round_to_type(ElementType type, double value) {
    if (type.size != 2 || !isfinite(value)) {
        return type.size == 4 ? (double)(float)value : value;
    }
    const int ulp_exponent = get_exponent_field(type, value) - type.bias - type.precision + 1;
    const double rounded = ldexp(nearbyint(ldexp(value, -ulp_exponent)), ulp_exponent);
    return fabs(rounded) < ldexp(2, type.bias) ? rounded : copysign(INFINITY, value);
}

double decode_double(ElementType type, uint64_t bits) {
    const uint64_t magnitude = bits & (get_sign_bit(type) - 1);
    const uint64_t exponent_field = MAX(magnitude >> (type.precision - 1), 1);
    const double value =
        magnitude > get_infinity_bits(type) ? NAN
        : magnitude == get_infinity_bits(type)
            ? INFINITY
            : ldexp((double)(magnitude - ((exponent_field - 1) << (type.precision - 1))),
                    (int)exponent_field - type.bias - type.precision + 1);
    return bits & get_sign_bit(type) ? -value : value;
}

uint64_t encode_double(ElementType type, double value) {
    const double magnitude = fabs(round_to_type(type, value));
    const uint64_t sign = signbit(value) ? get_sign_bit(type) : 0;
    if (!isfinite(magnitude)) {
        return sign | get_infinity_bits(type) |
               (uint64_t)(isnan(value) != 0) << (type.precision - 2);
    }
    const int exponent_field = get_exponent_field(type, magnitude);
    return sign | (((uint64_t)(exponent_field - 1) << (type.precision - 1)) +
                   (uint64_t)ldexp(magnitude, type.precision - 1 + type.bias - exponent_field));
}
