/* A set of allowed values of one type, as inclusive ranges of ordinals. */
#ifndef PLUMBLINE_ALLOWED_SET_H
#define PLUMBLINE_ALLOWED_SET_H

#include "test_common/formats/formats.h"

enum { MAX_RANGES = 12 };

typedef struct AllowedSet {
    bool anything;
    bool quiet_nan;
    bool signaling_nan;
    int range_count;
    struct {
        Ordinal lowest;
        Ordinal highest;
    } ranges[MAX_RANGES];
} AllowedSet;

void allow_range(AllowedSet *allowed, Ordinal lowest, Ordinal highest);

void allow_both_zeros(AllowedSet *allowed);

void merge_allowed_set(AllowedSet *allowed, const AllowedSet *additional);

bool contains_bits(const AllowedSet *allowed, Type type, Bits bits);

#endif
