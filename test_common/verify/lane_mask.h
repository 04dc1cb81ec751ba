/* Iteration over a lane mask: BLOCK_LANES bytes, each 0 or 1. */
#ifndef PLUMBLINE_LANE_MASK_H
#define PLUMBLINE_LANE_MASK_H

#include "test_common/simd/simd.h"

static inline uint8_t *find_marked_lane(uint8_t *mask, uint8_t *from) {
    const size_t remaining_count = BLOCK_LANES - (size_t)(from - mask);
    return remaining_count && *from ? from : memchr(from, 1, remaining_count);
}

#define FOR_EACH_MARKED_LANE(mark, mask)                                                           \
    for (uint8_t *mark = find_marked_lane(mask, mask); mark;                                       \
         mark = find_marked_lane(mask, mark + 1))

#endif
