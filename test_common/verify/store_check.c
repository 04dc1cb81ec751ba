/* Detects results that the kernel never stored; see find_missing_stores. */
#include "test_common/verify/violations.h"

static void check_plane_was_stored(Verifier *verifier, const Results *results, int width_index,
                                   int result, bool is_second_pass) {
    const size_t size = formats[get_signature(verifier)->results[result]].size;
    const uint8_t *plane = results->planes[width_index][result];
    const uint8_t *end = plane + results->count * size;
    const uint16_t plane_bit = (uint16_t)(1U << (width_index * MAX_RESULTS + result));
    const uint64_t poison = UINT64_MAX / 255 * results->poison;
    for (const uint8_t *cursor = plane;
         (cursor = memchr(cursor, results->poison, (size_t)(end - cursor)));) {
        const size_t lane = (size_t)(cursor - plane) / size;
        const size_t offset = results->first + lane;
        cursor = plane + (lane + 1) * size;
        if (memcmp(cursor - size, &poison, size) != 0 ||
            !is_result_lane(get_signature(verifier), offset)) {
            continue;
        }
        if (!is_second_pass) {
            verifier->poisoned_planes[offset] |= plane_bit;
        } else if (verifier->poisoned_planes[offset] & plane_bit &&
                   offset >= verifier->tile->first_checked &&
                   offset < verifier->tile->end_checked) {
            const Sample sample = get_sample(verifier, results, width_index, offset);
            record_confirmed_violation(verifier, RULE_MISSING_STORE, NULL, &sample);
        }
    }
}

void find_missing_stores(Verifier *verifier, const Results *results, bool is_second_pass) {
    if (!is_second_pass) {
        memset(verifier->poisoned_planes + results->first, 0, results->count * sizeof(uint16_t));
    }
    for (int width_index = 0; width_index < WIDTH_COUNT; width_index++) {
        for (int r = 0;
             results->widths >> width_index & 1 && r < get_signature(verifier)->result_count; r++) {
            check_plane_was_stored(verifier, results, width_index, r, is_second_pass);
        }
    }
}
