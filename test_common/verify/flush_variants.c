#include "test_common/verify/flush_variants.h"

#include "test_common/verify/lane_mask.h"
#include "test_common/verify/reference_block.h"

unsigned try_variant(FastCheck *fast_check, const void *const operands[MAX_OPERANDS],
                     RoundingMode mode, bool uses_host_flush, uint8_t *eligible_mask) {
    uint8_t resolved_mask[BLOCK_LANES];
    uint8_t inconclusive_mask[BLOCK_LANES];
    for (size_t i = 0; i < BLOCK_LANES; i++) {
        resolved_mask[i] = !(eligible_mask[i] & fast_check->inconclusive_mask[i]);
    }
    compute_reference_block(fast_check, &fast_check->alternate, operands, mode, uses_host_flush);
    check_variant(fast_check, &fast_check->alternate, resolved_mask, inconclusive_mask);
    fast_check->simd->subtract_mask(eligible_mask, inconclusive_mask);
    return fast_check->simd->subtract_mask(fast_check->inconclusive_mask, eligible_mask);
}

/* Whether the host's flush-to-zero mode matches the flushing that the AccuracySpec allows. That
 * mode affects both float and double, and never half. */
static bool can_use_host_flush(const FastCheck *fast_check) {
    const AccuracySpec *accuracy = fast_check->accuracy;
    const Signature *signature = &accuracy->signature;
    bool is_equivalent = fast_check->reference->flags & IS_SINGLE_OPERATION &&
                         accuracy->ulps == 0 && accuracy->result_may_flush[0] &&
                         !uses_type(signature, khalf);
    for (int k = 0; k < signature->operand_count; k++) {
        is_equivalent &= accuracy->operand_may_flush[k];
    }
    return is_equivalent;
}

/* Restricts the mask `lanes` to inconclusive lanes whose result is not prescribed. Returns false
 * if no lane remains. */
static bool filter_flushable_lanes(FastCheck *fast_check, uint8_t *lanes) {
    const Signature *signature = &fast_check->accuracy->signature;
    const ReferenceArgs *unflushed = &fast_check->unflushed.lanes;
    const bool affects_all_lanes = signature->vector_lanes && find_marked_lane(lanes, lanes);
    for (size_t i = 0; i < BLOCK_LANES; i++) {
        lanes[i] = (lanes[i] | affects_all_lanes) & fast_check->inconclusive_mask[i];
    }
    if (fast_check->accuracy->is_prescribed &&
        !fast_check->accuracy->prescribed_operands_may_flush) {
        FOR_EACH_MARKED_LANE(mark, lanes) {
            const size_t i = (size_t)(mark - lanes);
            const double y = signature->operand_count > 1 ? unflushed->y[i] : 1;
            const double z = signature->operand_count > 2 ? unflushed->z[i] : 1;
            *mark =
                !fast_check->accuracy->is_prescribed((double[MAX_OPERANDS]){unflushed->x[i], y, z});
        }
    }
    return find_marked_lane(lanes, lanes) != NULL;
}

unsigned try_flush_variants(FastCheck *fast_check, RoundingMode mode, unsigned remaining) {
    const Signature *signature = &fast_check->accuracy->signature;
    unsigned flushable = 0;
    for (int k = 0; k < signature->operand_count; k++) {
        flushable |= (unsigned)fast_check->accuracy->operand_may_flush[k] << k;
    }
    for (int sign_mode = 0; sign_mode < (fast_check->accuracy->restricts_flushing ? 1 : 3);
         sign_mode++) {
        for (unsigned subset = flushable; subset && remaining; subset = (subset - 1) & flushable) {
            const void *operands[MAX_OPERANDS];
            uint8_t changed[BLOCK_LANES] = {0};
            for (int k = 0; k < MAX_OPERANDS; k++) {
                operands[k] = subset >> k & 1 ? fast_check->flushed[k] : fast_check->operands[k];
                if (subset >> k & 1) {
                    const Type type = signature->operands[k];
                    fast_check->simd->flush_subnormals(
                        type, fast_check->operands[k], sign_mode ? 0 : get_sign_bit(type),
                        sign_mode == 2 ? get_sign_bit(type) : 0, fast_check->flushed[k], changed);
                }
            }
            if (filter_flushable_lanes(fast_check, changed)) {
                const bool uses_host_flush =
                    subset == flushable && !sign_mode && can_use_host_flush(fast_check);
                remaining = try_variant(fast_check, operands, mode, uses_host_flush, changed);
            } else if (subset == flushable) {
                return remaining;
            }
        }
    }
    return remaining;
}
