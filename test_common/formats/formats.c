#include "test_common/formats/formats.h"

#include <float.h>
#include <math.h>

const Type floating_types[FLOATING_TYPE_COUNT] = {kfloat, kdouble, khalf};

const NumberFormat formats[kTypeCount] = {
    [kuchar] = {"uchar", 1, false, false, 8, 0, 7, 1, UINT8_MAX},
    [kchar] = {"char", 1, false, true, 7, 0, 6, 1, INT8_MAX},
    [kushort] = {"ushort", 2, false, false, 16, 0, 15, 1, UINT16_MAX},
    [kshort] = {"short", 2, false, true, 15, 0, 14, 1, INT16_MAX},
    [kuint] = {"uint", 4, false, false, 32, 0, 31, 1, UINT32_MAX},
    [kint] = {"int", 4, false, true, 31, 0, 30, 1, INT32_MAX},
    [khalf] = {"half", 2, true, true, 11, -14, 15, 0x1p-14, 65504},
    [kfloat] = {"float", 4, true, true, 24, -126, 127, FLT_MIN, FLT_MAX},
    [kdouble] = {"double", 8, true, true, 53, -1022, 1023, DBL_MIN, DBL_MAX},
    [kulong] = {"ulong", 8, false, false, 64, 0, 63, 1, 0x1.fffffffffffffp63},
    [klong] = {"long", 8, false, true, 63, 0, 62, 1, 0x1.fffffffffffffp62},
};

Bits load_bits(Type type, const void *plane, size_t lane) {
    switch (formats[type].size) {
    case 1:
        return ((const uint8_t *)plane)[lane];
    case 2:
        return ((const uint16_t *)plane)[lane];
    case 4:
        return ((const uint32_t *)plane)[lane];
    default:
        return ((const uint64_t *)plane)[lane];
    }
}

void store_bits(Type type, void *plane, size_t lane, Bits bits) {
    switch (formats[type].size) {
    case 1:
        ((uint8_t *)plane)[lane] = (uint8_t)bits;
        break;
    case 2:
        ((uint16_t *)plane)[lane] = (uint16_t)bits;
        break;
    case 4:
        ((uint32_t *)plane)[lane] = (uint32_t)bits;
        break;
    default:
        ((uint64_t *)plane)[lane] = bits;
    }
}

ValueClass classify_bits(Type type, Bits bits) {
    if (!formats[type].is_float) {
        return bits ? CLASS_NORMAL : CLASS_ZERO;
    }
    const Bits magnitude = get_magnitude_bits(type, bits);
    if (magnitude < get_smallest_normal_bits(type)) {
        return magnitude ? CLASS_SUBNORMAL : CLASS_ZERO;
    }
    if (magnitude < get_infinity_bits(type)) {
        return CLASS_NORMAL;
    }
    return magnitude == get_infinity_bits(type) ? CLASS_INFINITE : CLASS_NAN;
}

bool is_signaling_nan(Type type, Bits bits) {
    return classify_bits(type, bits) == CLASS_NAN &&
           get_magnitude_bits(type, bits) < get_quiet_nan_bits(type);
}

Ordinal bits_to_ordinal(Type type, Bits bits) {
    const Ordinal magnitude = (Ordinal)get_magnitude_bits(type, bits);
    const bool has_top_bit = bits & get_sign_bit(type);
    if (formats[type].is_float) {
        return has_top_bit ? -1 - magnitude : magnitude;
    }
    return has_top_bit == formats[type].is_signed ? magnitude + get_lowest_ordinal(type)
                                                  : magnitude;
}

Bits ordinal_to_bits(Type type, Ordinal ordinal) {
    if (formats[type].is_float) {
        return ordinal < 0 ? (Bits)(-1 - ordinal) | get_sign_bit(type) : (Bits)ordinal;
    }
    return ((Bits)ordinal & get_bit_mask(type)) ^
           (formats[type].is_signed ? 0 : get_sign_bit(type));
}

Ordinal get_highest_ordinal(Type type) {
    return (Ordinal)(formats[type].is_float ? get_infinity_bits(type) : get_sign_bit(type) - 1);
}

Ordinal get_lowest_ordinal(Type type) {
    return -1 - get_highest_ordinal(type);
}

Bits step_bits(Type type, Bits bits, int64_t steps) {
    const Ordinal ordinal = bits_to_ordinal(type, bits);
    if (steps > 0 && ordinal > get_highest_ordinal(type) - MIN(steps, get_highest_ordinal(type))) {
        return ordinal_to_bits(type, get_highest_ordinal(type));
    }
    if (steps < 0 && ordinal < get_lowest_ordinal(type) - MAX(steps, get_lowest_ordinal(type))) {
        return ordinal_to_bits(type, get_lowest_ordinal(type));
    }
    return ordinal_to_bits(
        type, MAX(get_lowest_ordinal(type), MIN(ordinal + steps, get_highest_ordinal(type))));
}

double bits_to_value(Type type, Bits bits) {
    const NumberFormat *format = &formats[type];
    if (!format->is_float) {
        return format->is_signed ? (double)bits_to_ordinal(type, bits) : (double)bits;
    }
    if (type == kdouble) {
        return bits_to_double(bits);
    }
    const Bits magnitude = get_magnitude_bits(type, bits);
    double value = magnitude == get_infinity_bits(type) ? INFINITY : NAN;
    if (magnitude < get_smallest_normal_bits(type)) {
        value =
            (double)magnitude * format->smallest_normal / (double)get_smallest_normal_bits(type);
    } else if (magnitude < get_infinity_bits(type)) {
        const Bits bias = (Bits)(formats[kdouble].max_exponent - format->max_exponent) << 52;
        value = bits_to_double((magnitude << (53 - format->precision)) + bias);
    }
    return copysign(value, bits & get_sign_bit(type) ? -1 : 1);
}

static Bits truncate_to_integer(Type type, double value) {
    const NumberFormat *format = &formats[type];
    if (isnan(value)) {
        return 0;
    }
    if (value > format->largest) {
        return ordinal_to_bits(type, get_highest_ordinal(type));
    }
    if (value <= bits_to_value(type, ordinal_to_bits(type, get_lowest_ordinal(type)))) {
        return ordinal_to_bits(type, get_lowest_ordinal(type));
    }
    return format->is_signed ? (Bits)(int64_t)value & get_bit_mask(type) : (Bits)value;
}

Bits value_to_bits(Type type, double value) {
    const NumberFormat *format = &formats[type];
    if (!format->is_float) {
        return truncate_to_integer(type, value);
    }
    const Bits sign = signbit(value) ? get_sign_bit(type) : 0;
    if (!isfinite(value)) {
        return sign | (isnan(value) ? get_quiet_nan_bits(type) : get_infinity_bits(type));
    }
    const double magnitude = fmin(fabs(value), format->largest);
    const int exponent = ilogb(fmax(magnitude, format->smallest_normal));
    const Bits significand = (Bits)ldexp(magnitude, format->precision - 1 - exponent);
    return sign |
           ((Bits)(exponent - format->min_exponent) * get_smallest_normal_bits(type) + significand);
}

Type get_integer_type(size_t size, bool is_signed) {
    const Type as_unsigned = size == 1 ? kuchar : size == 2 ? kushort : size == 4 ? kuint : kulong;
    return (Type)(as_unsigned + is_signed);
}
