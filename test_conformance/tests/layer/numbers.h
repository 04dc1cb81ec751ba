/* Encodes and decodes OpenCL C scalar types, independently of the code under test. */
#ifndef PLUMBLINE_NUMBERS_H
#define PLUMBLINE_NUMBERS_H

#include <stdint.h>

#include <mpfr.h>

#include "harness/base/base.h"

/* `precision` is the number of significand bits, or 0 for an integer type. */
typedef struct ElementType {
    size_t size;
    int precision;
    int bias;
    bool is_signed;
} ElementType;

/* Returns a zeroed ElementType if `name` is not a scalar type. */
ElementType find_element_type(const char *name);

static inline uint64_t get_sign_bit(ElementType type) {
    return type.size ? UINT64_C(1) << (8 * type.size - 1) : 0;
}

static inline uint64_t get_infinity_bits(ElementType type) {
    return (2 * (uint64_t)type.bias + 1) << (type.precision - 1);
}

/* Returns 0 for an unused plane, whose type.size is 0. */
static inline uint64_t load_element(ElementType type, const void *plane, size_t index) {
    return type.size == 8   ? ((const uint64_t *)plane)[index]
           : type.size == 4 ? ((const uint32_t *)plane)[index]
           : type.size == 2 ? ((const uint16_t *)plane)[index]
           : type.size == 1 ? ((const uint8_t *)plane)[index]
                            : 0;
}

/* Sets `value` from `bits`. An infinity is decoded as NaN. */
void decode_mpfr(mpfr_t value, ElementType type, uint64_t bits);

/* Returns the bits of the finite `value`, which is overwritten. On overflow, returns the bits of an
 * infinity in every `mode`. */
uint64_t encode_mpfr(mpfr_t value, ElementType type, mpfr_rnd_t mode);

/* The next three functions require a floating-point `type`, and use the current rounding mode. */
double round_to_type(ElementType type, double value);
double decode_double(ElementType type, uint64_t bits);
uint64_t encode_double(ElementType type, double value);

#endif
