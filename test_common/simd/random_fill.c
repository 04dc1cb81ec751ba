/* Generation of sweep inputs, FILL_LANES at a time. */
#include "test_common/simd/isa_common.h"

#define GOLDEN_RATIO_32 0x9e3779b9U

/* The counters have 32 bits, so that a vector holds twice as many as with size_t. */
#define EACH_COUNTER(first, stride)                                                                \
    INDEPENDENT_ITERATIONS for (uint32_t i = 0, counter = (first); i < FILL_LANES;                 \
                                i++, counter += (stride))

/* A bijection on 32 bits in which each input bit affects every output bit. */
ALWAYS_INLINE uint32_t hash_counter(uint32_t key, uint32_t counter) {
    uint32_t x = key + counter;
    x = (x ^ x >> 16) * 0x85ebca6bU;
    x = (x ^ x >> 13) * 0xc2b2ae35U;
    return x ^ x >> 16;
}

ALWAYS_INLINE uint64_t get_random_bits(const RandomFillParams *params, size_t size,
                                       uint32_t counter) {
    const uint64_t high = size == 8 ? hash_counter(params->keys[1], counter) : 0;
    return high << 32 | hash_counter(params->keys[0], counter);
}

static void fill_random(Type type, const RandomFillParams *shared_params, void *plane) {
    const RandomFillParams params = *shared_params;
    const int fraction_bits = formats[type].precision - 1;
#define FILL_FLOATS(Unsigned, Signed)                                                              \
    EACH_COUNTER(0, GOLDEN_RATIO_32) {                                                             \
        const uint32_t exponent =                                                                  \
            params.first_exponent +                                                                \
            ((hash_counter(params.keys[2], counter) >> 16) * params.exponent_count >> 16);         \
        const Unsigned bits = (Unsigned)get_random_bits(&params, sizeof(Unsigned), counter);       \
        ((Unsigned *)plane)[i] =                                                                   \
            (Unsigned)((bits & (Unsigned)params.and_mask) | (Unsigned)params.or_mask |             \
                       (Unsigned)exponent << fraction_bits);                                       \
    }
#define FILL_INTEGERS(Unsigned, Signed)                                                            \
    EACH_COUNTER(0, GOLDEN_RATIO_32) {                                                             \
        const Signed bits = (Signed)get_random_bits(&params, sizeof(Unsigned), counter);           \
        ((Unsigned *)plane)[i] =                                                                   \
            (Unsigned)(((Unsigned)(bits >> params.shift) & (Unsigned)params.and_mask) |            \
                       (Unsigned)params.or_mask);                                                  \
    }
    if (formats[type].is_float) {
        BY_SIZE(type, FILL_FLOATS)
    } else {
        BY_SIZE(type, FILL_INTEGERS)
    }
}

static void fill_sequence(Type type, uint32_t first, unsigned shift, void *plane) {
#define COUNT_UP(Unsigned, Signed)                                                                 \
    EACH_COUNTER(first, 1) {                                                                       \
        ((Unsigned *)plane)[i] = (Unsigned)(counter >> shift);                                     \
    }
    BY_SIZE(type, COUNT_UP)
}

void WITH_ISA_SUFFIX(install_random_fill)(Simd *simd) {
    simd->fill_random = fill_random;
    simd->fill_sequence = fill_sequence;
}
