/* Conversion of planes to and from double, and the fast references for conversions. */
#include "test_common/simd/isa_common.h"

/* Hardware conversion between half and float, eight lanes at a time. */
#if defined(__F16C__) || (defined(_MSC_VER) && defined(__AVX2__))
#include <immintrin.h>
#define HALVES_TO_FLOATS(from, to)                                                                 \
    _mm256_storeu_ps(to, _mm256_cvtph_ps(_mm_loadu_si128((const void *)(from))))
#define FLOATS_TO_HALVES(from, to)                                                                 \
    _mm_storeu_si128((void *)(to), _mm256_cvtps_ph(_mm256_loadu_ps(from), _MM_FROUND_CUR_DIRECTION))

#elif defined(__aarch64__) && SIMD_BITS
#include <arm_neon.h>
#define HALVES_TO_FLOATS(from, to)                                                                 \
    vst1q_f32(to, vcvt_f32_f16(vreinterpret_f16_u16(vld1_u16(from))));                             \
    vst1q_f32((to) + 4, vcvt_f32_f16(vreinterpret_f16_u16(vld1_u16((from) + 4))))
#define FLOATS_TO_HALVES(from, to)                                                                 \
    vst1q_u16(to, vreinterpretq_u16_f16(                                                           \
                      vcvt_high_f16_f32(vcvt_f16_f32(vld1q_f32(from)), vld1q_f32((from) + 4))))

#elif defined(__POWER9_VECTOR__) && SIMD_BITS
#include <altivec.h>
#define HALVES_TO_FLOATS(from, to)                                                                 \
    vec_xst(vec_extract_fp32_from_shorth(vec_xl(0, from)), 0, to);                                 \
    vec_xst(vec_extract_fp32_from_shortl(vec_xl(0, from)), 0, (to) + 4)
#define FLOATS_TO_HALVES(from, to)                                                                 \
    vec_xst(vec_pack_to_short_fp32(vec_xl(0, from), vec_xl(0, (from) + 4)), 0, to)
#endif

#ifdef HALVES_TO_FLOATS
static void widen_halves(const uint16_t *halves, double *values_f64) {
    float floats[BLOCK_LANES];
    for (size_t i = 0; i < BLOCK_LANES; i += 8) {
        HALVES_TO_FLOATS(halves + i, floats + i);
    }
    EACH_LANE {
        values_f64[i] = floats[i];
    }
}

/* Rounding to odd in the intermediate float avoids double rounding. Below float's normal range, any
 * rounding in the same direction gives the same half. */
static void narrow_to_halves(const double *values_f64, uint16_t *halves) {
    const Bits dropped_mask = ((Bits)1 << 29) - 1;
    float floats[BLOCK_LANES];
    EACH_LANE {
        const Bits bits = double_to_bits(values_f64[i]);
        floats[i] =
            (float)bits_to_double((bits | ((bits & dropped_mask) + dropped_mask)) & ~dropped_mask);
    }
    for (size_t i = 0; i < BLOCK_LANES; i += 8) {
        FLOATS_TO_HALVES(floats + i, halves + i);
    }
}

#else
#define HALF_BIAS_IN_DOUBLE ((Bits)(1023 - 15) << 52)

static void widen_halves(const uint16_t *halves, double *values_f64) {
    EACH_LANE {
        const int32_t magnitude = halves[i] & 0x7fff;
        const Bits shifted = (Bits)magnitude << 42;
        const double normal = bits_to_double(shifted + HALF_BIAS_IN_DOUBLE);
        const double special = bits_to_double(shifted | EXPONENT_FIELD);
        const double value = normal < 0x1p-14  ? magnitude * 0x1p-24
                             : normal < 0x1p16 ? normal
                                               : special;
        values_f64[i] = bits_to_double(double_to_bits(value) | (Bits)(halves[i] & 0x8000) << 48);
    }
}

/* Adding binade * 2^42 rounds x once, in the host's mode, to a multiple of half's ulp, and the
 * sum's low bits count those ulps. 65535 overflows in the same modes as any larger value. */
static void narrow_to_halves(const double *values_f64, uint16_t *halves) {
    EACH_LANE {
        const double x = clamp(values_f64[i], -65535, 65535);
        const double binade = clamp(get_binade(x), 0x1p-14, 0x1p15);
        const Bits ulp_count = double_to_bits(x + copysign(binade * 0x1p42, x)) & 0xfff;
        const Bits finite =
            ((double_to_bits(binade) - HALF_BIAS_IN_DOUBLE) >> 42) - 0x400 + ulp_count;
        const Bits special = is_nan(x) ? 0x7e00 : 0x7c00;
        halves[i] = (uint16_t)((is_finite(values_f64[i]) ? finite : special) |
                               (double_to_bits(x) >> 48 & 0x8000));
    }
}
#endif

/* Compilers convert unsigned integers by a subtraction, which gives -0 when rounding down. A 32-bit
 * host converts 64-bit integers in software that ignores the rounding mode, so their halves are
 * converted exactly and rounded by one addition. */
#define AS_DOUBLE(value, is_signed)                                                                \
    (sizeof(value) < 8 ? ((is_signed) ? (double)(value) : fabs((double)(value)))                   \
                       : ((is_signed) ? (double)(int32_t)((uint64_t)(value) >> 32)                 \
                                      : fabs((double)(uint32_t)((uint64_t)(value) >> 32))) *       \
                                 0x1p32 +                                                          \
                             fabs((double)(uint32_t)(value)))

