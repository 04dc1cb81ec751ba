#include "test_common/accuracy/allowed_set.h"

void allow_range(AllowedSet *allowed, Ordinal lowest, Ordinal highest) {
    for (int i = 0; i < allowed->range_count; i++) {
        if (lowest <= allowed->ranges[i].highest && highest >= allowed->ranges[i].lowest) {
            allowed->ranges[i].lowest = MIN(lowest, allowed->ranges[i].lowest);
            allowed->ranges[i].highest = MAX(highest, allowed->ranges[i].highest);
            return;
        }
    }
    /* A single answer needs fewer than MAX_RANGES, so only the reported union can be
     * truncated. */
    if (allowed->range_count < MAX_RANGES) {
        allowed->ranges[allowed->range_count].lowest = lowest;
        allowed->ranges[allowed->range_count++].highest = highest;
    }
}

void allow_both_zeros(AllowedSet *allowed) {
    allow_range(allowed, -1, 0);
}

void merge_allowed_set(AllowedSet *allowed, const AllowedSet *additional) {
    allowed->anything |= additional->anything;
    allowed->quiet_nan |= additional->quiet_nan;
    allowed->signaling_nan |= additional->signaling_nan;
    for (int i = 0; i < additional->range_count; i++) {
        allow_range(allowed, additional->ranges[i].lowest, additional->ranges[i].highest);
    }
}

bool contains_bits(const AllowedSet *allowed, Type type, Bits bits) {
    bool found = allowed->anything;
    if (classify_bits(type, bits) == CLASS_NAN) {
        return found ||
               (is_signaling_nan(type, bits) ? allowed->signaling_nan : allowed->quiet_nan);
    }
    const Ordinal ordinal = bits_to_ordinal(type, bits);
    for (int i = 0; i < allowed->range_count; i++) {
        found |= ordinal >= allowed->ranges[i].lowest && ordinal <= allowed->ranges[i].highest;
    }
    return found;
}
