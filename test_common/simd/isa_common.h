/* Shared by the files that are compiled once for each instruction set, which LEVEL names. Their
 * loops are branch-free C, so that the compiler vectorizes them. */
#ifndef PLUMBLINE_ISA_COMMON_H
#define PLUMBLINE_ISA_COMMON_H

#include <math.h>

#include "test_common/simd/install.h"
#include "test_common/simd/references.h"

#define WITH_ISA_SUFFIX(name) JOIN(name##_, LEVEL)

EACH_MODULE(DECLARE_MODULE, LEVEL)
void WITH_ISA_SUFFIX(widen)(Type type, const void *plane, double *values_f64);
void WITH_ISA_SUFFIX(narrow)(Type type, const double *values_f64, void *plane);
void WITH_ISA_SUFFIX(truncate)(Type type, const uint64_t *extended, void *plane);

/* Exports compute_<name> as the implementation of ref_<name> for LEVEL. The portable build also
 * defines the ref_<name> object, with the other arguments as its designated initializers. Declare
 * the object in references.h. */
/* NOLINTBEGIN(misc-use-internal-linkage): the portable build refers to the other builds. */
#define DEFINE_REFERENCE(name, ...)                                                                \
    EACH_ISA(DECLARE_IMPLEMENTATION, name)                                                         \
    void WITH_ISA_SUFFIX(ref_##name)(const ReferenceArgs *args) {                                  \
        compute_##name(args);                                                                      \
    }                                                                                              \
    DEFINE_REFERENCE_OBJECT(name, __VA_ARGS__)
#define DECLARE_IMPLEMENTATION(isa, name) ReferenceFunction ref_##name##_##isa;
/* NOLINTEND(misc-use-internal-linkage) */
#if SIMD_BITS == 0
#define LIST_IMPLEMENTATION(isa, name) ref_##name##_##isa,
#define DEFINE_REFERENCE_OBJECT(name, ...)                                                         \
    const FastReference ref_##name = {.compute = ref_##name##_portable,                            \
                                      .compute_by_isa = {EACH_ISA(LIST_IMPLEMENTATION, name)},     \
                                      __VA_ARGS__};
#else
#define DEFINE_REFERENCE_OBJECT(name, ...)
#endif

/* Loop iterations are independent, even where planes alias. */
#if defined(__clang__)
/* Conditions are joined with & and |, since && and || are branches. */
#pragma clang diagnostic ignored "-Wbitwise-conditional-parentheses"
#pragma clang diagnostic ignored "-Wbitwise-instead-of-logical"
/* Some instruction sets cannot vectorize some loops. */
#pragma clang diagnostic ignored "-Wpass-failed"
#define INDEPENDENT_ITERATIONS _Pragma("clang loop vectorize(assume_safety)")
#elif defined(__GNUC__)
#define INDEPENDENT_ITERATIONS _Pragma("GCC ivdep")
#else
#define INDEPENDENT_ITERATIONS
#endif

#define EACH_INDEX(count) INDEPENDENT_ITERATIONS for (size_t i = 0; i < (count); i++)
#define EACH_LANE EACH_INDEX(BLOCK_LANES)

/* Runs LOOP(unsigned type, signed type) with the integer types of the same size as `type`. */
#define BY_SIZE(type, LOOP)                                                                        \
    switch (formats[type].size) {                                                                  \
    case 1:                                                                                        \
        LOOP(uint8_t, int8_t) break;                                                               \
    case 2:                                                                                        \
        LOOP(uint16_t, int16_t) break;                                                             \
    case 4:                                                                                        \
        LOOP(uint32_t, int32_t) break;                                                             \
    default:                                                                                       \
        LOOP(uint64_t, int64_t)                                                                    \
    }

/* Expands CASE(Type, C type, minimum, maximum) for each integer type. */
#define EACH_INTEGER_TYPE(CASE)                                                                    \
    CASE(kuchar, uint8_t, 0, UINT8_MAX)                                                            \
    CASE(kchar, int8_t, INT8_MIN, INT8_MAX)                                                        \
    CASE(kushort, uint16_t, 0, UINT16_MAX)                                                         \
    CASE(kshort, int16_t, INT16_MIN, INT16_MAX)                                                    \
    CASE(kuint, uint32_t, 0, UINT32_MAX)                                                           \
    CASE(kint, int32_t, INT32_MIN, INT32_MAX)                                                      \
    CASE(kulong, uint64_t, 0, UINT64_MAX)                                                          \
    CASE(klong, int64_t, INT64_MIN, INT64_MAX)

/* Defines a ReferenceFunction with one result, from an expression of x, y and z. */
#define POINTWISE(name, expression)                                                                \
    static void name(const ReferenceArgs *args) {                                                  \
        const double *xs = args->x;                                                                \
        const double *ys = args->y;                                                                \
        const double *zs = args->z;                                                                \
        const NumberFormat format = formats[args->accuracy->signature.operands[0]];                \
        double *results = args->values_f64[0];                                                     \
        EACH_LANE {                                                                                \
            const double x = xs[i];                                                                \
            const double y = ys[i];                                                                \
            const double z = zs[i];                                                                \
            (void)x, (void)y, (void)z, (void)format;                                               \
            results[i] = (expression);                                                             \
        }                                                                                          \
    }

#define EXPONENT_FIELD UINT64_C(0x7ff0000000000000)
#define UNKNOWN bits_to_double(UNKNOWN_BITS)
#define INFINITY_F64 ((double)INFINITY)
#define NAN_F64 ((double)NAN)

ALWAYS_INLINE Type get_operand_type(const ReferenceArgs *args) {
    return args->accuracy->signature.operands[0];
}

ALWAYS_INLINE bool is_nan(double x) {
    return isunordered(x, x);
}

ALWAYS_INLINE bool is_finite(double x) {
    return fabs(x) < INFINITY_F64;
}

ALWAYS_INLINE bool is_regular(double x) {
    return (x != 0) & is_finite(x);
}

ALWAYS_INLINE double clamp(double x, double lowest, double highest) {
    const double raised = x < lowest ? lowest : x;
    return raised > highest ? highest : raised;
}

/* The power of two at or below |x|, or 0 for a subnormal. */
ALWAYS_INLINE double get_binade(double x) {
    return bits_to_double(double_to_bits(x) & EXPONENT_FIELD);
}

/* Rounds in the host's rounding mode, by adding 2^52, where doubles have no fraction bits. */
ALWAYS_INLINE double round_to_integer(double x) {
    const double shifter = copysign(0x1p52, x);
    return fabs(x) < 0x1p52 ? copysign((x + shifter) - shifter, x) : x;
}

ALWAYS_INLINE double round_down(double x) {
    const double near = round_to_integer(x);
    return near > x ? near - 1 : near;
}

ALWAYS_INLINE bool is_odd(double integer) {
    return round_to_integer(integer * 0.5) != integer * 0.5;
}

#endif
