/* Deterministic pseudorandom numbers, which depend only on the seed. */
#ifndef PLUMBLINE_RANDOM_H
#define PLUMBLINE_RANDOM_H

#include "test_common/formats/formats.h"

typedef struct Random {
    uint64_t state;
} Random;

/* SplitMix64. */
static inline uint64_t get_next_random(Random *random) {
    uint64_t x = random->state += UINT64_C(0x9e3779b97f4a7c15);
    x = (x ^ x >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ x >> 27) * UINT64_C(0x94d049bb133111eb);
    return x ^ x >> 31;
}

/* Returns an independent stream for each `stream_id`. */
static inline Random derive_stream(Random random, uint64_t stream_id) {
    random.state ^= get_next_random(&(Random){stream_id});
    return (Random){get_next_random(&random)};
}

static inline Random derive_named_stream(Random random, const char *name) {
    for (; *name; name++) {
        random = derive_stream(random, (unsigned char)*name);
    }
    return random;
}

static inline int get_random_between(Random *random, int lowest, int highest) {
    return lowest + (int)((get_next_random(random) >> 32) * (uint64_t)(highest - lowest + 1) >> 32);
}

/* Returns a value of either sign, with an exponent in the given range clamped to the type's
 * range. For a floating-point type, min_exponent - 1 selects the subnormals. */
Bits get_random_value(Random *random, Type type, int lowest_exponent, int highest_exponent);

#endif
