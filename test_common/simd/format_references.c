/* Fast references for storage formats: bfloat16, and image channels, where operand y is the
 * channel's maximum integer value. */
#include "test_common/simd/isa_common.h"

/* -1 and 1 must be exact, so any other result for them goes to the oracle. */
static void compute_read_normalized_channel(const ReferenceArgs *args) {
    EACH_LANE {
        const double normalized = clamp(args->x[i] / args->y[i], -1, 1);
        args->values_f64[0][i] = (fabs(normalized) == 1) & (args->actual_values[0][i] != normalized)
                                     ? UNKNOWN
                                     : normalized;
    }
}

ALWAYS_INLINE double saturate_channel(const ReferenceArgs *args, double value, double largest) {
    const double is_signed = formats[args->accuracy->signature.results[0]].is_signed;
    return clamp(value, is_signed * (-largest - 1), largest);
}

ALWAYS_INLINE void quantize_normalized(const ReferenceArgs *args, bool may_clamp_to_minus_one) {
    EACH_LANE {
        const double largest = args->y[i];
        const double actual = args->actual_values[0][i];
        const double scaled =
            saturate_channel(args, is_nan(args->x[i]) ? 0 : args->x[i] * largest, largest);
        const bool is_allowed =
            (fabs(actual - scaled) <= 0.6) |
            (may_clamp_to_minus_one & (scaled < -largest) & (actual == -largest));
        args->values_f64[0][i] = is_allowed ? actual : scaled + copysign(0.5, scaled);
    }
}

static void compute_write_normalized_channel(const ReferenceArgs *args) {
    quantize_normalized(args, false);
}

static void compute_write_clamped_channel(const ReferenceArgs *args) {
    quantize_normalized(args, true);
}

static void compute_write_integer_channel(const ReferenceArgs *args) {
    EACH_LANE {
        args->values_f64[0][i] = saturate_channel(args, args->x[i], args->y[i]);
    }
}

static void compute_to_bfloat16(const ReferenceArgs *args) {
    const uint32_t *floats = args->operands[0];
    uint32_t *rounded = args->expected[0];
    EACH_LANE {
        const uint32_t bits = floats[i];
        rounded[i] = (bits & 0x7fffffff) > 0x7f800000
                         ? bits
                         : (bits + 0x7fff + (bits >> 16 & 1)) & 0xffff0000;
    }
}

static void compute_from_bfloat16(const ReferenceArgs *args) {
    EACH_LANE {
        ((uint32_t *)args->expected[0])[i] = (uint32_t)((const uint16_t *)args->operands[0])[i]
                                             << 16;
    }
}

/* clang-format off */
DEFINE_REFERENCE(read_normalized_channel, .flags = READS_RESULTS)
DEFINE_REFERENCE(write_normalized_channel, .flags = READS_RESULTS)
DEFINE_REFERENCE(write_clamped_channel, .flags = READS_RESULTS)
DEFINE_REFERENCE(write_integer_channel, .margin_ulps = 0)
DEFINE_REFERENCE(to_bfloat16, .flags = WRITES_BITS)
DEFINE_REFERENCE(from_bfloat16, .flags = WRITES_BITS)
/* clang-format on */
