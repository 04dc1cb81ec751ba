#include "test_common/verify/reference_block.h"

static void compute_reference(const FastCheck *fast_check, ReferenceBlock *reference_block) {
    const Signature *signature = &fast_check->accuracy->signature;
    const FastReference *reference = fast_check->reference;
    ReferenceArgs *lanes = &reference_block->lanes;
    ReferenceFunction *compute = get_reference_function(reference, fast_check->simd->isa);
    if (reference->flags & WRITES_BITS) {
        compute(lanes);
        return;
    }
    const double *values_f64[MAX_OPERANDS] = {NULL};
    for (int k = 0; k < MAX_OPERANDS; k++) {
        values_f64[k] = k >= signature->operand_count
                            ? values_f64[0]
                            : widen_plane(fast_check, signature->operands[k], lanes->operands[k],
                                          reference_block->widened[k]);
    }
    lanes->x = values_f64[0];
    lanes->y = values_f64[1];
    lanes->z = values_f64[2];
    if (fast_check->cached_reference && reference_block == &fast_check->unflushed) {
        lanes->values_f64[0] = fast_check->cached_reference;
    } else if (compute) {
        compute(lanes);
    } else {
        lanes->values_f64[0] = (double *)lanes->x;
    }
    for (int r = 0; r < signature->result_count; r++) {
        if (is_approximate(fast_check->accuracy, r)) {
            continue;
        }
        if (signature->results[r] == kdouble) {
            lanes->expected[r] = lanes->values_f64[r];
        } else {
            fast_check->simd->narrow(signature->results[r], lanes->values_f64[r],
                                     lanes->expected[r]);
        }
    }
}

void compute_reference_block(FastCheck *fast_check, ReferenceBlock *reference_block,
                             const void *const operands[MAX_OPERANDS], RoundingMode mode,
                             bool uses_host_flush) {
    const AccuracySpec *accuracy = fast_check->accuracy;
    reference_block->lanes = (ReferenceArgs){
        .accuracy = accuracy,
        .operands = {operands[0], operands[1], operands[2]},
        .actual = {fast_check->actual[0], fast_check->actual[1]},
        .actual_values = {fast_check->actual_values[0], fast_check->actual_values[1]},
        .values_f64 = {reference_block->values_f64[0], reference_block->values_f64[1]},
        .bounds = reference_block->bounds,
        .expected = {reference_block->planes[0], reference_block->planes[1]},
    };
    memset(reference_block->has_error_scales, 0, sizeof reference_block->has_error_scales);
    const Type type = accuracy->signature.results[0];
    const bool sets_rounding = !fast_check->holds_rounding && needs_host_rounding(fast_check, mode);
    const RoundingMode previous_mode = sets_rounding ? set_round(mode, type) : kRoundToNearestEven;
    void *previous_flush = uses_host_flush ? FlushToZero() : NULL;
    compute_reference(fast_check, reference_block);
    if (uses_host_flush) {
        UnFlushToZero(previous_flush);
    }
    if (sets_rounding) {
        set_round(previous_mode, type);
    }
}
