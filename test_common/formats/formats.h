/* OpenCL's scalar types, represented as bit patterns. */
#ifndef PLUMBLINE_FORMATS_H
#define PLUMBLINE_FORMATS_H

#include <string.h>

#include "harness/base/base.h"
#include "harness/rounding_mode.h"

/* A value of any type, in the low bits. */
typedef uint64_t Bits;

/* The index of a value in its type's ascending order, so adjacent values differ by 1. -0 is -1,
 * +0 is 0, and NaNs are beyond the infinities. */
typedef int64_t Ordinal;

typedef struct NumberFormat {
    const char *name;
    size_t size;
    bool is_float;
    bool is_signed;
    int precision; /* significant bits, without the sign */
    int min_exponent;
    int max_exponent;
    double smallest_normal;
    double largest;
} NumberFormat;

extern const NumberFormat formats[kTypeCount];

enum { FLOATING_TYPE_COUNT = 3 };

extern const Type floating_types[FLOATING_TYPE_COUNT];

typedef enum ValueClass {
    CLASS_ZERO,
    CLASS_SUBNORMAL,
    CLASS_NORMAL, /* also any nonzero integer */
    CLASS_INFINITE,
    CLASS_NAN,
    CLASS_COUNT
} ValueClass;

/* `sign` is the field's top bit, or 0 if it is unsigned. */
static inline Bits extend_sign(Bits field, Bits sign) {
    return (field ^ sign) - sign;
}

static inline Bits get_sign_bit(Type type) {
    return (Bits)1 << (8 * formats[type].size - 1);
}

static inline Bits get_bit_mask(Type type) {
    return 2 * get_sign_bit(type) - 1;
}

static inline Bits get_smallest_normal_bits(Type type) {
    return (Bits)1 << (formats[type].precision - 1);
}

static inline Bits get_infinity_bits(Type type) {
    return get_sign_bit(type) - get_smallest_normal_bits(type);
}

static inline Bits get_quiet_nan_bits(Type type) {
    return get_infinity_bits(type) | get_smallest_normal_bits(type) >> 1;
}

static inline Bits get_magnitude_bits(Type type, Bits bits) {
    return bits & (get_sign_bit(type) - 1);
}

static inline Bits double_to_bits(double value) {
    Bits bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline double bits_to_double(Bits bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* A plane is an array of one type, with an element for each lane. */
static inline const void *get_lane_address(Type type, const void *plane, size_t lane) {
    return (const char *)plane + lane * formats[type].size;
}

Bits load_bits(Type type, const void *plane, size_t lane);
void store_bits(Type type, void *plane, size_t lane, Bits bits);

ValueClass classify_bits(Type type, Bits bits);
bool is_signaling_nan(Type type, Bits bits);

Ordinal bits_to_ordinal(Type type, Bits bits);
Bits ordinal_to_bits(Type type, Ordinal ordinal);

/* The ordinals of the type's minimum and maximum, which are infinities for a floating-point
 * type. */
Ordinal get_lowest_ordinal(Type type);
Ordinal get_highest_ordinal(Type type);

/* Adds `steps` to the value's ordinal, saturating at the type's minimum and maximum. */
Bits step_bits(Type type, Bits bits, int64_t steps);

/* Exact, except for 64-bit integers. */
double bits_to_value(Type type, Bits bits);

/* Rounds toward zero, and saturates if the type has no infinity. */
Bits value_to_bits(Type type, double value);

Type get_integer_type(size_t size, bool is_signed);

#endif