void WITH_ISA_SUFFIX(widen)(Type type, const void *plane, double *values_f64) {
#define WIDEN(name, Integer, lowest, highest)                                                      \
    case name:                                                                                     \
        EACH_LANE {                                                                                \
            values_f64[i] = AS_DOUBLE(((const Integer *)plane)[i], lowest);                        \
        }                                                                                          \
        break;
    switch (type) {
        EACH_INTEGER_TYPE(WIDEN)
    case khalf:
        widen_halves(plane, values_f64);
        break;
    case kfloat:
        EACH_LANE {
            values_f64[i] = ((const float *)plane)[i];
        }
        break;
    default:
        memcpy(values_f64, plane, BLOCK_LANES * sizeof(double));
    }
}

void WITH_ISA_SUFFIX(narrow)(Type type, const double *values_f64, void *plane) {
    const double largest = formats[type].largest;
    /* A double cannot represent INT64_MAX or UINT64_MAX, so they are substituted after the
     * conversion. */
#define NARROW(name, Integer, lowest, highest)                                                     \
    case name:                                                                                     \
        EACH_LANE {                                                                                \
            const double x = is_nan(values_f64[i]) ? 0 : values_f64[i];                            \
            const Integer in_range =                                                               \
                (Integer)round_to_integer(clamp(x, (double)(lowest), largest));                    \
            ((Integer *)plane)[i] = sizeof(Integer) == 8 && x > largest ? (highest) : in_range;    \
        }                                                                                          \
        break;
    switch (type) {
        EACH_INTEGER_TYPE(NARROW)
    case khalf:
        narrow_to_halves(values_f64, plane);
        break;
    case kfloat:
        EACH_LANE {
            ((float *)plane)[i] = (float)values_f64[i];
        }
        break;
    default:
        memcpy(plane, values_f64, BLOCK_LANES * sizeof(double));
    }
}

void WITH_ISA_SUFFIX(truncate)(Type type, const uint64_t *extended, void *plane) {
#define TRUNCATE(Unsigned, Signed)                                                                 \
    EACH_LANE {                                                                                    \
        ((Unsigned *)plane)[i] = (Unsigned)extended[i];                                            \
    }
    BY_SIZE(type, TRUNCATE)
}

static void compute_round_trip(const ReferenceArgs *args) {
    const Type intermediate_type = (Type)args->accuracy->signature.variant;
    uint64_t plane[BLOCK_LANES];
    WITH_ISA_SUFFIX(narrow)(intermediate_type, args->x, plane);
    WITH_ISA_SUFFIX(widen)(intermediate_type, plane, args->values_f64[0]);
}

static void convert_integers(const ReferenceArgs *args, bool saturates) {
    const Type from = get_operand_type(args);
    const Type to = args->accuracy->signature.results[0];
    const uint64_t result_max =
        saturates ? ordinal_to_bits(to, get_highest_ordinal(to)) : UINT64_MAX;
    const int64_t result_min = !saturates              ? INT64_MIN
                               : formats[to].is_signed ? get_lowest_ordinal(to)
                                                       : 0;
    const void *source = args->operands[0];
    uint64_t extended[BLOCK_LANES];
#define EXTEND(name, Integer, lowest, highest)                                                     \
    case name: {                                                                                   \
        const Integer lower_limit = (Integer)MAX(result_min, (int64_t)(lowest));                   \
        const Integer upper_limit = (Integer)MIN(result_max, (uint64_t)(highest));                 \
        EACH_LANE {                                                                                \
            const Integer lower_clamped = MAX(((const Integer *)source)[i], lower_limit);          \
            extended[i] = (uint64_t)MIN(lower_clamped, upper_limit);                               \
        }                                                                                          \
        break;                                                                                     \
    }
    switch (from) {
        EACH_INTEGER_TYPE(EXTEND)
    default:
        fatal("%s is not an integer type", formats[from].name);
    }
    WITH_ISA_SUFFIX(truncate)(to, extended, args->expected[0]);
}

static void compute_wrap_integers(const ReferenceArgs *args) {
    convert_integers(args, false);
}

static void compute_saturate_integers(const ReferenceArgs *args) {
    convert_integers(args, true);
}

/* A 64-bit integer that a double cannot represent is first rounded to odd, which avoids double
 * rounding in the conversion to a narrower type. */
static void compute_round_longs(const ReferenceArgs *args) {
    const Type from = get_operand_type(args);
    const Type to = args->accuracy->signature.results[0];
    const uint64_t *longs = args->operands[0];
    const uint64_t dropped_mask = to == kdouble ? 0 : 0x7ff;
    const uint64_t lowest_exact = from == klong ? 0 - (UINT64_C(1) << 52) : 0;
    uint64_t representable[BLOCK_LANES];
    EACH_LANE {
        const uint64_t odd =
            (longs[i] | ((longs[i] & dropped_mask) + dropped_mask)) & ~dropped_mask;
        representable[i] = (longs[i] - lowest_exact) >> 53 ? odd : longs[i];
    }
    WITH_ISA_SUFFIX(widen)(from, representable, args->values_f64[0]);
    WITH_ISA_SUFFIX(narrow)(to, args->values_f64[0], args->expected[0]);
}

/* clang-format off */
DEFINE_REFERENCE(round_trip, .margin_ulps = 0)
DEFINE_REFERENCE(wrap_integers, .flags = WRITES_BITS)
DEFINE_REFERENCE(saturate_integers, .flags = WRITES_BITS)
DEFINE_REFERENCE(round_longs, .flags = WRITES_BITS)
/* clang-format on */

void WITH_ISA_SUFFIX(install_planes)(Simd *simd) {
    simd->widen = WITH_ISA_SUFFIX(widen);
    simd->narrow = WITH_ISA_SUFFIX(narrow);
}
